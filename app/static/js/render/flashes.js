/** Blends each frame into those before it, for as long as a large area strobes. */
/** @import {Window} from "../core/frame.js" */
/** @import {Stage} from "./stage.js" */
import { LINEAR, Strobes } from "./strobes.js";

// Milliseconds. With this lag, three flashes a second from black to white swing by under a tenth.
const LAG = 900;
const CALM_AFTER = 1000;
const LEVELS = 4096;
const ENCODED = Uint8Array.from({ length: LEVELS + 1 }, (_, level) => {
  const light = level / LEVELS;
  return Math.round(
    255 * (light <= 0.0031308 ? 12.92 * light : 1.055 * light ** (1 / 2.4) - 0.055),
  );
});

export class FlashGuard {
  #strobes = new Strobes();
  #lastSeen = -Infinity;
  #lastBlended = 0;
  /** @type {Map<string, Float32Array>} each tile's red, green and blue, in linear light */
  #glows = new Map();
  #blended = new ImageData(1, 1);

  /** @type {(stage: Stage, image: ImageData, now: number) => ImageData | void} */
  blend({ board, camera }, image, now) {
    if (this.#strobes.areIn(image, board.window, camera, now)) this.#lastSeen = now;
    if (now - this.#lastSeen > CALM_AFTER) return this.#glows.clear();
    if (this.#blended.width !== image.width || this.#blended.height !== image.height)
      this.#blended = new ImageData(image.width, image.height);
    // A late frame gets no more weight than a prompt one could have, or it would be a flash itself.
    this.#mix(image, board.window, 1 - Math.exp(-Math.min(now - this.#lastBlended, 100) / LAG));
    this.#lastBlended = now;
    return this.#blended;
  }

  /** @type {(image: ImageData, window: Window, weight: number) => void} */
  #mix({ data, width }, { zoom, x, y, columns, rows }, weight) {
    const [before, shown] = [this.#glows, this.#blended.data];
    this.#glows = new Map();
    for (let tile = 0; tile < columns * rows; tile++) {
      const [column, row] = [tile % columns, Math.floor(tile / columns)];
      const key = `${zoom} ${x + BigInt(column)} ${y + BigInt(row)}`;
      const glow = before.get(key) ?? new Float32Array(3 * 64 * 64);
      const share = before.has(key) ? weight : 1;
      this.#glows.set(key, glow);
      for (let line = 0, own = 0; line < 64; line++) {
        const start = 4 * ((64 * row + line) * width + 64 * column);
        for (let at = start; at < start + 4 * 64; at++) {
          for (const end = at + 3; at < end; at++, own++) {
            glow[own] += share * (LINEAR[data[at]] - glow[own]);
            shown[at] = ENCODED[(glow[own] * LEVELS + 0.5) | 0];
          }
          shown[at] = 255;
        }
      }
    }
  }
}
