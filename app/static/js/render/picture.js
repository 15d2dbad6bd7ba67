/** @import {Board, Tile} from "../core/board.js" */
/** @import {Window} from "../core/frame.js" */
/** @import {Rect} from "../core/geometry.js" */
/** @import {Camera} from "../core/camera.js" */
/** @import {Surface} from "../core/lattice.js" */

import { cellsOf, TILE_BYTES } from "../core/frame.js";
import { covers, overlap } from "../core/geometry.js";
import { contextOf } from "./canvas.js";

/**
 * Part of the picture. `box` is where the image goes, in cells from the corner of what was asked for.
 * @typedef {{image: HTMLCanvasElement, box: Box, isWhole: boolean}} Cutting
 * @typedef {[number, number, number, number]} Box
 */

/**
 * The board's window as an image of one pixel a dot, repainted only where tiles have changed.
 * It is opaque, which makes it much quicker to draw without a GPU.
 */
export class Picture {
  #canvas = document.createElement("canvas");
  #context = contextOf(this.#canvas, { alpha: false });
  #image = new ImageData(1, 1);
  #pixels = new Uint32Array(1);
  /** @type {Window | null} */
  #window = null;
  /** @type {Uint32Array | null} */
  #shades = null;

  /** @type {ImageData | null} */
  #blended = null;
  #isOnCanvas = false;
  /** The pixels of two dots, for each byte of their shades. */
  #pairs = new BigInt64Array(256);
  #twos = new BigInt64Array(1);

  /**
   * `blend` may give an image to show in place of the true one.
   * @type {(board: Board, shades: Uint32Array, blend: (image: ImageData) => ImageData | void) => void}
   */
  update({ window, tiles, hasStates }, shades, blend) {
    if (!window.columns) return;
    const everything = window !== this.#window || shades !== this.#shades;
    [this.#window, this.#shades] = [window, shades];
    if (everything) {
      this.#makeRoom(64 * window.columns, 64 * window.rows);
      this.#pixels.fill(shades[0]);
      const halves = new Uint32Array(this.#pairs.buffer);
      for (let pair = 0; pair < 256; pair++)
        halves.set([shades[pair & 15], shades[pair >> 4]], 2 * pair);
    }
    let changed = everything;
    tiles.forEach((tile, index) => {
      if (!tile || (tile.painted && !everything)) return;
      const [column, row] = [index % window.columns, Math.floor(index / window.columns)];
      const corner = 64 * (row * this.#image.width + column);
      if (hasStates) this.#paintStates(tile, corner, shades);
      else this.#paint(tile, corner / 2, everything);
      changed = true;
    });
    if (!changed && !this.isBlended) return;
    this.#blended = blend(this.#image) ?? null;
    this.#isOnCanvas = false;
  }

  get isBlended() {
    return this.#blended !== null;
  }

  /** @type {(on: Surface, isAlone?: boolean) => void} `isAlone` if it simply replaces what is there */
  draw(on, isAlone = false) {
    if (!this.#window) return;
    const [{ camera }, cells] = [on, cellsOf(this.#window)];
    const [width, height] = [Number(cells.width), Number(cells.height)];
    const [across, down] = [64 * this.#window.columns, 64 * this.#window.rows];
    const [left, top, wide] = camera.boxOf(cells);
    // At a pixel a dot, going by way of our own canvas would copy every pixel once more.
    if (isAlone && wide === across && !camera.lattice.skew && this.fills(camera))
      return on.context.putImageData(this.#blended ?? this.#image, left, top, 0, 0, across, down);
    camera.lattice.project(on, cells, (context) =>
      context.drawImage(this.#asCanvas(), 0, 0, across, down, 0, 0, width, height),
    );
  }

  /**
   * A copy of as much of a rectangle as is in the window.
   * @type {(rect: Rect) => Cutting | null}
   */
  cut(rect) {
    const known = this.#window && cellsOf(this.#window);
    const part = known && overlap(known, rect);
    if (!part) return null;
    const dot = 2 ** (this.#window?.zoom ?? 0);
    const image = document.createElement("canvas");
    image.width = Math.ceil(Number(part.width) / dot);
    image.height = Math.ceil(Number(part.height) / dot);
    const [left, top] = [known.x - part.x, known.y - part.y].map((at) => Number(at) / dot);
    image.getContext("2d")?.drawImage(this.#asCanvas(), Math.round(left), Math.round(top));
    const [x, y] = [Number(part.x - rect.x), Number(part.y - rect.y)];
    return {
      image,
      box: [x, y, image.width * dot, image.height * dot],
      isWhole: covers(known, rect),
    };
  }

  /** @param {Camera} camera */
  fills(camera) {
    return this.#window !== null && covers(cellsOf(this.#window), camera.visible());
  }

  #asCanvas() {
    if (!this.#isOnCanvas) this.#context.putImageData(this.#blended ?? this.#image, 0, 0);
    this.#isOnCanvas = true;
    return this.#canvas;
  }

  /**
   * Panning keeps changing a window's size by a tile, so the image shrinks only when far too big.
   * @type {(width: number, height: number) => void}
   */
  #makeRoom(width, height) {
    const fits = (/** @type {number} */ has, /** @type {number} */ needs) =>
      needs <= has && has <= needs + 64;
    if (fits(this.#image.width, width) && fits(this.#image.height, height)) return;
    Object.assign(this.#canvas, { width, height });
    this.#image = new ImageData(width, height);
    this.#pixels = new Uint32Array(this.#image.data.buffer);
    this.#twos = new BigInt64Array(this.#image.data.buffer);
  }

  /** @type {(tile: Tile, corner: number, colours: Uint32Array) => void} */
  #paintStates(tile, corner, colours) {
    const [pixels, stride] = [this.#pixels, this.#image.width];
    const occupied = tile.bits.slice();
    for (const layer of tile.layers.filter(Boolean)) {
      for (let byte = 0; byte < TILE_BYTES; byte++) occupied[byte] |= layer[byte];
    }
    for (let y = 0; y < 64; y++)
      pixels.fill(colours[0], corner + y * stride, corner + y * stride + 64);
    occupied.forEach((bits, byte) => {
      const at = corner + (byte >> 3) * stride + 8 * (byte & 7);
      for (let dot = 0; bits >> dot; dot++) {
        if ((bits >> dot) & 1) pixels[at + dot] = colours[tile.stateAt(byte, dot)];
      }
    });
    tile.painted = true;
  }

  /** @type {(tile: Tile, corner: number, onBlank: boolean) => void} two dots at a time */
  #paint(tile, corner, onBlank) {
    const [twos, pairs, stride] = [this.#twos, this.#pairs, this.#image.width / 2];
    const { shades, drawn } = tile;
    if (onBlank) drawn.fill(0);
    for (let byte = 0; byte < TILE_BYTES; byte++) {
      const eight = shades[byte];
      if (eight === drawn[byte]) continue;
      const at = corner + (byte >> 3) * stride + 4 * (byte & 7);
      twos[at] = pairs[eight & 255];
      twos[at + 1] = pairs[(eight >> 8) & 255];
      twos[at + 2] = pairs[(eight >> 16) & 255];
      twos[at + 3] = pairs[eight >>> 24];
    }
    drawn.set(shades);
    tile.painted = true;
  }
}
