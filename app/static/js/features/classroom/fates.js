/** @import {Fate} from "../../net/keyring.js" */
import { t } from "../../core/words.js";
import { remembered } from "../../net/storage.js";

/** The IDs of those who have joined a class on this device. It keeps no name, since pupils share it. */
export const pupilsHere = remembered("pupils", /** @type {string[]} */ ([]));

/** @type {Partial<Record<Fate, string>>} why a pupil's board has closed */
export const PUPILS_FATES = {
  replaced: t("Your work has moved to another device. Ask your teacher if you want it back here."),
  removed: t("Your teacher has taken you out of this class."),
  deleted: t("Your teacher has ended the class, or it has expired."),
};
