/** The grid in a canonical rule such as B3/S23:T64,48. */
/** @import {Rect} from "./geometry.js" */

import { around, PLANE } from "./geometry.js";
import { ungrouped } from "./numbers.js";
import { dotted, tc } from "./words.js";

/** @typedef {{shape: string, width: bigint, height: bigint}} Grid a side of 0 is endless */

export const LIFE = "B3/S23";

/** @param {string} text */
export function parseRule(text) {
  const [name, suffix = ""] = text.split(":");
  const [, shape, width, height = width] = /^(\D)(\d+)[^,]*(?:,(\d+))?/.exec(suffix) ?? [];
  const grid = shape ? { shape, width: BigInt(width), height: BigInt(height) } : null;
  return { name, suffix, grid };
}

/**
 * A grid's cells, as far as `reach` goes in any direction in which it is endless.
 * @type {(grid: Grid | null, reach?: Rect) => Rect}
 */
export function extentOf(grid, reach = PLANE) {
  const box = around({ x: 0n, y: 0n }, grid?.width ?? 0n, grid?.height ?? 0n);
  const [{ x, width }, { y, height }] = [box.width ? box : reach, box.height ? box : reach];
  return { x, y, width, height };
}

/** @param {string} rule */
export function describeWorld(rule) {
  const { name, suffix, grid } = parseRule(rule);
  return dotted(name, grid ? describeGrid(grid, /[-+]/.test(suffix)) : tc("a board", "infinite"));
}

/** @type {(grid: Grid, isShifted: boolean) => string} */
function describeGrid({ shape, width, height }, isShifted) {
  const size = [width, height].map((side) => (side ? ungrouped(side) : "∞")).join("×");
  if (shape === "P") return tc("a board", "{size} walled", { size });
  if (shape === "C") return tc("a board", "{size} cross-surface", { size });
  if (shape === "S") return tc("a board", "{size} sphere", { size });
  if (shape === "K")
    return isShifted
      ? tc("a board", "{size} shifted Klein bottle", { size })
      : tc("a board", "{size} Klein bottle", { size });
  if (width && height)
    return isShifted
      ? tc("a board", "{size} shifted torus", { size })
      : tc("a board", "{size} torus", { size });
  return isShifted
    ? tc("a board", "{size} shifted tube", { size })
    : tc("a board", "{size} tube", { size });
}
