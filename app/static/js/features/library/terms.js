/** The speeds, periods and kinds in a search, which must fit exactly. */
/** @import {Entry} from "./finding.js" */

import { plain } from "../../core/numbers.js";
import { folded } from "../../core/search.js";
import { tc } from "../../core/words.js";

/**
 * A file from a folder has no facts, so it fits if it has the term's `words`.
 * @typedef {{fits: (entry: Entry) => boolean, words: string}} Term
 */

const SPEED = /(?<![\w/])(?:\(?(\d+) *, *(\d+)\)? *|(\d+))?c *\/ *(\d+)\b/gi;
const PERIOD_WORD = folded(
  tc("typed before a number to search by it, as in: period 30", "period"),
).trim();
const PERIOD = new RegExp(`(?:\\b(?:p|period)|${PERIOD_WORD})[ -]*(\\d+)\\b`, "gi");
const KIND =
  /\b(still[ -]?li[fv]e|oscillator|spaceship|gun|puffer|rake|methuselah|eater|reflector|conduit)s?\b/gi;

/** @type {Record<string, string>} What people call each family, besides its English. */
export const FAMILY_WORDS = {
  "still-lifes": tc("search words: the singular and the plural", "still life, still lifes"),
  oscillators: tc("search words: the singular and the plural", "oscillator, oscillators"),
  spaceships: tc("search words: the singular and the plural", "spaceship, spaceships"),
  guns: tc("search words: the singular and the plural", "gun, guns"),
  puffers: tc("search words: the singular and the plural", "puffer, puffers"),
  rakes: tc("search words: the singular and the plural", "rake, rakes"),
  methuselahs: tc("search words: the singular and the plural", "methuselah, methuselahs"),
  eaters: tc("search words: the singular and the plural", "eater, eaters"),
  reflectors: tc("search words: the singular and the plural", "reflector, reflectors"),
  conduits: tc("search words: the singular and the plural", "conduit, conduits"),
};

/** @type {(a: number, b: number) => number} */
const divisorOf = (a, b) => (b ? divisorOf(b, a % b) : a);

/** @type {(speed: string) => string} such that 2c/4 is c/2, and (1,2)c/6 is (2,1)c/6 */
function lowestTerms(speed) {
  const [[, x, y, cells = "1", generations]] = speed.matchAll(SPEED);
  const [slow, fast] = [Number(y ?? 0), Number(x ?? cells)].sort((a, b) => a - b);
  const numbers = [fast, slow < fast ? slow : 0, Number(generations)];
  const divisor = numbers.reduce(divisorOf);
  return `${numbers.map((number) => number / divisor)}`;
}

/** @type {(match: RegExpExecArray) => Term} */
function speedTerm([typed]) {
  const wanted = lowestTerms(typed);
  return {
    fits: ({ facts: { speed } }) => Boolean(speed?.includes("/") && lowestTerms(speed) === wanted),
    words: folded(typed).trim(),
  };
}

/** @type {(match: RegExpExecArray) => Term} */
const periodTerm = ([, number]) => ({
  fits: ({ period }) => period === Number(number),
  words: `p${number}`,
});

/** @type {(match: RegExpExecArray) => Term} */
function kindTerm([, typed]) {
  const words = /^still/i.test(typed) ? "still life" : typed.toLowerCase();
  const wanted = `${words.replace(" ", "-")}s`;
  return { fits: ({ family, also }) => family === wanted || also.includes(wanted), words };
}

/** @type {(typed: string) => {terms: Term[], rest: string}} */
export function termsIn(typed) {
  // Folded a word at a time, since a speed needs its punctuation.
  const query = plain(typed).replace(/[\p{L}\p{M}]+/gu, folded);
  return {
    terms: [
      ...[...query.matchAll(SPEED)].map(speedTerm),
      ...[...query.matchAll(PERIOD)].map(periodTerm),
      ...[...query.matchAll(KIND)].map(kindTerm),
    ],
    rest: [SPEED, PERIOD, KIND].reduce((text, term) => text.replace(term, " "), query),
  };
}
