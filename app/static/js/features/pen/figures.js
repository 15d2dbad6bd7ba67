/** The cells of the pen's tip, and of the outlines that it draws. Each goes round in order. */
/** @import {Cell} from "../../core/geometry.js" */
/** @import {Spread} from "../../tools/pen.js" */

import { line, spanning } from "../../core/geometry.js";

/**
 * For each row of an ellipse that fills a box, how many cells it leaves empty at either end.
 * @type {(width: number, height: number) => number[]}
 */
function insetsOf(width, height) {
  // A shade smaller than its box, or the small ones would have corners.
  const insets = Array.from({ length: height }, (_, row) => {
    const rise = (2 * row + 1 - height) / (height - 0.5);
    const across = (width - 0.5) * Math.sqrt(1 - rise ** 2);
    return Math.min(Math.ceil((width - 1 - across) / 2), (width - 1) >> 1);
  });
  return insets.with((height - 1) >> 1, 0).with(height >> 1, 0);
}

/** @type {(size: number) => Spread} a round tip, so many cells across */
export function disc(size) {
  const back = (size - 1) >> 1;
  const offsets = insetsOf(size, size).flatMap((inset, row) =>
    Array.from({ length: size - 2 * inset }, (_, at) =>
      [inset + at, row].map((n) => BigInt(n - back)),
    ),
  );
  return ({ x, y }) => offsets.map(([dx, dy]) => ({ x: x + dx, y: y + dy }));
}

/** @type {(from: Cell, to: Cell) => Cell[]} */
export function box(from, to) {
  const corners = [from, { x: to.x, y: from.y }, to, { x: from.x, y: to.y }];
  return [from, ...corners.flatMap((corner, at) => [...line(corner, corners[(at + 1) % 4])])];
}

/** @type {(from: Cell, to: Cell) => Cell[]} the one that fits in that box */
export function ellipse(from, to) {
  const { x, y, width, height } = spanning(from, to);
  const insets = insetsOf(Number(width), Number(height));
  const middle = (Number(width) + 1) >> 1;
  // Each row reaches in as far as the row beyond it begins, so that the outline has no gap.
  const left = insets.flatMap((inset, row) => {
    const reach = Math.max(insets[row - 1] ?? middle, insets[row + 1] ?? middle, inset + 1);
    const cells = Array.from({ length: reach - inset }, (_, at) => ({
      x: x + BigInt(inset + at),
      y: y + BigInt(row),
    }));
    return 2 * row < insets.length - 1 ? cells.reverse() : cells;
  });
  const right = left.map((cell) => ({ ...cell, x: 2n * x + width - 1n - cell.x }));
  return [...left, ...right.reverse()];
}
