/** @import {Board, Tile} from "../core/board.js" */
/** @import {Window} from "../core/frame.js" */
/** @import {Camera} from "../core/camera.js" */
import { cellsOf, TILE_BYTES } from "../core/frame.js";
import { covers } from "../core/geometry.js";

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
  update({ window, tiles }, shades) {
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
      this.#paint(tile, 64 * (row * this.#image.width + column), shades, everything);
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

  /** @type {(tile: Tile, corner: number, colours: Uint32Array, onBlank: boolean) => void} */
  #paint(tile, corner, colours, onBlank) {
    const [pixels, stride] = [this.#pixels, this.#image.width];
    const { shades, drawn } = tile;
    if (onBlank) drawn.fill(0);
    for (let byte = 0; byte < TILE_BYTES; byte++) {
      const eight = shades[byte];
      if (eight === drawn[byte]) continue;
      const at = corner + (byte >> 3) * stride + 8 * (byte & 7);
      for (let dot = 0; dot < 8; dot++) pixels[at + dot] = colours[(eight >> (4 * dot)) & 15];
    }
    drawn.set(shades);
    tile.painted = true;
  }
}
