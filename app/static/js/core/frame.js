/** Decodes binary frames. docs/programming/protocol.md has the layout. */
/** @import {Rect} from "./geometry.js" */
import { rectFrom } from "./geometry.js";

/**
 * @typedef {{zoom: number, x: bigint, y: bigint, columns: number, rows: number}} Window
 * @typedef {object} Frame
 * @property {number} revision
 * @property {bigint} generation
 * @property {bigint} population
 * @property {Rect | null} bounds
 * @property {Window} window
 * @property {boolean} fresh
 * @property {number} seeds
 * @property {number} lineage changes when the edits that led to the board do
 * @property {Uint8Array} records
 */

export const TILE_BYTES = 512;
/** From here on, a record's `ago` numbers a bit of the cells' states instead. */
export const FIRST_LAYER = 128;
const text = new TextDecoder();
const lowestBit = (/** @type {number} */ mask) => 31 - Math.clz32(mask & -mask);

/** @type {(window: Window) => Rect} */
export function cellsOf({ zoom, x, y, columns, rows }) {
  const side = 1n << BigInt(zoom + 6);
  return { x: x * side, y: y * side, width: BigInt(columns) * side, height: BigInt(rows) * side };
}

/** @type {(buffer: ArrayBuffer) => Frame} */
export function decodeFrame(buffer) {
  const length = new DataView(buffer).getUint16(0, true);
  const header = JSON.parse(text.decode(new Uint8Array(buffer, 2, length)));
  const [x, y, columns, rows] = header.tiles;
  return {
    revision: header.revision,
    generation: BigInt(header.generation),
    population: BigInt(header.population),
    bounds: header.bounds && rectFrom(header.bounds),
    window: { zoom: header.zoom, x: BigInt(x), y: BigInt(y), columns, rows },
    fresh: header.fresh,
    seeds: header.seeds,
    lineage: header.lineage,
    records: new Uint8Array(buffer, 2 + length),
  };
}

/**
 * Unpacks each tile in turn into one reused buffer of 64 rows of 8 bytes.
 * @param {Uint8Array} records
 * @param {(index: number, ago: number, bits: Uint8Array) => void} visit
 */
export function forEachTile(records, visit) {
  const bits = new Uint8Array(TILE_BYTES);
  for (let start = 0, at = 11; start < records.length; start = at, at += 11) {
    bits.fill(0);
    for (let y = 0; y < 64; y++) {
      if (!((records[start + 3 + (y >> 3)] >> (y & 7)) & 1)) continue;
      for (let mask = records[at++]; mask; mask &= mask - 1) {
        bits[8 * y + lowestBit(mask)] = records[at++];
      }
    }
    visit(records[start] | (records[start + 1] << 8), records[start + 2], bits);
  }
}
