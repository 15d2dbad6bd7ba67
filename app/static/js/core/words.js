/**
 * The page's words in the visitor's language. A message is a whole sentence or label in English,
 * with `{named}` placeholders. Babel finds messages by reading calls to `t`, `tc` and `tn`, and the
 * server writes their translations into those calls as it serves a script. So give them plain
 * strings, and do not put one call inside another.
 */

import { direction, language, region } from "./locale.js";

/** @typedef {Record<string, string | number | bigint>} Values numbers get the language's digits */

export const PLACEHOLDER = /\{(\w+)\}/g;

const RIGHT_TO_LEFT = /^\P{L}*[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/u;
const plurals = new Intl.PluralRules(language);
const numbers = new Intl.NumberFormat(region);

/** @type {(message: string, values?: Values) => string} */
export const t = (message, values = {}) =>
  message.replace(PLACEHOLDER, (placeholder, name) => {
    const value = values[name];
    if (value === undefined) return placeholder;
    return typeof value === "string" ? setApart(value) : numbers.format(value);
  });

/**
 * For English that is ambiguous by itself. The context is for the translator.
 * @type {(context: string, message: string, values?: Values) => string}
 */
export const tc = (_context, message, values) => t(message, values);

/**
 * For a message whose form depends on `{count}`. A translation has its forms in place of `one`.
 * @type {(one: string | Record<string, string>, other: string, count: number | bigint, values?: Values) => string}
 */
export const tn = (one, other, count, values) => {
  if (typeof one !== "string")
    return t(one[plurals.select(Number(count))] ?? other, { count, ...values });
  return t(Number(count) === 1 ? one : other, { count, ...values });
};

/** A name or a rule then keeps its own order in a sentence that runs the other way. */
const setApart = (/** @type {string} */ text) =>
  direction === "rtl" ? `\u2068${text}\u2069` : text;

/** @type {(text: string) => CanvasDirection} A line runs the way that its first letter does. */
export const directionOf = (text) => (RIGHT_TO_LEFT.test(text) ? "rtl" : "ltr");

export const listed = (/** @type {string[]} */ items) =>
  new Intl.ListFormat(language, { style: "narrow" }).format(items.map(setApart));

/** @type {(...facts: unknown[]) => string} in a row, leaving out those that are missing */
export const dotted = (...facts) => facts.filter(Boolean).map(String).map(setApart).join(" · ");

/** @type {(...sentences: unknown[]) => string} leaving out those that are missing */
export const joined = (...sentences) =>
  sentences
    .filter(Boolean)
    .join(" ")
    .replace(/(?<=[。！？]) /g, "");

/** @type {(number: number, title: string) => string} */
export const numbered = (number, title) =>
  tc("item of a list", "{number}. {title}", { number, title });

export const capitalised = (/** @type {string} */ text) =>
  text.charAt(0).toUpperCase() + text.slice(1);

const FULL_STOP = tc("the mark that ends a sentence", ".");

/** The server's messages are fragments, with no capital and no full stop. */
export const sentence = (/** @type {string} */ text) =>
  capitalised(text) + (/(^|[\p{STerm}…]\p{Cf}*)$/u.test(text) ? "" : FULL_STOP);
