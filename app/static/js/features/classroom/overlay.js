/** A task's boxes and ringed cells, drawn over the board. */
/** @import {Source} from "../../core/value.js" */
/** @import {App} from "../../main.js" */
/** @import {Guide} from "./work.js" */

import { covers, grown, overlap, rectFrom } from "../../core/geometry.js";
import { derived, Latest, Value } from "../../core/value.js";

const MARGIN = 2n; // cells
const LABEL_HEIGHT = 22; // CSS pixels

/** @type {(app: App, guide: Source<Guide | null>) => void} */
export function drawGuide({ stage, camera }, guide) {
  guide.watch(() => stage.redraw());
  stage.layers.add(({ context, theme }) => {
    const { outlines = [], marks = [] } = guide.get() ?? {};
    for (const { label, area } of outlines) {
      const [x, y] = stage.boxOf(rectFrom(area));
      stage.outline(rectFrom(area), { dashed: !label, wash: label ? 0.2 : 0.08 });
      if (label) stage.label(label, x, y - LABEL_HEIGHT * camera.ratio, "#8cc8ff");
    }
    const half = camera.cellSize / 2;
    context.strokeStyle = theme.mark;
    context.lineWidth = Math.max(half / 5, 1);
    for (const mark of marks) {
      const [x, y] = stage.boxOf(rectFrom([...mark, 1, 1]));
      context.beginPath();
      context.arc(x + half, y + half, half * 0.6, 0, 2 * Math.PI);
      context.stroke();
    }
  });
}

/**
 * Has Fit show all that the task is about. Its author's view moves only if it leaves some out.
 * @type {(app: App, guide: Source<Guide | null>, options?: {isAuthors?: boolean}) => void}
 */
export function frameGuide({ viewport, camera }, guide, { isAuthors = false } = {}) {
  derived(() => guide.get()?.view?.join()).watch((view) => {
    const rect = view ? rectFrom(view.split(",")) : null;
    viewport.home = rect && grown(rect, MARGIN);
    if (rect && !(isAuthors && covers(camera.visible(), rect))) viewport.fit();
  });
}

/**
 * A part begins in the middle of the view, where a lamp may be. If so, this moves it to one side.
 * @type {(app: App, guide: Guide | null) => void}
 */
export function standClear({ tools: { ghost } }, guide) {
  for (const { label, area } of guide?.outlines ?? []) {
    const [taken, part] = [grown(rectFrom(area), MARGIN), ghost.placement];
    if (label && overlap(taken, part)) ghost.nudge(taken.x - part.x - part.width, 0n);
  }
}

/** @param {App} app shows a board of a class to someone other than its pupil */
export function setUp(app) {
  const { session } = app;
  const [guide, asking] = [new Value(/** @type {Guide | null} */ (null)), new Latest()];
  drawGuide(app, guide);
  // The teacher's own board takes on the latest handout whenever that is opened on it.
  derived(() => session.status.get().run).watch(() =>
    asking.run(
      () => session.api.call("brief").catch(() => null),
      (brief) => guide.set(brief?.guide ?? null),
    ),
  );
  if (session.setup.role === "teacher") frameGuide(app, guide);
}
