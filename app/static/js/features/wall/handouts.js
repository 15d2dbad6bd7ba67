/** Handing out: the ready lesson's steps, or the teacher's own board and task. */
/** @import {TaughtClass} from "./class.js" */

import { t } from "../../core/words.js";
import { all, byId } from "../page/dom.js";
import { close } from "../page/panels.js";
import { onSubmit } from "../page/presses.js";
import { toast } from "../page/toast.js";

// A double click must not hand out the step after the next as well.
const REST = 800;

/** @param {TaughtClass} taught */
export function offerHandouts(taught) {
  const form = byId("handout-form", HTMLFormElement);
  const steps = all("#lesson button");
  const titles = steps.map((button) => button.dataset.title);
  let [nextStep, isBusy] = [1, false];

  /** @param {object} handout */
  async function handOut(handout) {
    if (isBusy) return;
    isBusy = true;
    try {
      const after = taught.outline.get()?.handouts.length;
      await taught.ask("POST", "/handouts", { ...handout, after });
      close("handout");
      toast(t("Handed out. Earlier work is kept."));
    } finally {
      setTimeout(() => {
        isBusy = false;
      }, REST);
    }
  }

  function showFields() {
    for (const field of all("[data-for]", form)) {
      const isHidden = !field.dataset.for?.split(" ").includes(form.type.value || "none");
      field.hidden = isHidden;
      all("input, select", field)[0].toggleAttribute("disabled", isHidden);
    }
  }

  form.type.addEventListener("change", () => {
    form.start.value = form.type.value ? "empty" : "mine";
    showFields();
  });
  onSubmit("handout-form", () => {
    const { type, start, heading, text, ...numbers } = Object.fromEntries(new FormData(form));
    const sizes = Object.entries(numbers).map(([name, value]) => [name, Number(value)]);
    return handOut({
      task: type ? { type, ...Object.fromEntries(sizes) } : null,
      source: start === "mine" ? taught.outline.get()?.watch_id : null,
      title: heading,
      text,
    });
  });
  steps.forEach((button, index) => {
    button.addEventListener("click", () => handOut({ step: index + 1 }));
  });
  byId("next-step").addEventListener("click", () => handOut({ step: nextStep }));
  showFields();

  taught.onChange(({ handouts }) => {
    const given = handouts.flatMap(({ step }) => step ?? []);
    steps.forEach((button, index) => {
      button.classList.toggle("given", given.includes(index + 1));
    });
    nextStep = (given.at(-1) ?? 0) + 1;
    const title = titles[nextStep - 1];
    if (!title && byId("next-step").matches(":focus")) byId("viewed").focus();
    byId("next-step").hidden = !title;
    byId("next-step").textContent = given.length
      ? t("Next: {title}", { title: title ?? "" })
      : t("Start the lesson");
    const viewed = handouts[taught.viewed.get() - 1]?.step;
    byId("notes").hidden = !viewed;
    for (const note of all("#notes p")) note.hidden = Number(note.dataset.step) !== viewed;
  });
  // The next step's answers must not appear on a projector by themselves.
  taught.viewed.onChange(() => byId("notes").removeAttribute("open"));
}
