/** @import {Cell, Rect} from "./geometry.js" */
import { max, middleOf, nearestIn, PLANE, rectFrom } from "./geometry.js";
import { Value } from "./value.js";

/** @typedef {{x: [string, number], y: [string, number], scale: number}} Position as JSON */

const LARGEST_CELL = 64;
const LARGEST_FITTED_CELL = 24;
const DEEPEST_ZOOM = 57;
const MOST_PIXELS = 10_000_000;
const PREFETCH = 48;

/** One direction of the view: a whole cell, exact at any distance, and a fraction of the next. */
class Axis {
  cell = 0n;
  fraction = 0;
  length = 1;

  /** @param {number} cells */
  move(cells) {
    const total = this.fraction + cells;
    this.cell += BigInt(Math.floor(total));
    this.fraction = total - Math.floor(total);
  }

  /**
   * A cell near the middle, and the whole device pixel on which it starts.
   * @param {Camera} camera
   * @returns {[bigint, number]}
   */
  anchor({ zoom, cellSize }) {
    const cell = (this.cell >> BigInt(zoom)) << BigInt(zoom);
    const past = Number(this.cell - cell) + this.fraction;
    return [cell, Math.round(this.length / 2 - past * cellSize)];
  }

  /** @type {(camera: Camera, cell: bigint) => number} */
  toScreen(camera, cell) {
    const [anchor, position] = this.anchor(camera);
    return position + Number(cell - anchor) * camera.cellSize;
  }

  /** @type {(camera: Camera, position: number) => bigint} */
  toCell(camera, position) {
    const [anchor, start] = this.anchor(camera);
    return anchor + BigInt(Math.floor((position - start) / camera.cellSize));
  }
}

/**
 * Which part of the world is on screen. Screen positions are in device pixels.
 *
 * The board is drawn in *dots* of 2^zoom cells a side. A dot is always a whole number of device
 * pixels, which keeps it sharp at any pixel ratio.
 */
export class Camera {
  #x = new Axis();
  #y = new Axis();
  #scale = 16; // CSS pixels a cell, as asked for, before rounding
  ratio = 1;
  zoom = 0;
  cellSize = 16;
  /** How much of each edge the controls cover. */
  covered = { left: 0, right: 0, top: 0, bottom: 0 };
  /** Changes with every move, and says whether the person made it by hand. */
  moved = new Value({ byHand: false });

  get width() {
    return this.#x.length;
  }

  get height() {
    return this.#y.length;
  }

