/** @import {Cell, Rect} from "./geometry.js" */
import { max, middleOf, nearestIn, PLANE, rectFrom } from "./geometry.js";
import { Lattice } from "./lattice.js";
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
   * The first cell of the dot in the middle, and how far the middle is past it.
   * @type {(zoom: number) => [bigint, number]}
   */
  anchor(zoom) {
    const cell = (this.cell >> BigInt(zoom)) << BigInt(zoom);
    return [cell, Number(this.cell - cell) + this.fraction];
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
  rowHeight = 16;
  lattice = new Lattice();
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
    const [cell, left, top] = this.#anchor();
    const [dx, dy] = this.lattice.holding(...this.#cellsIn(x - left, y - top));
    return { x: cell.x + BigInt(dx), y: cell.y + BigInt(dy) };
  }

  /** @type {(dx: number, dy: number) => [number, number]} so many cells, in pixels */
  stepOf(dx, dy) {
    return [(dx - this.lattice.skew * dy) * this.cellSize, dy * this.rowHeight];
  }

  /** @type {(cell: Cell) => [number, number]} where a step from the cell's coordinates begins */
  cornerOf({ x, y }) {
    const [cell, left, top] = this.#anchor();
    const [dx, dy] = this.stepOf(Number(x - cell.x), Number(y - cell.y));
    return [left + dx, top + dy];
  }

  /** @type {(cell: Cell) => [number, number]} half of `cellSize` up and left of its middle */
  pointOf(cell) {
    const [[left, top], [dx, dy]] = [this.cornerOf(cell), this.stepOf(0.5, 0.5)];
    return [left + dx - this.cellSize / 2, top + dy - this.cellSize / 2];
  }
  /** @type {(cell: Cell) => number[]} */
  middleOf(cell) {
    return this.pointOf(cell).map((at) => at + this.cellSize / 2);
  }

  /** @type {(rect: Rect) => [number, number, number, number]} */
  boxOf(rect) {
    const [[left, top], [slant, height]] = [
      this.cornerOf(rect),
      this.stepOf(0, Number(rect.height)),
    ];
    return [left + slant, top, Number(rect.width) * this.cellSize - slant, height];
  }

  /** @returns {Rect} */
  visible(margin = 0) {
    const overhang =
      (this.lattice.skew * this.cellSize * (this.height + 2 * margin)) / this.rowHeight;
    const side = margin + overhang / 2;
    return this.#between(-side, -margin, this.width + side, this.height + margin);
  }

  /** What is visible and not behind the controls. */
  clear() {
    const { left, right, top, bottom } = this.covered;
    return this.#between(left, top, this.width - right, this.height - bottom);
  }

  /** @param {Rect} rect whether all of it is clear of the controls */
  shows(rect) {
    const [[x, y, width, height], { left, right, top, bottom }] = [this.boxOf(rect), this.covered];
    const [across, down] = [this.width - right - x - width, this.height - bottom - y - height];
    return Math.min(x - left, y - top, across, down) > -this.cellSize;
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
    const [dx, dy] = this.stepOf(Number(nearest.x - cell.x), Number(nearest.y - cell.y));
    const x = this.pointOf(cell)[0] + dx; // slanting rows may still leave it at one side
    const further = Math.max(-x, 0) + Math.min(this.width - this.cellSize - x, 0);
    if (dx || dy || further) this.pan(dx + further, dy);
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
  frame(
    rect,
    { fill = 0.9, largest = LARGEST_FITTED_CELL, byHand = false, skew = this.lattice.skew } = {},
  ) {
    const { left, right, top, bottom } = this.covered;
    const room = Math.max(this.height - top - bottom, this.height / 4);
    const size = Math.min(
      (this.width - left - right) / (Number(rect.width) + skew * Number(rect.height)),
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
    this.frame(rectFrom(area), { fill: 1.04, largest: LARGEST_CELL, skew: 0 });
  }

  /** @returns {[Cell, number, number]} a cell near the middle, and its corner in whole pixels */
  #anchor() {
    const [[x, pastX], [y, pastY]] = [this.#x.anchor(this.zoom), this.#y.anchor(this.zoom)];
    const [dx, dy] = this.stepOf(pastX, pastY);
    return [{ x, y }, Math.round(this.width / 2 - dx), Math.round(this.height / 2 - dy)];
  }

  /** @type {(dx: number, dy: number) => [number, number]} the reverse of `stepOf` */
  #cellsIn(dx, dy) {
    const rows = dy / this.rowHeight;
    return [dx / this.cellSize + this.lattice.skew * rows, rows];
  }

  /**
   * The rows of a box, and the columns of its middle row.
   * @type {(left: number, top: number, right: number, bottom: number) => Rect}
   */
  #between(left, top, right, bottom) {
    const last = Math.max(top, bottom - 1);
    const [x, end] = [left, right - 1].map((at) => this.cellAt(at, (top + last) / 2).x);
    const [y, low] = [top, last].map((at) => this.cellAt(left, at).y);
    return { x, y, width: end - x + 1n, height: low - y + 1n };
  }

  /** @type {(dx: number, dy: number) => void} */
  #shift(dx, dy) {
    const [across, down] = this.#cellsIn(dx, dy);
    this.#x.move(across);
    this.#y.move(down);
  }

  /** @param {number} scale */
  #setScale(scale) {
    const pixels = (this.width + this.lattice.skew * this.height) * this.height;
    const crowding = Math.ceil(Math.sqrt(pixels / MOST_PIXELS));
    const smallestDot = Math.max(Math.floor(this.ratio), crowding, 1);
    const least = smallestDot / this.ratio / 2 ** DEEPEST_ZOOM;
    this.#scale = Math.min(Math.max(scale, least), LARGEST_CELL);
    const wanted = this.#scale * this.ratio * (1 + 1e-9);
    this.zoom = Math.max(0, Math.ceil(Math.log2(smallestDot / wanted)));
    const dot = Math.floor(wanted * 2 ** this.zoom);
    this.cellSize = dot / 2 ** this.zoom;
    this.rowHeight = this.lattice.rowHeight(dot) / 2 ** this.zoom;
  }

  /** @param {boolean} byHand */
  #announce(byHand) {
    const { x, y } = nearestIn(PLANE, { x: this.#x.cell, y: this.#y.cell });
    [this.#x.cell, this.#y.cell] = [x, y];
    this.moved.set({ byHand });
  }
}
