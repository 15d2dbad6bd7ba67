/** @import {Frame, Window} from "./frame.js" */
/** @import {Cell} from "./geometry.js" */
import { forEachTile, TILE_BYTES } from "./frame.js";

// A dot's shade: 0 is dead, 1 to OLDEST is how many frames it has been alive, and the rest fade.
export const OLDEST = 7;
export const SHADES = 16;

/** Indexed by 2·shade + alive. */
const nextShades = (/** @type {boolean} */ trails) =>
  Uint8Array.from({ length: 2 * SHADES }, (_, index) => {
    const shade = index >> 1;
    if (index & 1) return shade > OLDEST ? 1 : Math.min(shade + 1, OLDEST);
    return trails && shade ? (Math.max(shade, OLDEST) + 1) % SHADES : 0;
  });
const AGEING = nextShades(false);
const FADING = nextShades(true);
// Within one generation only edits happen: nothing ages, and erased cells leave no trail.
const EDITING = AGEING.map((_, index) => {
  const [shade, isAlive] = [index >> 1, index & 1];
  const wasAlive = shade > 0 && shade <= OLDEST;
  return Boolean(isAlive) === wasAlive ? shade : isAlive;
});

export class Tile {
  bits = new Uint8Array(TILE_BYTES);
  shades = new Uint8Array(8 * TILE_BYTES);
  /** Whether each group of eight dots has any shade. Most do not, and are skipped. */
  lit = new Uint8Array(TILE_BYTES);
  /** How many more generations its shades can go on changing by themselves. */
  restless = 0;
  painted = false;
  /** `lit` as it was when last painted. */
  drawn = new Uint8Array(TILE_BYTES);

  /** @param {Uint8Array} next */
  reshade(next) {
    const { bits, shades, lit } = this;
    for (let byte = 0; byte < TILE_BYTES; byte++) {
      if (!(bits[byte] | lit[byte])) continue;
      let any = 0;
      for (let dot = 8 * byte, rest = bits[byte]; dot < 8 * byte + 8; dot++, rest >>= 1) {
        shades[dot] = next[2 * shades[dot] + (rest & 1)];
        any |= shades[dot];
      }
      lit[byte] = any;
    }
    this.painted = false;
  }

  /**
   * Ages the dots that were also alive `ago` frames back, and in every frame since.
   * @type {(past: Uint8Array, ago: number, shade: number) => void}
   */
  seed(past, ago, shade) {
    for (let byte = 0; byte < TILE_BYTES; byte++) {
      for (let rest = past[byte] & this.bits[byte], dot = 8 * byte; rest; rest >>= 1, dot++) {
        if (rest & 1 && this.shades[dot] === ago) this.shades[dot] = shade;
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
  #generation = 0n;

  /** @param {Frame} frame */
  apply(frame) {
    this.#moveTo(frame.window, frame.fresh);
    const advanced = frame.generation !== this.#generation;
    const next = advanced ? (this.trails ? FADING : AGEING) : EDITING;
    const changed = new Set();
    this.#generation = frame.generation;
    forEachTile(frame.records, (index, ago, bits) => {
      if (ago) {
        this.tiles[index]?.seed(bits, ago, ago === frame.seeds ? OLDEST : ago + 1);
        return;
      }
      const tile = this.tiles[index] ?? new Tile();
      this.tiles[index] = tile;
      tile.bits.set(bits);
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
  isAlive({ x, y }) {
    const { zoom, columns, rows } = this.window;
    const left = Number((x >> BigInt(zoom)) - 64n * this.window.x);
    const top = Number((y >> BigInt(zoom)) - 64n * this.window.y);
    if (left < 0 || top < 0 || left >= 64 * columns || top >= 64 * rows) return false;
    const bits = this.tiles[(top >> 6) * columns + (left >> 6)]?.bits;
    return Boolean(bits && (bits[8 * (top & 63) + ((left & 63) >> 3)] >> (left & 7)) & 1);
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
