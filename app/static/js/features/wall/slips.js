/** The slips that let pupils in from home. */
/** @import {TaughtClass} from "./class.js" */

import { Value } from "../../core/value.js";
import { t } from "../../core/words.js";
import { jsonOf } from "../../net/http.js";
import { dueDate, joinAddress, spaced } from "../classroom/work.js";
import { confirmThen } from "../page/confirm.js";
import { bind, bindList } from "../page/dom.js";
import { onClose, showAsWell } from "../page/panels.js";
import { onPress } from "../page/presses.js";

/** @typedef {{pupil: number, name: string, return_code: string, picture: string}} Slip */

/**
 * Returns what shows the slips: everyone's, or one pupil's.
 * @param {TaughtClass} taught
 */
export function manageSlips(taught) {
  const slips = new Value(/** @type {Slip[]} */ ([]));

  /** @param {number} [only] */
  async function show(only) {
    /** @type {Slip[]} */
    const everyone = await taught.ask("POST", "/slips").then(jsonOf);
    const pictured = [];
    // A picture's own address holds the teacher's secret, so the element does not get that.
    for (const slip of everyone.filter(({ pupil }) => pupil === (only ?? pupil))) {
      const picture = await (await taught.ask("GET", `/pupils/${slip.pupil}/qr.svg`)).blob();
      pictured.push({ ...slip, picture: URL.createObjectURL(picture) });
    }
    slips.set(pictured);
    showAsWell("slips");
  }

  const address = joinAddress(taught.root);
  bindList("slips", () =>
    slips.get().map(({ pupil, name, return_code, picture }) => [
      pupil,
      {
        img: { src: picture },
        strong: name,
        small: taught.outline.get().title,
        p: t("Scan this, or go to {address} and type:", { address }),
        ".code": spaced(return_code),
        b: dueDate(taught.outline.get().due_at),
      },
    ]),
  );
  slips.onChange((_, before) => before.map(({ picture }) => URL.revokeObjectURL(picture)));
  onClose("slips", () => slips.set([]));
  bind("replace-slip", () => ({ hidden: slips.get().length !== 1 }));
  onPress("all-slips", () => show());
  onPress("print-slips", () => print());
  onPress("replace-slip", () =>
    confirmThen(
      t("Replace this slip?"),
      t(
        "The old one stops working, and each of their devices needs the new one. Their work stays.",
      ),
      t("Replace"),
      async () => {
        const [{ pupil }] = slips.get();
        await taught.ask("POST", `/pupils/${pupil}/slip`);
        await show(pupil);
      },
    ),
  );
  return show;
}
