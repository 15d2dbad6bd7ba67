/** The guided tour. Its words are in templates/parts/tour.html, one section a step. */
/** @import {App} from "../main.js" */
import { rectFrom } from "../core/geometry.js";
import { drawCounts } from "../render/counts.js";
import { all, byId, prefersStillness } from "../ui/dom.js";
import { remembered } from "../ui/memory.js";

const SMALLEST_COUNTED_CELL = 13;

/** @param {App} app */
export function setUp(app) {
  const { session, stage, camera, viewport, tools } = app;
  const steps = all("#tour-panel section");
  const [back, next] = ["tour-back", "tour-next"].map((id) => byId(id, HTMLButtonElement));
  const still = prefersStillness();
  const current = remembered("tour", 0, { perTab: true });
  let stagings = 0;

  async function stageBoard() {
    const { pattern, library, rate, view, run, machine } = steps[current.get()].dataset;
    const staging = ++stagings;
    byId("tour-still").hidden = !still || run === undefined;
    viewport.autoFit.set(false);
    viewport.framing = view ? rectFrom(view.split(",")) : null;
    if (machine === undefined) tools.use("draw");
    if (rate) session.send({ type: "speed", rate: Number(rate) });
    const { error } = await session.send({
      type: "load",
      ...(pattern ? { pattern } : { library }),
    });
    if (error || staging !== stagings) return;
    viewport.autoFit.set(!view && machine === undefined);
    if (run !== undefined && !still) session.send({ type: "play" });
  }

  /** @param {number} index */
  function goTo(index) {
    current.set(index);
    for (const step of steps) step.hidden = step !== steps[index];
    byId("tour-words").scrollTop = 0;
    byId("tour-count").textContent = `${index + 1} of ${steps.length}`;
    const focus = document.activeElement;
    [back.disabled, next.hidden] = [index === 0, index === steps.length - 1];
    if (focus === back && back.disabled) next.focus();
    if (focus === next && next.hidden) back.focus();
    stageBoard();
  }

  back.addEventListener("click", () => goTo(current.get() - 1));
  next.addEventListener("click", () => goTo(current.get() + 1));
  // The tour's board goes when its socket does, so a new socket needs it laid out again.
  let hasConnected = session.who > 0;
  session.on("connected", () => {
    if (hasConnected) stageBoard();
    hasConnected = true;
  });

  stage.layers.add(() => {
    const counts = steps[current.get()].dataset.counts !== undefined;
    if (counts && camera.cellSize >= SMALLEST_COUNTED_CELL * camera.ratio) drawCounts(app);
  });
  return () => goTo(Math.min(current.get(), steps.length - 1));
}
