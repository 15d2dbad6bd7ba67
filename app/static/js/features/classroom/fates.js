/** @import {Fate} from "../../net/keyring.js" */
import { t } from "../../core/words.js";
import { keyOf } from "../../net/keyring.js";
import { remembered } from "../../net/storage.js";

/** The IDs of those who have joined a class on this device. It keeps no name, since pupils share it. */
export const pupilsHere = remembered("pupils", /** @type {string[]} */ ([]));

const MOST_PUPILS = 250;

/** @param {string} id of any of their boards, which all end in the same secret */
export function notePupilHere(id) {
  const others = pupilsHere.get().filter((one) => !one.endsWith(id.slice(keyOf(id).length)));
  pupilsHere.set([id, ...others].slice(0, MOST_PUPILS));
}

/** @type {Partial<Record<Fate, string>>} why a pupil's board has closed */
export const PUPILS_FATES = {
  replaced: t(
    "Your work has moved to another device, or your slip was replaced. Ask your teacher for your return code.",
  ),
  removed: t("Your teacher has taken you out of this class."),
  deleted: t("Your teacher has ended the class, or it has expired."),
};
