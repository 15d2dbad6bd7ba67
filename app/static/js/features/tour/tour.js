/** The guided tour. Its words are in guide.html, one section a step. */
/** @import {App} from "../../main.js" */

import { rectFrom } from "../../core/geometry.js";
import { Latest } from "../../core/value.js";
import { t } from "../../core/words.js";
import { remembered } from "../../net/storage.js";
import { drawCounts } from "../../render/counts.js";
import { playUnlessStill } from "../board/opening.js";
import { BY_HAND } from "../board/viewport.js";
import { all, byId, prefersStillness } from "../page/dom.js";

const SMALLEST_COUNTED_CELL = 13;

/** @param {App} app */
export function setUp(app) {
  const { session, stage, camera, viewport, tools } = app;
  const steps = all("#tour-panel section");
  const [back, next] = ["tour-back", "tour-next"].map((id) => byId(id, HTMLButtonElement));
  const still = prefersStillness();
  const current = remembered("tour", 0, { perTab: true });
  const staging = new Latest();

  function stageBoard() {
    const { pattern, library, rate, view, run, machine } = steps[current.get()].dataset;
    byId("tour-still").hidden = !still || run === undefined;
    viewport.handTo(BY_HAND);
    viewport.home = view ? rectFrom(view.split(",")) : null;
    if (machine === undefined) tools.use("draw");
    if (rate) session.send({ type: "speed", rate: Number(rate) });
    staging.run(
      () => session.send({ type: "load", ...(pattern ? { pattern } : { library }) }),
      ({ error }) => !error && run !== undefined && playUnlessStill(session),
    );
  }

  /** @param {number} index */
  function goTo(index) {
    current.set(index);
    for (const step of steps) step.hidden = step !== steps[index];
    byId("tour-words").scrollTop = 0;
    byId("tour-count").textContent = t("{number} of {total}", {
      number: index + 1,
      total: steps.length,
    });
    const focus = document.activeElement;
    [back.disabled, next.hidden] = [index === 0, index === steps.length - 1];
    if (focus === back && index === 0) next.focus();
    if (focus === next && index === steps.length - 1) back.focus();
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
  goTo(Math.min(current.get(), steps.length - 1));
}
