/** Filling an outline. The page knows only the cells in its window, so the outline must lie there. */
/** @import {Cell} from "../../core/geometry.js" */
/** @import {App} from "../../main.js" */

import { cellsOf } from "../../core/frame.js";
import { holds } from "../../core/geometry.js";
import { parseRule } from "../../core/grid.js";
import { Stroke } from "../../core/ink.js";
import { t } from "../../core/words.js";
import { toast } from "../page/toast.js";

/**
 * Only by their sides, so that a slanting line holds it in.
 * @type {(cell: Cell) => Cell[]}
 */
const neighboursOf = ({ x, y }) => [
  { x: x + 1n, y },
  { x, y: y + 1n },
  { x: x - 1n, y },
  { x, y: y - 1n },
];

/** @type {(app: App, start: Cell) => unknown} draws over the patch of one state that a cell is in */
export function fill({ session, board, tools: { pen } }, start) {
  const { world, setup } = session;
  const [state, known] = [pen.stateAt(start), cellsOf(board.window)];
  const isWalled = parseRule(session.status.get().rule).grid?.shape === "P";
  if (board.window.zoom || !holds(world, start)) return;
  if (state === pen.state.get()) return toast(t("Press inside an outline to fill it."));
  const patch = new Stroke(start, state);
  // A map's iterator also reaches what is added meanwhile, so the patch spreads out from its start.
  for (const cell of patch.cells.values()) {
    for (const next of neighboursOf(cell)) {
      if (isWalled && !holds(world, next)) continue;
      if (!(holds(world, next) && holds(known, next)))
        return toast(
          t("That area is not enclosed. Close its outline, and have all of it in view."),
        );
      if (!patch.has(next) && pen.stateAt(next) === state) patch.add([next]);
    }
    if (patch.cells.size > setup.maxCells)
      return toast(t("That area is not enclosed within {most} cells.", { most: setup.maxCells }));
  }
  return pen.lay([...patch.cells.values()]);
}
