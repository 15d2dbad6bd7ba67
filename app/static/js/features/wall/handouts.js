/** Handing out: the ready lesson's steps, or the teacher's own board and task. */
/** @import {TaughtClass} from "./class.js" */

import { derived, Value } from "../../core/value.js";
import { t } from "../../core/words.js";
import { all, bind, bindField, byId, draw, passFocus, saying } from "../page/dom.js";
import { close } from "../page/panels.js";
import { onPress, onSubmit } from "../page/presses.js";
import { toast } from "../page/toast.js";

// A double click must not hand out the step after the next as well.
const REST = 800;

/** @param {TaughtClass} taught */
export function offerHandouts(taught) {
  let isBusy = false;

  /** @param {object} handout */
  async function handOut(handout) {
    if (isBusy) return;
    isBusy = true;
    try {
      const after = taught.outline.get().handouts.length;
      await taught.ask("POST", "/handouts", { ...handout, after });
      close("handout");
      toast(t("Handed out. Earlier work is kept."));
    } finally {
      setTimeout(() => {
        isBusy = false;
      }, REST);
    }
  }

  offerLesson(taught, handOut);
  offerOwn(taught, handOut);
}

/** @type {(taught: TaughtClass, handOut: (handout: object) => unknown) => void} */
function offerLesson(taught, handOut) {
  const steps = all("#lesson button");
  const given = () => taught.outline.get().handouts.flatMap(({ step }) => step ?? []);
  const next = derived(() => (given().at(-1) ?? 0) + 1);
  const nextTitle = () => steps[next.get() - 1]?.dataset.title;

  for (const [at, button] of steps.entries()) {
    onPress(button, () => handOut({ step: at + 1 }));
    bind(button, () => ({ classes: { given: given().includes(at + 1) } }));
  }
  next.onChange(() => nextTitle() || passFocus("next-step", "viewed"));
  bind("next-step", () => {
    const title = nextTitle();
    return saying(
      title && (given().length ? t("Next: {title}", { title }) : t("Start the lesson")),
    );
  });
  onPress("next-step", () => handOut({ step: next.get() }));

  bind("notes", () => ({ hidden: !taught.handout?.step }));
  for (const [at, note] of all("#notes p").entries())
    bind(note, () => ({ hidden: taught.handout?.step !== at + 1 }));
  // The next step's answers must not appear on a projector by themselves.
  taught.viewed.onChange(() => draw("notes", { open: false }));
}

/** @type {(taught: TaughtClass, handOut: (handout: object) => unknown) => void} */
function offerOwn(taught, handOut) {
  const form = byId("handout-form", HTMLFormElement);
  const [task, start] = [new Value(""), new Value("mine")];
  bindField(form.type, task);
  bindField(form.start, start);
  task.onChange((type) => start.set(type ? "empty" : "mine"));
  for (const field of all("[data-for]", form)) {
    const isUnused = () => !field.dataset.for?.split(" ").includes(task.get() || "none");
    bind(field, () => ({ hidden: isUnused() }));
    bind(all("input, select", field)[0], () => ({ disabled: isUnused() }));
  }
  onSubmit(form, () => {
    const { type, start, heading, text, ...numbers } = Object.fromEntries(new FormData(form));
    const sizes = Object.entries(numbers).map(([name, value]) => [name, Number(value)]);
    return handOut({
      task: type ? { type, ...Object.fromEntries(sizes) } : null,
      source: start === "mine" ? taught.outline.get().watch_id : null,
      title: heading,
      text,
    });
  });
}
