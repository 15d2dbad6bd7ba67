/** Writes a GIF that loops, a frame at a time. Each frame holds only the box that has changed. */

import { contextOf } from "../../render/canvas.js";

const MOST_COLOURS = 256;
const [CLEAR, END, MOST_CODES] = [256, 257, 4096];

const ascii = (/** @type {string} */ text) => new TextEncoder().encode(text);
const words = (/** @type {number[]} */ ...numbers) => numbers.flatMap((n) => [n & 255, n >> 8]);

export class Gif {
  /** @type {Uint8Array<ArrayBuffer>[]} */
  #parts = [];
  /** @type {Uint32Array | null} */
  #last = null;
  /** The code for each code followed by a colour. */
  #codes = new Uint16Array(MOST_CODES * MOST_COLOURS);

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.context = contextOf(canvas);
    this.#put(...ascii("GIF89a"), ...words(canvas.width, canvas.height), 0x70, 0, 0);
    this.#put(0x21, 0xff, 11, ...ascii("NETSCAPE2.0"), 3, 1, 0, 0, 0); // loop without end
  }

  /** @param {number} milliseconds for which what is now on the canvas is shown */
  add(milliseconds) {
    const { width, height } = this.context.canvas;
    const pixels = new Uint32Array(this.context.getImageData(0, 0, width, height).data.buffer);
    const box = this.#last ? changedBox(pixels, this.#last, width) : [0, 0, width, height];
    const [left, top, across, down] = box;
    const part = new Uint32Array(across * down);
    for (let y = 0, at = top * width + left; y < down; y++, at += width)
      part.set(pixels.subarray(at, at + across), y * across);
    const { palette, indices } = indexed(part);
    this.#last = pixels;
    this.#put(0x21, 0xf9, 4, 1 << 2, ...words(Math.round(milliseconds / 10)), 0, 0); // it stays
    this.#put(0x2c, ...words(...box), 0x87, ...palette, 8); // with a palette of its own
    const packed = this.#compress(indices);
    const blocks = new Uint8Array(packed.length + Math.ceil(packed.length / 255) + 1);
    for (let at = 0, to = 0; at < packed.length; at += 255, to += 256) {
      blocks[to] = Math.min(packed.length - at, 255);
      blocks.set(packed.subarray(at, at + 255), to + 1);
    }
    this.#parts.push(blocks);
  }

  finish() {
    return new Blob([...this.#parts, ascii(";")], { type: "image/gif" });
  }

  close() {}

  /** @param {number[]} bytes */
  #put(...bytes) {
    this.#parts.push(Uint8Array.from(bytes));
  }

  /** LZW, with codes that widen from 9 bits to 12. */
  #compress(/** @type {Uint8Array} */ indices) {
    const [codes, bytes] = [this.#codes, new Uint8Array(2 * indices.length + 8)];
    /** @type {number[]} where each code after END is in `codes` */
    const made = [];
    let [length, pending, bits, width] = [0, 0, 0, 9];
    const write = (/** @type {number} */ code) => {
      pending |= code << bits;
      for (bits += width; bits >= 8; bits -= 8, pending >>= 8) bytes[length++] = pending;
      if (END + 1 + made.length === 1 << width && width < 12) width++;
    };
    const forget = () => {
      for (const key of made.splice(0)) codes[key] = 0;
      width = 9;
    };
    write(CLEAR);
    let code = indices[0];
    for (let at = 1; at < indices.length; at++) {
      const key = code * MOST_COLOURS + indices[at];
      if (codes[key]) {
        code = codes[key];
        continue;
      }
      const isFull = END + made.length === MOST_CODES - 1;
      if (!isFull) codes[key] = END + 1 + made.length;
      write(code);
      if (isFull) {
        write(CLEAR);
        forget();
      } else made.push(key);
      code = indices[at];
    }
    write(code);
    write(END);
    forget();
    if (bits) bytes[length++] = pending;
    return bytes.subarray(0, length);
  }
}

/** @type {(pixels: Uint32Array, last: Uint32Array, width: number) => number[]} */
function changedBox(pixels, last, width) {
  let [left, top, right, bottom] = [width, -1, 0, 0];
  for (let y = 0, at = 0; at < pixels.length; y++) {
    for (let x = 0; x < width; x++, at++) {
      if (pixels[at] === last[at]) continue;
      if (top < 0) top = y;
      left = Math.min(left, x);
      right = Math.max(right, x);
      bottom = y;
    }
  }
  return top < 0 ? [0, 0, 1, 1] : [left, top, right - left + 1, bottom - top + 1];
}

/** The commonest colours are exact. The rest, as at the edges of letters, get the nearest of them. */
function indexed(/** @type {Uint32Array} */ pixels) {
  /** @type {Map<number, number>} */
  const counts = new Map();
  forEachRun(pixels, (colour, from, to) =>
    counts.set(colour, (counts.get(colour) ?? 0) + to - from),
  );
  const colours = [...counts].sort((a, b) => b[1] - a[1]).map(([colour]) => colour);
  const channels = colours.map((colour) => [0, 8, 16].map((shift) => (colour >> shift) & 255));
  const kept = channels.slice(0, MOST_COLOURS);
  const nearest = (/** @type {number[]} */ [r, g, b]) => {
    const distances = kept.map(([R, G, B]) => (R - r) ** 2 + (G - g) ** 2 + (B - b) ** 2);
    return distances.indexOf(Math.min(...distances));
  };
  const places = new Map(
    colours.map((colour, at) => [colour, at < MOST_COLOURS ? at : nearest(channels[at])]),
  );
  const [palette, indices] = [new Uint8Array(3 * MOST_COLOURS), new Uint8Array(pixels.length)];
  palette.set(kept.flat());
  forEachRun(pixels, (colour, from, to) => indices.fill(places.get(colour) ?? 0, from, to));
  return { palette, indices };
}

/** @type {(pixels: Uint32Array, visit: (colour: number, from: number, to: number) => unknown) => void} */
function forEachRun(pixels, visit) {
  for (let from = 0, to = 1; from < pixels.length; from = to++) {
    while (to < pixels.length && pixels[to] === pixels[from]) to++;
    visit(pixels[from], from, to);
  }
}
