/** What would come of placing the piece, in a sentence. */
/** @import {Census} from "./census.js" */

import { windOf } from "../../core/winds.js";
import { listed, t, tn } from "../../core/words.js";
import { inWords } from "./census.js";

/**
 * @typedef {object} Verdict
 * @property {string} kind
 * @property {number} generations
 * @property {{x: number | bigint, y: number | bigint, heading: number[]}[]} gliders
 * @property {Census | null} census
 */

/** @type {Record<string, (verdict: Verdict) => string>} by kind */
const SENTENCES = {
  misses: ({ generations }) =>
    tn(
      "It meets nothing in {count} generation.",
      "It meets nothing in {count} generations.",
      generations,
    ),
  eaten: ({ generations }) =>
    tn(
      "The glider is eaten after {count} generation.",
      "The glider is eaten after {count} generations.",
      generations,
    ),
  reflected: ({ generations, gliders }) =>
    tn(
      "Reflected {directions} after {count} generation, from x {x}, y {y}.",
      "Reflected {directions} after {count} generations, from x {x}, y {y}.",
      generations,
      {
        directions: listed(gliders.map(({ heading }) => windOf(heading))),
        x: gliders[0].x,
        y: gliders[0].y,
      },
    ),
  leaves: ({ census }) =>
    census?.length
      ? t("What is left: {objects}.", { objects: inWords(census) })
      : t("They collide, and nothing is left."),
  unsettled: () => t("They collide, and are not seen to settle."),
  unknown: () => "",
};

export const sentenceFor = (/** @type {Verdict} */ verdict) => SENTENCES[verdict.kind](verdict);
