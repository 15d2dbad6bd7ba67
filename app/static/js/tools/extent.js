/** @import {Rect} from "../core/geometry.js" */
/** @import {App} from "../main.js" */

import { cellsOf } from "../core/frame.js";
import { areaOf, cellsIn, covers, enclosing, rectFrom } from "../core/geometry.js";

export const MOST_COUNTED_HERE = 40_000n;

/**
 * The live cells in an area. The server is asked only for what this page cannot see for itself.
 * @type {(app: App, rect: Rect) => Promise<{population: number | bigint, bounds: Rect | null}>}
 */
export async function cellsWithin({ session, board }, rect) {
  const isInView = !board.window.zoom && covers(cellsOf(board.window), rect);
  if (isInView && rect.width * rect.height <= MOST_COUNTED_HERE) {
    const mask = session.status.get().marks ? 1 : 255;
    const live = [...cellsIn(rect)].filter((cell) => board.stateAt(cell) & mask);
    const squares = live.map((cell) => ({ ...cell, width: 1n, height: 1n }));
    return { population: live.length, bounds: live.length ? enclosing(squares) : null };
  }
  const { population, bounds } = await session.api.call(`extent?area=${areaOf(rect)}`);
  return { population, bounds: bounds && rectFrom(bounds) };
}
