/** The guided tour. Its words are in guide.html, one section a step. */
/** @import {App} from "../../main.js" */

import { rectFrom } from "../../core/geometry.js";
import { derived, Latest } from "../../core/value.js";
import { tc } from "../../core/words.js";
import { remembered } from "../../net/storage.js";
import { drawCounts } from "../../render/counts.js";
import { pace, playUnlessStill } from "../board/opening.js";
import { BY_HAND } from "../board/viewport.js";
import { all, bind, passFocus, prefersStillness } from "../page/dom.js";
import { onEveryPress } from "../page/presses.js";

/** @param {App} app */
export function setUp(app) {
  const { session, stage, viewport, tools } = app;
  const steps = all("#tour-panel section");
  const remembers = remembered("tour", 0, { perTab: true });
  const current = derived(() => Math.min(remembers.get(), steps.length - 1));
  const step = () => steps[current.get()].dataset;
  const [isFirst, isLast] = [() => current.get() === 0, () => current.get() === steps.length - 1];
  const staging = new Latest();

  function stageBoard() {
    const { pattern, library, program, rate, view, run, machine } = step();
    viewport.handTo(BY_HAND);
    viewport.home = view ? rectFrom(view.split(",")) : null;
    if (machine === undefined) tools.use("draw");
    staging.run(
      () => session.send({ type: "load", pattern, library, program }),
      ({ error }) => !error && run !== undefined && playUnlessStill(session),
    );
    if (rate) pace(session, Number(rate));
  }

  for (const [at, words] of steps.entries()) bind(words, () => ({ hidden: at !== current.get() }));
  bind("tour-still", () => ({ hidden: !prefersStillness() || step().run === undefined }));
  bind("tour-count", () =>
    tc("a page of the tour", "{number} of {total}", {
      number: current.get() + 1,
      total: steps.length,
    }),
  );
  current.onChange(() => {
    if (isFirst()) passFocus("tour-back", "tour-next");
    if (isLast()) passFocus("tour-next", "tour-back");
  });
  bind("tour-back", () => ({ disabled: isFirst() }));
  bind("tour-next", () => ({ hidden: isLast() }));
  bind("tour-puzzles", () => ({ hidden: !isLast() }));
  onEveryPress("tour-back", () => remembers.set(current.get() - 1));
  onEveryPress("tour-next", () => remembers.set(current.get() + 1));
  current.watch(stageBoard);
  // The tour's board goes when its socket does, so a new socket needs it laid out again.
  let hasConnected = session.who > 0;
  session.on("connected", () => {
    if (hasConnected) stageBoard();
    hasConnected = true;
  });

  stage.layers.add(() => {
    if (step().counts !== undefined) drawCounts(app);
  });
}
