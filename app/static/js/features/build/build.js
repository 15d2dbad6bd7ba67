/** The workbench: timing a floating piece, choosing how it lands, and trying that out. */
/** @import {Rect} from "../../core/geometry.js" */
/** @import {App} from "../../main.js" */
/** @import {Stepped} from "../../tools/stepped.js" */

import { enclosing, overlap } from "../../core/geometry.js";
import { derived, Latest, Value } from "../../core/value.js";
import { sentence, t } from "../../core/words.js";
import { posting, Refusal } from "../../net/http.js";
import { cellsWithin } from "../../tools/extent.js";
import { imageOf } from "../../tools/ghost.js";
import { bind, bindField, byId } from "../page/dom.js";
import { faultOfNumber, numberIn, textFor } from "../page/numbers.js";
import { isOpen } from "../page/panels.js";
import { dropFocus, onSubmit } from "../page/presses.js";
import { collisionsSheet } from "./collisions.js";
import { previewWhile } from "./preview.js";

const MODES = ["or", "xor", "copy", "and"];

/** @type {(bare: Stepped, later: Stepped | 0) => Stepped & {bare: Stepped}} */
function steppedFrom(bare, later) {
  if (!later) return { ...bare, bare };
  const [[x, y], [dx, dy]] = [bare.corner, later.corner];
  return { ...later, corner: [x + dx, y + dy], source: bare.source, bare };
}

/** @param {App} app */
export function setUp(app) {
  const { session, stage, camera, tools } = app;
  const { selection, ghost } = tools;
  const [field, modes] = [
    byId("piece-age", HTMLInputElement),
    byId("paste-mode", HTMLSelectElement),
  ];
  /** Generations that the piece has run, or has been asked to. */
  const age = new Value(0);
  const [problem, isPreviewing, stepping] = [new Value(""), new Value(false), new Latest()];
  const showAge = () => age.set(tools.held?.later?.age ?? 0);
  previewWhile(app, isPreviewing, problem);

  /** @param {number} generations */
  async function stepTo(generations) {
    const { held } = tools;
    age.set(generations);
    if (!held || !Number.isSafeInteger(generations)) return showAge();
    problem.set("");
    if (held === selection && session.expected.playing) session.send({ type: "pause" });
    const step = fetchStep(held, generations).finally(() => {
      if (held.stepping === step) held.stepping = null;
    });
    age.set(generations); // lifting it has shown its old one
    held.stepping = step;
    return step;
  }

  /** @type {(held: typeof ghost | typeof selection, generations: number) => Promise<boolean>} */
  async function fetchStep(held, generations) {
    // A part that has lost its own glider by snapping is stepped as it is then, which is `bare`.
    const before = /** @type {(Stepped & {bare?: Stepped}) | null} */ (held.later);
    const bare = before?.bare;
    const options = posting(held.command());
    const settle = held.beginStep();
    if (bare) settle(before);
    const ask = async () =>
      generations && session.api.call(`piece?generations=${generations}`, options);
    let hasCome = false;
    try {
      await stepping.run(ask, (piece) => {
        const image = piece?.preview?.width ? imageOf(piece.preview, stage.theme.mark) : null;
        const later = piece && { ...piece, age: generations, image };
        settle(bare ? steppedFrom(bare, later) : later || null);
        if (tools.held === held) keepInSight(held.extent);
        showAge();
        hasCome = true;
      });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      problem.set(sentence(error.message));
      showAge();
    }
    return hasCome;
  }

  /** @param {Rect} extent */
  function keepInSight(extent) {
    const view = camera.clear();
    const isLost = !overlap(view, extent) || extent.width > 4n * view.width;
    if (isLost) app.viewport.lookAt(enclosing([view, extent]), {});
  }

  /** @param {import("./collisions.js").Outcome} outcome */
  async function arrange({ pair, age: later, shift }) {
    const { held } = tools;
    if (pair) {
      ghost.pickUp({ pattern: pair.pattern }, pair.preview);
    } else if (held && (await stepTo(age.get() + later))) {
      held.nudge(BigInt(shift[0]), BigInt(shift[1]));
      keepInSight(held.extent);
    }
    isPreviewing.set(true);
  }

  async function shrink() {
    await selection.putDown();
    const rect = selection.rect.get();
    const bounds = rect && (await cellsWithin(app, rect)).bounds;
    if (rect && !bounds) throw new Refusal(t("Nothing is alive there."));
    if (selection.rect.get() === rect) selection.select(bounds);
  }

  /** @param {boolean} outside */
  function advance(outside) {
    selection.putDown();
    if (session.expected.playing) session.send({ type: "pause" });
    selection.edit("advance", { outside, generations: app.preferences.stepSize.get() });
  }

  /** @type {Record<string, () => unknown>} */
  const moves = {
    earlier: () => stepTo(age.get() - 1),
    later: () => stepTo(age.get() + 1),
    nextMode: () =>
      tools.pasteMode.set(MODES[(MODES.indexOf(tools.pasteMode.get()) + 1) % MODES.length]),
    preview: () => isPreviewing.set(!isPreviewing.get()),
    everyCollision: collisionsSheet(app, arrange),
    shrink,
    advanceInside: () => advance(false),
    advanceOutside: () => advance(true),
  };

  bind(field, () => ({ value: textFor(age.get()) }));
  bind("build-problem", () => problem.get());
  bindField(modes, tools.pasteMode);
  field.addEventListener("change", () => {
    const typed = numberIn(field);
    if (typed === null) problem.set(faultOfNumber(field));
    else stepTo(typed);
  });
  onSubmit("build-form", dropFocus);
  modes.addEventListener("change", () => modes.matches(":focus-visible") || dropFocus());
  for (const value of [ghost.load, ghost.fitted, selection.rect]) {
    value.onChange(() => {
      showAge();
      problem.set("");
    });
  }
  derived(() => isOpen("build")).onChange((isNow) => {
    ghost.park(isNow);
    if (isNow) return app.viewport.keepInView();
    // Nothing that was chosen here goes on acting unseen.
    tools.pasteMode.set("or");
    isPreviewing.set(false);
  });
  /** @param {string} [move] */
  return (move) => {
    // It is not awaited, or a reconnection meanwhile would have it done again.
    (move ? moves[move] : showAge)();
  };
}
