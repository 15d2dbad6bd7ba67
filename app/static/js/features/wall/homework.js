/** Who paces the class, when its work is due, and the slips that let pupils in from home. */
/** @import {TaughtClass} from "./class.js" */

import { derived, Value } from "../../core/value.js";
import { t } from "../../core/words.js";
import { jsonOf } from "../../net/http.js";
import { dueDate, spaced } from "../classroom/work.js";
import { confirmThen } from "../page/confirm.js";
import { bind, bindField, bindList, bindRadios } from "../page/dom.js";
import { onClose, showAsWell } from "../page/panels.js";
import { onPress, onSubmit } from "../page/presses.js";
import { toast } from "../page/toast.js";

/** @typedef {{pupil: number, name: string, return_code: string, picture: string}} Slip */

/** @param {number | null} seconds as a date field has them, which is in local time */
function localTime(seconds) {
  if (!seconds) return "";
  const offset = 60 * new Date(1000 * seconds).getTimezoneOffset();
  return new Date(1000 * (seconds - offset)).toISOString().slice(0, 16);
}

/** @param {TaughtClass} taught */
export function managePace(taught) {
  const [due, dueAt] = [new Value(""), derived(() => taught.outline.get().due_at)];
  bindRadios(
    "pace",
    () => taught.outline.get().pace,
    (pace) => taught.change({ pace }),
  );
  dueAt.watch((seconds) => due.set(localTime(seconds)));
  bindField("due-field", due);
  onSubmit("due-form", async () => {
    await taught.change({ due_at: due.get() ? Date.parse(due.get()) / 1000 : null });
    toast(due.get() ? t("Later answers are taken, and marked late.") : t("There is no due date."));
  });
  bind("due", () => dueDate(dueAt.get()));
}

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

  const address = `${location.host}${taught.root}join`;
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