  /** @returns {Position} */
  get position() {
    const [x, y] = [this.#x, this.#y];
    return { x: [`${x.cell}`, x.fraction], y: [`${y.cell}`, y.fraction], scale: this.#scale };
  }

  /** @param {Position} position */
  goTo({ x, y, scale }, byHand = false) {
    Object.assign(this.#x, { cell: BigInt(x[0]), fraction: x[1] });
    Object.assign(this.#y, { cell: BigInt(y[0]), fraction: y[1] });
    this.#setScale(scale);
    this.#announce(byHand);
  }

  /** @type {(width: number, height: number, ratio: number) => void} */
  resize(width, height, ratio) {
    [this.#x.length, this.#y.length, this.ratio] = [width, height, ratio];
    this.#setScale(this.#scale);
    this.#announce(false);
  }

  /** @type {(x: number, y: number) => Cell} */
  cellAt(x, y) {
    return { x: this.#x.toCell(this, x), y: this.#y.toCell(this, y) };
  }

  /** @type {(cell: Cell) => [number, number]} */
  pointOf({ x, y }) {
    return [this.#x.toScreen(this, x), this.#y.toScreen(this, y)];
  }

  /** @type {(rect: Rect) => [number, number, number, number]} */
  boxOf(rect) {
    const { cellSize } = this;
    return [...this.pointOf(rect), Number(rect.width) * cellSize, Number(rect.height) * cellSize];
  }

  /** @returns {Rect} */
  visible(margin = 0) {
    return this.#between(-margin, -margin, this.width + margin, this.height + margin);
  }

  /** What is visible and not behind the controls. */
  clear() {
    const { left, right, top, bottom } = this.covered;
    return this.#between(left, top, this.width - right, this.height - bottom);
  }

  /** The same, less the cells that its edges cut through. */
  inner() {
    const { x, y, width, height } = this.clear();
    return { x: x + 1n, y: y + 1n, width: max(width - 2n, 1n), height: max(height - 2n, 1n) };
  }

  /** The tiles to ask the server for. */
  window() {
    const { x, y, width, height } = this.visible(PREFETCH * this.ratio);
    const shift = BigInt(this.zoom + 6);
    const [left, top] = [x >> shift, y >> shift];
    const [columns, rows] = [((x + width) >> shift) - left, ((y + height) >> shift) - top];
    const tiles = [String(left), String(top), Number(columns) + 1, Number(rows) + 1];
    return { zoom: this.zoom, tiles };
  }

  /** @type {(dx: number, dy: number) => void} */
  pan(dx, dy) {
    this.#shift(-dx, -dy);
    this.#announce(true);
  }

  /** Pans just far enough to bring a cell out from behind the controls, or onto the screen. */
  reveal(/** @type {Cell} */ cell) {
    const nearest = nearestIn(this.inner(), cell);
    const [dx, dy] = [Number(nearest.x - cell.x), Number(nearest.y - cell.y)];
    if (dx || dy) this.pan(dx * this.cellSize, dy * this.cellSize);
  }

  /** Zooms while keeping whatever is at (x, y) where it is. */
  zoomBy(factor = 2, x = this.width / 2, y = this.height / 2) {
    const [dx, dy] = [x - this.width / 2, y - this.height / 2];
    this.#shift(dx, dy);
    this.#setScale(this.#scale * factor);
    this.#shift(-dx, -dy);
    this.#announce(true);
  }

  /**
   * Shows a rectangle as large as it fits between the controls.
   * @param {Rect} rect
   */
  frame(rect, { fill = 0.9, largest = LARGEST_FITTED_CELL, byHand = false } = {}) {
    const { left, right, top, bottom } = this.covered;
    const room = Math.max(this.height - top - bottom, this.height / 4);
    const size = Math.min(
      (this.width - left - right) / Number(rect.width),
      room / Number(rect.height),
    );
    this.#setScale(Math.min((fill * size) / this.ratio, largest));
    const middle = middleOf(rect);
    Object.assign(this.#x, { cell: middle.x, fraction: Number(rect.width % 2n) / 2 });
    Object.assign(this.#y, { cell: middle.y, fraction: Number(rect.height % 2n) / 2 });
    this.#shift((right - left) / 2, (bottom - top) / 2);
    this.#announce(byHand);
  }

  /**
   * Shows what someone else's camera shows.
   * @param {readonly (string | bigint)[]} area
   */
  copy(area) {
    this.frame(rectFrom(area), { fill: 1.04, largest: LARGEST_CELL });
  }

  /** @type {(left: number, top: number, right: number, bottom: number) => Rect} */
  #between(left, top, right, bottom) {
    const [first, last] = [
      this.cellAt(left, top),
      this.cellAt(right - 1, Math.max(top, bottom - 1)),
    ];
    return { ...first, width: last.x - first.x + 1n, height: last.y - first.y + 1n };
  }

  /** @type {(dx: number, dy: number) => void} */
  #shift(dx, dy) {
    this.#x.move(dx / this.cellSize);
    this.#y.move(dy / this.cellSize);
  }

  /** @param {number} scale */
  #setScale(scale) {
    const crowding = Math.ceil(Math.sqrt((this.width * this.height) / MOST_PIXELS));
    const smallestDot = Math.max(Math.floor(this.ratio), crowding, 1);
    const least = smallestDot / this.ratio / 2 ** DEEPEST_ZOOM;
    this.#scale = Math.min(Math.max(scale, least), LARGEST_CELL);
    const wanted = this.#scale * this.ratio * (1 + 1e-9);
    this.zoom = Math.max(0, Math.ceil(Math.log2(smallestDot / wanted)));
    this.cellSize = Math.floor(wanted * 2 ** this.zoom) / 2 ** this.zoom;
  }

  /** @param {boolean} byHand */
  #announce(byHand) {
    const { x, y } = nearestIn(PLANE, { x: this.#x.cell, y: this.#y.cell });
    [this.#x.cell, this.#y.cell] = [x, y];
    this.moved.set({ byHand });
  }
}
