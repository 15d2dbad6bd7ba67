/** A task of any kind, for a pupil or a puzzler: its words, its rules, the answer and the verdict. */
/** @import {Source} from "../../core/value.js" */
/** @import {App} from "../../main.js" */
/** @import {Brief, Guide} from "./work.js" */

import { grouped, parseDecimal } from "../../core/numbers.js";
import { derived, effect, Value } from "../../core/value.js";
import { capitalised, joined, t } from "../../core/words.js";
import { all, bind, bindField, bindList, byId, draw, passFocus, saying } from "../page/dom.js";
import { onPress, onSubmit } from "../page/presses.js";
import { carried } from "../page/reloading.js";
import { drawGuide, frameGuide, standClear } from "./overlay.js";

/**
 * @typedef {{text: string, solved: boolean, cost?: number | null}} Verdict
 * @typedef {object} Ways What differs between a class and a puzzle.
 * @property {(answer: string) => Promise<Verdict>} judge
 * @property {() => unknown} restart
 * @property {() => (() => unknown) | null} onward what leads to the next step, if there is one
 * @property {() => Promise<string>} [lastDrawnAt] the generation, if it may be after the first
 */

/**
 * Gives the typed answer, and the verdict, which stands until the board or the answer is changed.
 * @param {App} app
 * @param {Source<Brief | null>} brief
 * @param {Ways} ways
 */
export function showCard(app, brief, ways) {
  const { session, tools, transfer } = app;
  const guide = derived(() => brief.get()?.guide ?? null);
  const [answer, isChecking] = [new Value(""), new Value(false)];
  answer.set(carried("answer", () => answer.get()) ?? "");
  const verdict = new Value(/** @type {Verdict | null} */ (null));
  /** @type {unknown} */
  let judgedLineage;

  async function check() {
    const { moment = "now", asks } = guide.get() ?? {};
    tools.selection.putDown();
    tools.ghost.load.set(null);
    verdict.set(null);
    if (moment !== "now") {
      const drawn = moment === "drawn" ? await ways.lastDrawnAt?.() : null;
      await session.send({ type: "goto", generation: drawn ?? session.status.get().start });
    }
    const found = await (asks === "number"
      ? judgeNumber(ways, answer.get())
      : ways.judge(answer.get()));
    judgedLineage = session.frame.get()?.lineage;
    verdict.set(found);
    byId("task-verdict").scrollIntoView({ block: "nearest" });
  }

  async function checkOnce() {
    if (isChecking.get()) return;
    isChecking.set(true);
    await check().finally(() => isChecking.set(false));
  }

  effect(() => drawWords(brief.get()));
  drawGuide(app, guide);
  frameGuide(app, guide);
  offerAnswering(guide, answer);
  offerHints(() => brief.get()?.hints ?? []);
  bindList("task-parts", () =>
    (guide.get()?.parts ?? []).map(({ name, count, pattern }) => {
      const onclick = () =>
        transfer.offer({ pattern }, { floats: true }).then(() => standClear(app, guide.get()));
      return [name, { "&": { textContent: `${capitalised(name)} ×${grouped(count)}`, onclick } }];
    }),
  );
  // A part that is being placed needs the room, and brings a bar of its own.
  bind("task", () => ({ classes: { placing: tools.ghost.load.get() } }));

  const onward = () => verdict.get()?.solved && ways.onward();
  bind("task-verdict", () => ({
    textContent: verdict.get()?.text ?? "",
    classes: { solved: verdict.get()?.solved },
  }));
  effect(() => {
    const isOver = Boolean(brief.get()?.task ? onward() : ways.onward());
    const [going, coming] = isOver ? ["task-check", "task-onward"] : ["task-onward", "task-check"];
    draw(coming, { hidden: !(isOver || brief.get()?.task) });
    passFocus(going, coming);
    draw(going, { hidden: true });
  });
  // `disabled` would drop the focus.
  bind("task-check", () => ({ "aria-disabled": isChecking.get() || null }));
  onPress("task-check", checkOnce);
  onSubmit("task-form", checkOnce);
  onPress("task-onward", () => ways.onward()?.());
  onPress("task-restart", ways.restart);
  answer.onChange(() => verdict.set(null));
  session.frame.onChange((frame) => {
    if (guide.get()?.asks === "board" && frame?.lineage !== judgedLineage) verdict.set(null);
  });
  return { answer, verdict };
}

/**
 * Only the page knows how its region writes a number, so the server gets it in plain digits.
 * @type {(ways: Ways, typed: string) => Promise<Verdict>}
 */
async function judgeNumber(ways, typed) {
  const number = parseDecimal(typed);
  if (number !== null)
    return ways.judge(
      number.toLocaleString("en", { useGrouping: false, maximumFractionDigits: 20 }),
    );
  const text = t("Type just a number, in digits, such as {whole} or {half}.", {
    whole: 12,
    half: 0.5,
  });
  return { solved: false, text };
}

/** @param {Brief | null} brief */
function drawWords(brief) {
  draw("task", { hidden: !brief });
  draw("task-title", brief?.title ?? "");
  draw("task-text", saying(brief?.text));
  draw("task-rules", saying(joined(...(brief?.guide?.rules ?? []))));
}

/** @type {(guide: Source<Guide | null>, answer: Value<string>) => void} */
function offerAnswering(guide, answer) {
  const asks = () => guide.get()?.asks ?? "board";
  bindField("task-answer", answer);
  bind("task-answer", () => ({ hidden: !["words", "number"].includes(asks()) }));
  bind("task-choices", () => ({ hidden: asks() !== "choice" }));
  bindList("task-choices", () =>
    (guide.get()?.choices ?? []).map((choice) => {
      const input = { checked: choice === answer.get(), oninput: () => answer.set(choice) };
      return [choice, { input, span: choice }];
    }),
  );
}

/** @param {() => string[]} hints */
function offerHints(hints) {
  const shown = new Value(0);
  bindList("task-hints", () =>
    hints()
      .slice(0, shown.get())
      .map((hint, at) => [at, { "&": hint }]),
  );
  bind("task-hint", () => ({
    hidden: shown.get() >= hints().length,
    textContent: shown.get() ? t("Another hint") : t("Hint"),
  }));
  onPress("task-hint", () => {
    if (shown.get() + 1 >= hints().length) passFocus("task-hint", "task-restart");
    shown.set(shown.get() + 1);
    all("#task-hints p").at(-1)?.scrollIntoView({ block: "nearest" });
  });
}
