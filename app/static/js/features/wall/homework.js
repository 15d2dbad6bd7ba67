/** Who paces the class, and when its work is due. */
/** @import {TaughtClass} from "./class.js" */

import { derived, Value } from "../../core/value.js";
import { t } from "../../core/words.js";
import { dueDate } from "../classroom/work.js";
import { bind, bindField, bindRadios } from "../page/dom.js";
import { onSubmit } from "../page/presses.js";
import { toast } from "../page/toast.js";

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
