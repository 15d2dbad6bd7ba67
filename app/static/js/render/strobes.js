/**
 * Finds flashing that WCAG 2.3.1 forbids: over three flashes a second, in step, on a quarter of any
 * 341×256 CSS pixels. A flash is two opposite turns of luminance, each by a tenth of white's.
 *
 * It watches a scatter of places on the board, and keeps the times of each one's last four turns.
 * Places with the same times flash in step. Those of a soup hardly ever do, so a soup stays sharp.
 */
/** @import {Camera} from "../core/camera.js" */
/** @import {Window} from "../core/frame.js" */
/** @import {Cell} from "../core/geometry.js" */

// Each is a little stricter than the standard, since places are only a sample.
const [TURN, SHARE, THREE_GAPS] = [0.09, 0.2, 550];
// Places are counted in patches of 8×6, and 4×4 patches are the standard's area.
const [SPACING, ACROSS, DOWN, PATCHES] = [32 / 3, 8, 6, 4];
const ENOUGH = SHARE * ACROSS * DOWN * PATCHES ** 2;
// The standard lets a pattern this fine flicker, so long as light and dark balance.
const FINE = 3; // CSS pixels

export const LINEAR = Float32Array.from({ length: 256 }, (_, value) =>
  value <= 10 ? value / 255 / 12.92 : ((value / 255 + 0.055) / 1.055) ** 2.4,
);

export class Strobes {
  /** When each of the last 256 looks was taken. */
  #times = new Float64Array(256);
  #looks = 0;
  /** @type {Places | null} */
  #places = null;

  /** @type {(image: ImageData, window: Window, camera: Camera, now: number) => boolean} */
  areIn(image, window, camera, now) {
    if (!this.#places?.suit(camera, window)) this.#places = new Places(camera, window);
    const look = (this.#looks++ % 255) + 1;
    this.#times[look] = now;
    const isFine = camera.cellSize * 2 ** camera.zoom < FINE * camera.ratio;
    for (const [history, members] of this.#places.turning(image, window, look)) {
      const oldest = history >>> 24;
      const isQuick = oldest && now - this.#times[oldest] < THREE_GAPS;
      if (isQuick && members.length >= ENOUGH && this.#places.crowd(members, isFine)) return true;
    }
    return false;
  }
}

/** Places that stay with the cells while the view moves a little. */
class Places {
  /** @type {(camera: Camera, window: Window) => void} */
  #scatter(camera, { zoom }) {
    const [left, top] = camera.cornerOf(this.corner);
    const [spacing, dot] = [SPACING * camera.ratio, 2 ** zoom];
    for (let place = 0; place < this.xs.length; place++) {
      // Evenly spaced places could all fall between the oscillators of a field.
      const x = ((place % this.columns) + ((place * 0.7548777) % 1)) * spacing - left;
      const y = (Math.floor(place / this.columns) + ((place * 0.5698403) % 1)) * spacing - top;
      const row = y / camera.rowHeight;
      this.xs[place] = Math.floor((x / camera.cellSize + camera.lattice.skew * row) / dot);
      this.ys[place] = Math.floor(row / dot);
    }
  }

  /** @param {Camera} camera @param {Window} window */
  constructor(camera, window) {
    const [cell, shift] = [camera.cellAt(0, 0), BigInt(window.zoom)];
    /** @type {Cell} */
    this.corner = { x: (cell.x >> shift) << shift, y: (cell.y >> shift) << shift };
    this.start = camera.cornerOf(this.corner);
    this.scale = scaleOf(camera, window);
    this.columns = Math.ceil(camera.width / camera.ratio / SPACING);
    this.rows = Math.ceil(camera.height / camera.ratio / SPACING);
    const count = this.columns * this.rows;
    /** In dots from the corner. */
    this.xs = new Int32Array(count);
    this.ys = new Int32Array(count);
    /** The luminance from which the next turn is measured, or NaN before the first look. */
    this.peaks = new Float32Array(count).fill(Number.NaN);
    /** 1 after a turn towards light, and -1 after one towards dark. */
    this.ways = new Int8Array(count);
    /** The numbers of the looks that found its last four turns, a byte each. */
    this.histories = new Uint32Array(count);
    this.#scatter(camera, window);
  }

  /** @type {(camera: Camera, window: Window) => boolean} */
  suit(camera, window) {
    const [x, y] = camera.cornerOf(this.corner);
    const strayed = Math.hypot(x - this.start[0], y - this.start[1]) / camera.ratio;
    return this.scale === scaleOf(camera, window) && strayed < ACROSS * SPACING;
  }

  /**
   * Those that have just turned, by their histories.
   * @type {(image: ImageData, window: Window, look: number) => Map<number, number[]>}
   */
  turning({ data, width }, window, look) {
    const { xs, ys, peaks, ways, histories } = this;
    const left = Number((this.corner.x >> BigInt(window.zoom)) - 64n * window.x);
    const top = Number((this.corner.y >> BigInt(window.zoom)) - 64n * window.y);
    const [right, bottom] = [64 * window.columns, 64 * window.rows];
    const groups = new Map();
    for (let place = 0; place < xs.length; place++) {
      const x = left + xs[place];
      const y = top + ys[place];
      if (x < 0 || y < 0 || x >= right || y >= bottom) continue;
      const at = 4 * (y * width + x);
      const light =
        0.2126 * LINEAR[data[at]] + 0.7152 * LINEAR[data[at + 1]] + 0.0722 * LINEAR[data[at + 2]];
      const change = light - peaks[place];
      if (Number.isNaN(change) || change * ways[place] > 0) peaks[place] = light;
      else if (Math.abs(change) >= TURN) {
        peaks[place] = light;
        ways[place] = Math.sign(change);
        histories[place] = (histories[place] << 8) | look;
        const group = groups.get(histories[place]);
        if (group) group.push(place);
        else groups.set(histories[place], [place]);
      }
    }
    return groups;
  }

  /** @type {(members: number[], mayBalance: boolean) => boolean} whether enough lie in one area */
  crowd(members, mayBalance) {
    const across = Math.ceil(this.columns / ACROSS) + PATCHES;
    const areas = new Int32Array(across * (Math.ceil(this.rows / DOWN) + PATCHES));
    const patches = areas.slice();
    for (const place of members) {
      const [column, row] = [place % this.columns, Math.floor(place / this.columns)];
      const patch = Math.floor(row / DOWN) * across + Math.floor(column / ACROSS);
      patches[patch] += mayBalance ? this.ways[place] : 1;
    }
    patches.forEach((count, patch) => {
      for (let n = 0; count && n < PATCHES ** 2; n++)
        areas[patch + Math.floor(n / PATCHES) * across + (n % PATCHES)] += count;
    });
    return areas.some((count) => Math.abs(count) >= ENOUGH);
  }
}

/** @type {(camera: Camera, window: Window) => string} */
const scaleOf = ({ width, height, cellSize, rowHeight }, { zoom }) =>
  [width, height, cellSize, rowHeight, zoom].join();
