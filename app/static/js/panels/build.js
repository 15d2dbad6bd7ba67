/** The workbench: timing a floating piece, choosing how it lands, and trying that out. */
/** @import {Rect} from "../core/geometry.js" */
/** @import {App} from "../main.js" */
import { enclosing, overlap } from "../core/geometry.js";
import { Refusal } from "../net/http.js";
import { imageOf } from "../tools/ghost.js";
import { byId, onSubmit, sentence } from "../ui/dom.js";
import { dropFocus } from "../ui/presses.js";
import { measure } from "./measure.js";
import { previewer } from "./trial.js";

/** @param {App} app */
export function setUp(app) {
  const { session, stage, camera, tools } = app;
  const { selection, ghost } = tools;
  const [age, mode] = [byId("piece-age", HTMLInputElement), byId("paste-mode", HTMLSelectElement)];
  const preview = previewer(app);
  /** Counts requests for a stepped piece, of which only the latest is used. */
  let asked = 0;

  const showAge = () => {
    age.value = String(tools.held?.later?.age ?? 0);
  };

  /** @param {number} generations */
  async function stepTo(generations) {
    const [{ held }, request] = [tools, ++asked];
    if (!held || !Number.isSafeInteger(generations)) return showAge();
    age.value = String(generations);
    byId("build-problem").textContent = "";
    if (held === selection && session.expected.playing) session.send({ type: "pause" });
    const settle = held.beginStep();
    try {
      const options = { method: "POST", body: JSON.stringify(held.command()) };
      const piece =
        generations && (await session.api.call(`piece?generations=${generations}`, options));
      if (request !== asked) return;
      const image = piece?.preview?.width ? imageOf(piece.preview, stage.theme.mark) : null;
      settle(piece ? { ...piece, age: generations, image } : null);
      if (tools.held === held) keepInSight(held.extent);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (request === asked) byId("build-problem").textContent = sentence(error.message);
    }
    if (request === asked) showAge();
  }

  /** @param {Rect} extent */
  function keepInSight(extent) {
    const view = camera.clear();
    const isLost = !overlap(view, extent) || extent.width > 4n * view.width;
    if (isLost) camera.frame(enclosing([view, extent]));
  }

  async function shrink() {
    await selection.putDown();
    const rect = selection.rect.get();
    const bounds = rect && (await measure(app, rect)).bounds;
    if (rect && !bounds) throw new Refusal("nothing is alive there");
    if (selection.rect.get() === rect) selection.select(bounds);
  }

  /** @param {boolean} outside */
  function advance(outside) {
    selection.putDown();
    if (session.expected.playing) session.send({ type: "pause" });
    selection.edit("advance", { outside, generations: app.stepSize.get() });
  }

  /** @type {Record<string, () => unknown>} */
  const moves = {
    earlier: () => stepTo((age.valueAsNumber || 0) - 1),
    later: () => stepTo((age.valueAsNumber || 0) + 1),
    nextMode: () => {
      mode.selectedIndex = (mode.selectedIndex + 1) % mode.length;
      tools.pasteMode.set(mode.value);
    },
    preview: () => preview(!byId("trial", HTMLInputElement).checked),
    shrink,
    advanceInside: () => advance(false),
    advanceOutside: () => advance(true),
  };

  age.addEventListener("change", () => stepTo(age.valueAsNumber));
  onSubmit("build-form", dropFocus);
  mode.addEventListener("change", () => {
    tools.pasteMode.set(mode.value);
    if (!mode.matches(":focus-visible")) dropFocus();
  });
  for (const value of [ghost.load, selection.rect]) {
    value.onChange(() => {
      showAge();
      byId("build-problem").textContent = "";
    });
  }
  // Nothing that was chosen here goes on acting unseen.
  byId("build-panel").addEventListener("close", () => {
    mode.value = "or";
    tools.pasteMode.set("or");
    ghost.park(false);
    preview(false);
  });
  /** @param {string} [move] */
  return (move) => {
    ghost.park(true);
    // It is not awaited, or a reconnection meanwhile would have it done again.
    (move ? moves[move] : showAge)();
  };
}
