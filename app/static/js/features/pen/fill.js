/** Filling an outline. The page knows only the cells in its window, so the outline must lie there. */
/** @import {Cell} from "../../core/geometry.js" */
/** @import {App} from "../../main.js" */

import { cellsOf } from "../../core/frame.js";
import { holds } from "../../core/geometry.js";
import { parseRule } from "../../core/grid.js";
import { Stroke } from "../../core/ink.js";
import { t, tn } from "../../core/words.js";

/**
 * Draws over the patch of one state that a cell is in, or else gives the reason why not.
 * @type {(app: App, start: Cell) => string | undefined}
 */
export function fill({ session, board, camera, tools: { pen } }, start) {
  const { world, setup } = session;
  const [state, known] = [pen.stateAt(start), cellsOf(board.window)];
  const isWalled = parseRule(session.status.get().rule).grid?.shape === "P";
  if (board.window.zoom || !holds(world, start)) return;
  if (state === pen.state.get()) return t("Press inside an outline to fill it.");
  const patch = new Stroke(start, state);
  // A map's iterator also reaches what is added meanwhile, so the patch spreads out from its start.
  for (const cell of patch.cells.values()) {
    for (const [dx, dy] of camera.lattice.sides) {
      const next = { x: cell.x + dx, y: cell.y + dy };
      if (isWalled && !holds(world, next)) continue;
      if (!(holds(world, next) && holds(known, next)))
        return t("That area is not enclosed. Close its outline, and have all of it in view.");
      if (!patch.has(next) && pen.stateAt(next) === state) patch.add([next]);
    }
    if (patch.cells.size > setup.maxCells)
      return tn(
        "That area is not enclosed within {count} cell.",
        "That area is not enclosed within {count} cells.",
        setup.maxCells,
      );
  }
  pen.lay([...patch.cells.values()]);
}
