/** @import {Frame, Window} from "./frame.js" */
/** @import {Cell} from "./geometry.js" */
import { FIRST_LAYER, forEachTile, TILE_BYTES } from "./frame.js";

// A dot's shade: 0 is dead, 1 to OLDEST is how many frames it has been alive, and the rest fade.
export const OLDEST = 7;
export const SHADES = 16;

/**
 * Tabulates a change of shade for two dots at once. The index is their shades, then their bits.
 * @param {(shade: number, isAlive: number) => number} next
 */
const forPairs = (next) =>
  Uint8Array.from({ length: 4 * SHADES * SHADES }, (_, index) => {
    const [left, right] = [(index >> 2) & 15, index >> 6];
    return next(left, index & 1) | (next(right, (index >> 1) & 1) << 4);
  });
const older = (/** @type {number} */ shade) => (shade > OLDEST ? 1 : Math.min(shade + 1, OLDEST));
const fainter = (/** @type {number} */ shade) => shade && (Math.max(shade, OLDEST) + 1) % SHADES;
const AGEING = forPairs((shade, isAlive) => (isAlive ? older(shade) : 0));
const FADING = forPairs((shade, isAlive) => (isAlive ? older(shade) : fainter(shade)));
// Within one generation only edits happen: nothing ages, and erased cells leave no trail.
const EDITING = forPairs((shade, isAlive) => {
  const wasAlive = shade > 0 && shade <= OLDEST;
  return Boolean(isAlive) === wasAlive ? shade : isAlive;
});

export class Tile {
  bits = new Uint8Array(TILE_BYTES);
  /** For each byte of `bits`, its eight dots' shades, four bits each. */
  shades = new Int32Array(TILE_BYTES);
  /** How many more generations its shades can go on changing by themselves. */
  restless = 0;
  painted = false;
  /** `shades` as they were when last painted. */
  drawn = new Int32Array(TILE_BYTES);
  /** @type {Uint8Array[]} like `bits`, for each bit of the state less one */
  layers = [];

  /** @type {(byte: number, bit: number) => number} */
  stateAt(byte, bit) {
    const { bits, layers } = this;
    let more = 0;
    for (let layer = 0; layer < layers.length; layer++) {
      more |= (((layers[layer]?.[byte] ?? 0) >> bit) & 1) << layer;
    }
    return more ? more + 1 : (bits[byte] >> bit) & 1;
  }

  /** @param {Uint8Array} next */
  reshade(next) {
    const { bits, shades } = this;
    for (let byte = 0; byte < TILE_BYTES; byte++) {
      const alive = bits[byte];
      const was = shades[byte];
      if (!(alive | was)) continue;
      shades[byte] =
        next[((was & 255) << 2) | (alive & 3)] |
        (next[(((was >> 8) & 255) << 2) | ((alive >> 2) & 3)] << 8) |
        (next[(((was >> 16) & 255) << 2) | ((alive >> 4) & 3)] << 16) |
        (next[((was >>> 24) << 2) | (alive >> 6)] << 24);
    }
    this.painted = false;
  }

  /**
   * Ages the dots that were also alive `ago` frames back, and in every frame since.
   * @type {(past: Uint8Array, ago: number, shade: number) => void}
   */
  seed(past, ago, shade) {
    const { bits, shades } = this;
    for (let byte = 0; byte < TILE_BYTES; byte++) {
      for (let rest = past[byte] & bits[byte], at = 0; rest; rest >>= 1, at += 4) {
        if (rest & 1 && ((shades[byte] >> at) & 15) === ago) shades[byte] ^= (ago ^ shade) << at;
      }
    }
  }
}

/** The page's copy of the part of the board that it is looking at. */
export class Board {
  /** @type {Window} */
  window = { zoom: 0, x: 0n, y: 0n, columns: 0, rows: 0 };
  /** @type {(Tile | undefined)[]} */
  tiles = [];
  trails = false;
  /** Cells of many states are coloured by those, so they need no shades. */
  hasStates = false;
  generation = 0n;

  /** @param {Frame} frame */
  apply(frame) {
    this.#moveTo(frame.window, frame.fresh);
    const advanced = frame.generation !== this.generation;
    const next = advanced ? (this.trails ? FADING : AGEING) : EDITING;
    const changed = new Set();
    this.generation = frame.generation;
    forEachTile(frame.records, (index, ago, bits) => {
      if (ago && ago < FIRST_LAYER) {
        this.tiles[index]?.seed(bits, ago, ago === frame.seeds ? OLDEST : ago + 1);
        return;
      }
      const tile = this.tiles[index] ?? new Tile();
      this.tiles[index] = tile;
      if (ago) {
        tile.layers[ago - FIRST_LAYER] = bits.slice();
        tile.painted = false;
        return;
      }
      tile.bits.set(bits);
      tile.painted = false;
      if (this.hasStates) return;
      tile.reshade(next);
      tile.restless = SHADES - OLDEST;
      changed.add(tile);
    });
    for (const tile of advanced ? this.tiles : []) {
      if (!tile?.restless || changed.has(tile)) continue;
      tile.restless--;
      tile.reshade(next);
    }
  }

  /** @param {Cell} cell */
  stateAt({ x, y }) {
    const { zoom, columns, rows } = this.window;
    const left = Number((x >> BigInt(zoom)) - 64n * this.window.x);
    const top = Number((y >> BigInt(zoom)) - 64n * this.window.y);
    if (left < 0 || top < 0 || left >= 64 * columns || top >= 64 * rows) return 0;
    const tile = this.tiles[(top >> 6) * columns + (left >> 6)];
    return tile?.stateAt(8 * (top & 63) + ((left & 63) >> 3), left & 7) ?? 0;
  }

  /** @type {(window: Window, fresh: boolean) => void} */
  #moveTo(window, fresh) {
    const old = this.window;
    const [dx, dy] = [Number(window.x - old.x), Number(window.y - old.y)];
    if (!fresh && !dx && !dy && window.columns === old.columns && window.rows === old.rows) return;
    const kept = fresh ? [] : this.tiles;
    this.tiles = Array.from({ length: window.columns * window.rows }, (_, index) => {
      const column = (index % window.columns) + dx;
      const row = Math.floor(index / window.columns) + dy;
      return column >= 0 && column < old.columns ? kept[row * old.columns + column] : undefined;
    });
    this.window = window;
  }
}
