/** The cells of the pen's tip, and of the outlines that it draws. Each goes round in order. */
/** @import {Outline, Spread} from "../../tools/pen.js" */

import { spanning } from "../../core/geometry.js";

/**
 * For each row of a shape that fills a box, how many cells it leaves empty at either end.
 * @typedef {(width: number, height: number, grain?: number) => number[]} Insets in whole `grain`s
 */

const NO_ROW = [Infinity, -Infinity];

/** @type {Insets} of an ellipse */
function insetsOf(width, height, grain = 1) {
  // A shade smaller than its box, or the small ones would have corners.
  const insets = Array.from({ length: height }, (_, row) => {
    const rise = (2 * row + 1 - height) / (height - 0.5);
    const across = (width - 0.5) * Math.sqrt(1 - rise ** 2);
    const [wanted, most] = [width - 1 - across, width - 1].map((both) => both / 2 / grain);
    return grain * Math.max(Math.min(Math.ceil(wanted), Math.floor(most)), 0);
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

/**
 * The cells of a shape that have a side on its edge. It is upright on the screen, however rows lie.
 * @type {(insets: Insets) => Outline}
 */
const outlineOf =
  (insets) =>
  (from, to, { skew }) => {
    const { y: top, height } = spanning(from, to);
    const ends = [from, to].map(({ x, y }) => Number(x - from.x) - skew * Number(y - top));
    const [left, right] = [Math.min(...ends), Math.max(...ends)];
    const rows = insets(right - left + 1, Number(height), 1 - skew).map((inset, row) => {
      const first = Math.ceil(left + inset + skew * row);
      return [first, Math.max(Math.floor(right - inset + skew * row), first)];
    });
    const halves = rows.map(([first, last], row) => {
      const [above, below] = [rows[row - 1] ?? NO_ROW, rows[row + 1] ?? NO_ROW];
      // The hollow is what the rows above and below cover. Slanting rows each touch one more cell.
      const start = Math.max(first + 1, above[0] + 2 * skew, below[0]);
      const end = Math.min(last - 1, above[1], below[1] - 2 * skew);
      const middle = (first + last) >> 1;
      const [leftEnd, rightStart] = start > end ? [middle, middle + 1] : [start - 1, end + 1];
      return [
        [first, leftEnd],
        [rightStart, last],
      ].map(([a, b]) => {
        const cells = Array.from({ length: b - a + 1 }, (_, at) => ({
          x: from.x + BigInt(a + at),
          y: top + BigInt(row),
        }));
        return 2 * row < rows.length - 1 ? cells.reverse() : cells;
      });
    });
    return [...halves.flatMap(([one]) => one), ...halves.reverse().flatMap(([, other]) => other)];
  };

export const box = outlineOf((_, height) => Array(height).fill(0));
export const ellipse = outlineOf(insetsOf);
