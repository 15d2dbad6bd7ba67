/** Handing out: the ready lesson's steps, or the teacher's own board and task. */
/** @import {Lectern} from "./lectern.js" */

import { dialog } from "../ui/dialogs.js";
import { all, byId, onSubmit } from "../ui/dom.js";
import { toast } from "../ui/toast.js";

// A double click must not hand out the step after the next as well.
const REST = 800;

/** @param {Lectern} lectern */
export function offerHandouts(lectern) {
  const form = byId("handout-form", HTMLFormElement);
  const steps = all("#lesson button");
  let [nextStep, isBusy] = [1, false];

  /** @param {object} handout */
  async function handOut(handout) {
    if (isBusy) return;
    isBusy = true;
    try {
      const after = lectern.outline.get()?.handouts.length;
      await lectern.ask("POST", "/handouts", { ...handout, after });
      dialog("handout").close();
      toast("Handed out. Earlier work is kept.");
    } finally {
      setTimeout(() => {
        isBusy = false;
      }, REST);
    }
  }

  function showFields() {
    for (const field of all("[data-for]", form)) {
      field.hidden = !field.dataset.for?.split(" ").includes(form.type.value || "none");
      all("input, select", field)[0].toggleAttribute("disabled", field.hidden);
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
      source: start === "mine" ? lectern.outline.get()?.watch_id : null,
      title: heading,
      text,
    });
  });
  steps.forEach((button, index) => {
    button.addEventListener("click", () => handOut({ step: index + 1 }));
  });
  byId("next-step").addEventListener("click", () => handOut({ step: nextStep }));
  showFields();

  lectern.onChange(({ handouts }) => {
    const given = handouts.flatMap(({ step }) => step ?? []);
    steps.forEach((button, index) => {
      button.classList.toggle("given", given.includes(index + 1));
    });
    nextStep = (given.at(-1) ?? 0) + 1;
    const title = steps[nextStep - 1]?.firstChild?.textContent;
    if (!title && byId("next-step").matches(":focus")) byId("viewed").focus();
    byId("next-step").hidden = !title;
    byId("next-step").textContent = given.length ? `Next: ${title}` : "Start the lesson";
    const viewed = handouts[lectern.viewed.get() - 1]?.step;
    byId("notes").hidden = !viewed;
    for (const note of all("#notes p")) note.hidden = Number(note.dataset.step) !== viewed;
  });
  // The next step's answers must not appear on a projector by themselves.
  lectern.viewed.onChange(() => byId("notes").removeAttribute("open"));
}
