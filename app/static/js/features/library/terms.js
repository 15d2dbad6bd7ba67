/** The speeds, periods and kinds in a search, which must fit exactly. */
/** @import {Entry} from "./finding.js" */

import { folded } from "../../core/search.js";

/**
 * A file from a folder has no facts, so it fits if it has the term's `words`.
 * @typedef {{fits: (entry: Entry) => boolean, words: string}} Term
 */

const SPEED = /(?<![\w/])(?:\(?(\d+) *, *(\d+)\)? *|(\d+))?c *\/ *(\d+)\b/gi;
const PERIOD = /\b(?:p|period)[ -]*(\d+)\b/gi;
const KIND =
  /\b(still[ -]?li[fv]e|oscillator|spaceship|gun|puffer|rake|methuselah|eater|reflector|conduit)s?\b/gi;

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

/** @type {(query: string) => {terms: Term[], rest: string}} */
export const termsIn = (query) => ({
  terms: [
    ...[...query.matchAll(SPEED)].map(speedTerm),
    ...[...query.matchAll(PERIOD)].map(periodTerm),
    ...[...query.matchAll(KIND)].map(kindTerm),
  ],
  rest: [SPEED, PERIOD, KIND].reduce((text, term) => text.replace(term, " "), query),
});
