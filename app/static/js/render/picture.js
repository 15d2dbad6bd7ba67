/** @import {Board, Tile} from "../core/board.js" */
/** @import {Window} from "../core/frame.js" */
/** @import {Rect} from "../core/geometry.js" */
/** @import {Camera} from "../core/camera.js" */
import { cellsOf, TILE_BYTES } from "../core/frame.js";
import { covers, overlap } from "../core/geometry.js";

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
  #context = /** @type {CanvasRenderingContext2D} */ (
    this.#canvas.getContext("2d", { alpha: false })
  );
  #image = new ImageData(1, 1);
  #pixels = new Uint32Array(1);
  /** @type {Window | null} */
  #window = null;
  /** @type {Uint32Array | null} */
  #shades = null;

  /** @type {(board: Board, shades: Uint32Array) => void} */
  update({ window, tiles, hasStates }, shades) {
    if (!window.columns) return;
    const everything = window !== this.#window || shades !== this.#shades;
    [this.#window, this.#shades] = [window, shades];
    if (everything) {
      this.#makeRoom(64 * window.columns, 64 * window.rows);
      this.#pixels.fill(shades[0]);
    }
    let changed = everything;
    tiles.forEach((tile, index) => {
      if (!tile || (tile.painted && !everything)) return;
      const [column, row] = [index % window.columns, Math.floor(index / window.columns)];
      const corner = 64 * (row * this.#image.width + column);
      if (hasStates) this.#paintStates(tile, corner, shades);
      else this.#paint(tile, corner, shades, everything);
      changed = true;
    });
    if (changed) this.#context.putImageData(this.#image, 0, 0);
  }

  /** @type {(context: CanvasRenderingContext2D, camera: Camera, dx?: number, dy?: number) => void} */
  draw(context, camera, dx = 0, dy = 0) {
    if (!this.#window) return;
    const [left, top, width, height] = camera.boxOf(cellsOf(this.#window));
    const [across, down] = [64 * this.#window.columns, 64 * this.#window.rows];
    context.drawImage(this.#canvas, 0, 0, across, down, left + dx, top + dy, width, height);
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
    image.getContext("2d")?.drawImage(this.#canvas, Math.round(left), Math.round(top));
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

  /** @type {(tile: Tile, corner: number, colours: Uint32Array, onBlank: boolean) => void} */
  #paint(tile, corner, colours, onBlank) {
    const [pixels, stride] = [this.#pixels, this.#image.width];
    const { shades, drawn } = tile;
    if (onBlank) drawn.fill(0);
    for (let byte = 0; byte < TILE_BYTES; byte++) {
      const eight = shades[byte];
      if (eight === drawn[byte]) continue;
      const at = corner + (byte >> 3) * stride + 8 * (byte & 7);
      // Written out, since a loop takes half as long again, and a large soup's time goes here.
      pixels[at] = colours[eight & 15];
      pixels[at + 1] = colours[(eight >> 4) & 15];
      pixels[at + 2] = colours[(eight >> 8) & 15];
      pixels[at + 3] = colours[(eight >> 12) & 15];
      pixels[at + 4] = colours[(eight >> 16) & 15];
      pixels[at + 5] = colours[(eight >> 20) & 15];
      pixels[at + 6] = colours[(eight >> 24) & 15];
      pixels[at + 7] = colours[(eight >> 28) & 15];
    }
    drawn.set(shades);
    tile.painted = true;
  }
}
