/** @import {Rect} from "./geometry.js" */
import { max, min } from "./geometry.js";

/**
 * Where something lies that has been flipped left to right and then given clockwise quarter turns.
 * @typedef {Rect & {turns: number, flip: boolean}} Placement
 */

/**
 * Gives the place that a held thing should jump to from here, if there is one.
 * @typedef {(placement: Placement) => Placement | undefined} Magnet
 */

/** @type {(rect: Rect) => Placement} */
export const unturned = (rect) => ({ ...rect, turns: 0, flip: false });

/**
 * Flipped and turned further, about its middle.
 * @type {(placement: Placement, turns: number, flip: boolean) => Placement}
 */
export function turned(placement, turns, flip) {
  const { x, y, width, height } = placement;
  const lean = (width - height) / 2n;
  return {
    ...(turns % 2 ? { x: x + lean, y: y - lean, width: height, height: width } : placement),
    // Flipping what is already turned is the same as flipping first and turning the other way.
    turns: ((flip ? 4 - placement.turns : placement.turns) + turns) % 4,
    flip: placement.flip !== flip,
  };
}

/** @type {(placement: Placement, dx: bigint, dy: bigint) => Placement} */
export const shifted = (placement, dx, dy) => ({
  ...placement,
  x: placement.x + dx,
  y: placement.y + dy,
});

/** @type {(placement: Placement, world: Rect) => Placement} */
export const keptWithin = (placement, world) => ({
  ...placement,
  x: max(world.x, min(placement.x, world.x + world.width - placement.width)),
  y: max(world.y, min(placement.y, world.y + world.height - placement.height)),
});

/**
 * Where a part of the thing lies, given in its own cells from its own top left.
 * @type {(part: Rect, placement: Placement) => Rect}
 */
export function placed(part, { x, y, width, height, turns, flip }) {
  let [across, down] = turns % 2 ? [height, width] : [width, height];
  let rect = flip ? { ...part, x: across - part.x - part.width } : part;
  for (let turn = 0; turn < turns; turn++) {
    rect = { x: down - rect.y - rect.height, y: rect.x, width: rect.height, height: rect.width };
    [across, down] = [down, across];
  }
  return { ...rect, x: x + rect.x, y: y + rect.y };
}

/** The fields of a `paste` or a `move`. */
export const fieldsOf = (/** @type {Placement} */ { x, y, turns, flip }) => ({
  x: `${x}`,
  y: `${y}`,
  turns,
  flip,
});
