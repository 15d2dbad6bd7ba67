/** Handing out the lesson's steps or one of the teacher's own, and correcting what was handed out. */
/** @import {Step} from "../step/library.js" */
/** @import {TaughtClass} from "./class.js" */

import { derived, Latest, Value } from "../../core/value.js";
import { dotted, joined, t, tc, tn } from "../../core/words.js";
import { jsonOf } from "../../net/http.js";
import { all, bind, bindField, bindList, draw, passFocus, saying } from "../page/dom.js";
import { close, closeSheets, isOpen, showAsWell } from "../page/panels.js";
import { isSecondClick, onPress } from "../page/presses.js";
import { toast } from "../page/toast.js";
import { bindStepForm } from "../step/form.js";
import { BLANK } from "../step/library.js";

/** @typedef {(...handouts: object[]) => Promise<void>} HandOut */

// A double click must not hand out the step after the next as well.
const REST = 800;

/** @param {TaughtClass} taught */
export function offerHandouts(taught) {
  let isBusy = false;

  /** @type {HandOut} */
  async function handOut(...handouts) {
    if (isBusy) return;
    isBusy = true;
    try {
      const before = taught.outline.get().handouts.length;
      for (const [at, handout] of handouts.entries())
        await taught.ask("POST", "/handouts", { ...handout, after: before + at });
      closeSheets();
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

/** @type {(taught: TaughtClass, handOut: HandOut) => void} */
function offerLesson(taught, handOut) {
  const lesson = new Value({ title: "", steps: /** @type {Step[]} */ ([]) });
  const steps = () => lesson.get().steps;
  const given = () => taught.outline.get().handouts.flatMap(({ step }) => step ?? []);
  const next = derived(() => (given().at(-1) ?? 0) + 1);
  const nextTitle = () => steps()[next.get() - 1]?.title;
  const rest = () => steps().flatMap((_, at) => (given().includes(at + 1) ? [] : { step: at + 1 }));

  const reading = new Latest();
  derived(() => taught.socket.isOpen && !steps().length).onChange(
    (isWanted) =>
      isWanted &&
      reading.run(
        () => taught.ask("GET", "/lesson").then(jsonOf),
        (found) => lesson.set(found),
      ),
  );
  bind("lesson-title", () => lesson.get().title);
  bindList("lesson", () =>
    steps().map(({ title, minutes }, at) => {
      const onclick = (/** @type {MouseEvent} */ click) =>
        isSecondClick(click) || handOut({ step: at + 1 });
      const notes = [
        given().includes(at + 1) && `✓ ${tc("a step that has been handed out", "Given")}`,
        minutes && t("{minutes} min", { minutes }),
      ];
      return [at, { button: { onclick }, span: title, small: dotted(...notes) }];
    }),
  );
  bind("open-rest", () => ({ hidden: taught.outline.get().pace !== "pupil" || !rest().length }));
  onPress("open-rest", () => handOut(...rest()));

  next.onChange(() => nextTitle() || passFocus("next-step", "viewed"));
  bind("next-step", () => {
    const title = nextTitle();
    return saying(
      title && (given().length ? t("Next: {title}", { title }) : t("Start the lesson")),
    );
  });
  onPress("next-step", () => handOut({ step: next.get() }));

  const notes = derived(() => {
    const { handout } = taught;
    const { minutes = 0, notes = "" } =
      (handout?.notes ? handout : steps()[(handout?.step ?? 0) - 1]) ?? {};
    return joined(minutes && tn("About {count} minute.", "About {count} minutes.", minutes), notes);
  });
  bind("notes", () => ({ hidden: !notes.get() }));
  bind(all("#notes p")[0], () => notes.get());
  // The next step's answers must not appear on a projector by themselves.
  taught.viewed.onChange(() => draw("notes", { open: false }));
}

/** @type {(taught: TaughtClass, handOut: HandOut) => void} */
function offerOwn(taught, handOut) {
  const [step, start] = [new Value(BLANK), new Value("mine")];
  /** The handout that is being corrected, if any, with the board that it had. */
  const corrected = new Value(
    /** @type {{number: number, pattern: string | null} | null} */ (null),
  );
  const route = () => `/handouts/${corrected.get()?.number}`;
  /** @type {Map<number | undefined, Step>} what has been written but not sent, by handout */
  const drafts = new Map();
  const dropDraft = () => drafts.delete(corrected.get()?.number);

  /** @type {(first: Step, number?: number) => void} */
  function begin(first, number) {
    const draft = drafts.get(number) ?? first;
    corrected.set(number ? { number, pattern: first.pattern } : null);
    step.set(draft);
    start.set(number || draft.task || draft.pattern ? "drawn" : "mine");
    showAsWell("step");
  }

  bindStepForm(taught.root, {
    step: () => step.get(),
    key: () => (isOpen("step") && start.get() === "drawn" ? "own" : null),
    update: (_, change) => {
      step.set(change(step.get()));
      drafts.set(corrected.get()?.number, step.get());
    },
  });
  bindField("step-start", start);
  derived(() => step.get().task?.type).onChange((type) => type && start.set("drawn"));
  bind("step-heading", () => (corrected.get() ? t("Correct the handout") : t("Your own handout")));
  bind("step-give", () => (corrected.get() ? t("Correct it") : t("Hand it out")));
  bind("step-withdraw", () => ({ hidden: !corrected.get() }));
  bind("correct", () => ({ hidden: !taught.handout || taught.handout.withdrawn }));
  bind("put-back", () => ({ hidden: !taught.handout?.withdrawn }));

  onPress("own", () => begin(BLANK));
  onPress("correct", async () => {
    const number = taught.viewed.get();
    begin(await taught.ask("GET", `/handouts/${number}`).then(jsonOf), number);
  });
  onPress("step-give", async () => {
    if (!all("#step :is(input, textarea)").every((one) => Object(one).reportValidity())) return;
    const { pattern, ...words } = step.get();
    const source = taught.outline.get().watch_id;
    const drawn = pattern === corrected.get()?.pattern ? {} : { pattern };
    const fields = { ...words, ...(start.get() === "mine" ? { source } : drawn) };
    if (!corrected.get()) return handOut(fields).then(() => isOpen("step") || dropDraft());
    await taught.ask("PATCH", route(), fields);
    dropDraft();
    close("step");
    toast(t("Corrected. Pupils keep their work."));
  });
  onPress("step-withdraw", async () => {
    await taught.ask("PATCH", route(), { withdrawn: true });
    close("step");
    toast(t("Withdrawn. Pupils' work on it is kept."));
  });
  onPress("put-back", () =>
    taught.ask("PATCH", `/handouts/${taught.viewed.get()}`, { withdrawn: false }),
  );
}
