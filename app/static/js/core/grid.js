/** The grid in a canonical rule such as B3/S23:T64,48. */
/** @import {Rect} from "./geometry.js" */
import { around, PLANE } from "./geometry.js";
import { t } from "./words.js";

/** @typedef {{shape: string, width: bigint, height: bigint}} Grid a side of 0 is endless */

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
  return `${name} · ${grid ? describeGrid(grid, /[-+]/.test(suffix)) : t("infinite")}`;
}

/** @type {(grid: Grid, isShifted: boolean) => string} */
function describeGrid({ shape, width, height }, isShifted) {
  const size = `${width || "∞"}×${height || "∞"}`;
  if (shape === "P") return t("{size} walled", { size });
  if (shape === "C") return t("{size} cross-surface", { size });
  if (shape === "S") return t("{size} sphere", { size });
  if (shape === "K")
    return isShifted
      ? t("{size} shifted Klein bottle", { size })
      : t("{size} Klein bottle", { size });
  if (width && height)
    return isShifted ? t("{size} shifted torus", { size }) : t("{size} torus", { size });
  return isShifted ? t("{size} shifted tube", { size }) : t("{size} tube", { size });
}
