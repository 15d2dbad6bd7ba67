/** The directions in which things fly, in words. */

import { tc } from "./words.js";

/** @type {Record<string, string>} */
export const WINDS = {
  N: tc("direction of flight", "north"),
  NE: tc("direction of flight", "north-east"),
  E: tc("direction of flight", "east"),
  SE: tc("direction of flight", "south-east"),
  S: tc("direction of flight", "south"),
  SW: tc("direction of flight", "south-west"),
  W: tc("direction of flight", "west"),
  NW: tc("direction of flight", "north-west"),
};

/** @type {(heading: number[]) => string} of a glider */
export const windOf = ([dx, dy]) => WINDS[(dy < 0 ? "N" : "S") + (dx < 0 ? "W" : "E")];
