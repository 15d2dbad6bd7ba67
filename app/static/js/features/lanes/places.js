/** The places on gliders' lanes where a part works, and which of them a held part goes to. */
/** @import {Cell} from "../../core/geometry.js" */
/** @import {Placement} from "../../core/placement.js" */
/** @import {Stepped} from "../../tools/stepped.js" */

import { imageOf } from "../../tools/ghost.js";
import { extentOf } from "../../tools/stepped.js";

/**
 * `fitted` is the part as it must be to work there: at the right age, and with no glider of its own.
 * @typedef {Placement & {effect: string, fitted: Stepped}} Place
 * @typedef {{start: Cell, end: Cell, places: Place[]}} Lane
 */

// Cells by which another orientation must be nearer, before the part is turned.
const RELUCTANCE = 1.5;

/**
 * @param {any} answer from the server
 * @param {{width: bigint, height: bigint}} size of the piece before it is turned
 * @param {string} colour
 * @returns {Lane[]}
 */
export function lanesFrom({ lanes, phases, pattern }, { width, height }, colour) {
  const source = pattern ? { pattern } : undefined;
  /** @type {Stepped[]} */
  const ages = phases.map((/** @type {Stepped} */ phase, /** @type {number} */ age) => ({
    ...phase,
    age,
    source,
    image: imageOf(phase.preview, colour),
  }));
  const fitted = ages.map((one) => ({ ...one, bare: source && ages[0] }));
  /** @type {(place: any) => Place} */
  const placeFrom = ({ x, y, turns, flip, age, effect }) => ({
    ...{ x: BigInt(x), y: BigInt(y), turns, flip, effect, fitted: fitted[age] },
    ...(turns % 2 ? { width: height, height: width } : { width, height }),
  });
  return lanes.map((/** @type {any} */ { glider, length, places }) => {
    const start = { x: BigInt(glider.x), y: BigInt(glider.y) };
    const [dx, dy] = glider.heading.map((/** @type {number} */ way) => BigInt(way * length));
    return { start, end: { x: start.x + dx, y: start.y + dy }, places: places.map(placeFrom) };
  });
}

/** @type {(one: Placement, other: Placement) => boolean} */
const isAlike = (one, other) => one.turns === other.turns && one.flip === other.flip;

/** @type {(place: Place, placement: Placement) => boolean} */
export const isAt = (place, placement) =>
  place.x === placement.x && place.y === placement.y && isAlike(place, placement);

/** @type {(place: Place, placement: Placement) => number} between the part's middles, in cells */
function distance(place, placement) {
  const [there, here] = [extentOf(place.fitted, place), extentOf(place.fitted, placement)];
  const across = 2n * (there.x - here.x) + there.width - here.width;
  const down = 2n * (there.y - here.y) + there.height - here.height;
  return Math.hypot(Number(across), Number(down)) / 2;
}

/** @type {(places: Place[], placement: Placement, reach: number) => Place | undefined} */
export function nearest(places, placement, reach) {
  const cost = (/** @type {Place} */ place) =>
    distance(place, placement) + (isAlike(place, placement) ? 0 : RELUCTANCE);
  const inReach = places.filter((place) => distance(place, placement) <= reach);
  return inReach.sort((one, other) => cost(one) - cost(other))[0];
}
