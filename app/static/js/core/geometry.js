/**
 * @typedef {{x: bigint, y: bigint}} Cell
 * @typedef {{x: bigint, y: bigint, width: bigint, height: bigint}} Rect
 */

const EDGE = 2n ** 62n;
/** @type {Rect} */
export const PLANE = { x: -EDGE, y: -EDGE, width: 2n * EDGE + 1n, height: 2n * EDGE + 1n };

/** @type {(a: bigint, b: bigint) => bigint} */
export const min = (a, b) => a + b - max(a, b);
/** @type {(a: bigint, b: bigint) => bigint} */
// biome-ignore lint/complexity/useMathMinMax: Math.max does not take BigInt
export const max = (a, b) => (a > b ? a : b);

/**
 * @param {readonly (string | number | bigint)[]} numbers x, y, width and height
 * @returns {Rect}
 */
export function rectFrom(numbers) {
  const [x, y, width, height] = numbers.map(BigInt);
  return { x, y, width, height };
}

/** @type {(rect: Rect) => string[]} */
export const areaOf = (rect) => [rect.x, rect.y, rect.width, rect.height].map(String);

/** @type {(a: Cell, b: Cell) => Rect} */
export function spanning(a, b) {
  const [x, y] = [min(a.x, b.x), min(a.y, b.y)];
  return { x, y, width: max(a.x, b.x) - x + 1n, height: max(a.y, b.y) - y + 1n };
}

/** @type {(rects: Rect[]) => Rect} */
export function enclosing(rects) {
  const [x, y] = [rects.map((rect) => rect.x).reduce(min), rects.map((rect) => rect.y).reduce(min)];
  const right = rects.map((rect) => rect.x + rect.width).reduce(max);
  const bottom = rects.map((rect) => rect.y + rect.height).reduce(max);
  return { x, y, width: right - x, height: bottom - y };
}

/** @type {(rect: Rect, margin: bigint) => Rect} */
export function grown({ x, y, width, height }, margin) {
  return { x: x - margin, y: y - margin, width: width + 2n * margin, height: height + 2n * margin };
}

/** @type {(centre: Cell, width: bigint, height: bigint) => Rect} */
export function around(centre, width, height) {
  return { x: centre.x - width / 2n, y: centre.y - height / 2n, width, height };
}

/** @type {(rect: Rect) => Cell} */
export const middleOf = (rect) => ({ x: rect.x + rect.width / 2n, y: rect.y + rect.height / 2n });

/** @type {(rect: Rect, cell: Cell) => boolean} */
export function holds(rect, { x, y }) {
  return x >= rect.x && y >= rect.y && x < rect.x + rect.width && y < rect.y + rect.height;
}

/** @type {(outer: Rect, inner: Rect) => boolean} */
export function covers(outer, inner) {
  const last = { x: inner.x + inner.width - 1n, y: inner.y + inner.height - 1n };
  return holds(outer, inner) && holds(outer, last);
}

/** @type {(a: Rect, b: Rect) => Rect | null} */
export function overlap(a, b) {
  const [x, y] = [max(a.x, b.x), max(a.y, b.y)];
  const width = min(a.x + a.width, b.x + b.width) - x;
  const height = min(a.y + a.height, b.y + b.height) - y;
  return width > 0n && height > 0n ? { x, y, width, height } : null;
}

/** @type {(rect: Rect, cell: Cell) => Cell} */
export function nearestIn(rect, { x, y }) {
  return {
    x: max(rect.x, min(x, rect.x + rect.width - 1n)),
    y: max(rect.y, min(y, rect.y + rect.height - 1n)),
  };
}

/**
 * The cells after `from`, up to and including `to`, with no gaps.
 * @param {Cell} from
 * @param {Cell} to
 * @returns {Generator<Cell>}
 */
export function* line(from, to) {
  const [dx, dy] = [Number(to.x - from.x), Number(to.y - from.y)];
  const steps = Math.max(Math.abs(dx), Math.abs(dy));
  for (let step = 1; step <= steps; step++) {
    const [x, y] = [dx, dy].map((distance) => BigInt(Math.round((distance * step) / steps)));
    yield { x: from.x + x, y: from.y + y };
  }
}

/** @param {Rect} rect */
export function* cellsIn({ x, y, width, height }) {
  for (let row = y; row < y + height; row++) {
    for (let column = x; column < x + width; column++) yield { x: column, y: row };
  }
}
