/**
 * The page's words in the visitor's language. A message is a whole sentence or label in English,
 * with `{named}` placeholders. Babel finds messages by reading calls to `t`, `tc` and `tn`, so give
 * them plain strings, and do not put one call inside another.
 */
import { catalogue } from "./catalogue.js";

/** @typedef {Record<string, string | number | bigint>} Values numbers get the language's digits */

export const { language } = catalogue;
export const PLACEHOLDER = /\{(\w+)\}/g;

const { direction, messages } = catalogue;
const plurals = new Intl.PluralRules(language);
const numbers = new Intl.NumberFormat(language);

export const listed = (/** @type {string[]} */ items) =>
  new Intl.ListFormat(language, { type: "unit", style: "short" }).format(items);

/** @type {(message: string, values?: Values) => string} */
export const t = (message, values) => filled(messages[message] ?? message, values);

/**
 * For English that means different things in different places.
 * @type {(context: string, message: string, values?: Values) => string}
 */
export const tc = (context, message, values) =>
  filled(messages[`${context}\u0004${message}`] ?? message, values);

/**
 * For a message whose form depends on `{count}`.
 * @type {(one: string, other: string, count: number | bigint, values?: Values) => string}
 */
export const tn = (one, other, count, values) => {
  const english = Number(count) === 1 ? one : other;
  return filled(messages[one]?.[plurals.select(Number(count))] ?? english, { count, ...values });
};

/** @type {(text: string, values?: Values) => string} */
function filled(text, values = {}) {
  return text.replace(PLACEHOLDER, (placeholder, name) => {
    const value = values[name];
    if (value === undefined) return placeholder;
    if (typeof value !== "string") return numbers.format(value);
    // Set apart, a name or a rule keeps its own order in a sentence that runs the other way.
    return direction === "rtl" ? `\u2068${value}\u2069` : value;
  });
}

export const capitalised = (/** @type {string} */ text) =>
  text.charAt(0).toUpperCase() + text.slice(1);

/** The server's messages are fragments, with no capital and no full stop. */
export const sentence = (/** @type {string} */ text) =>
  capitalised(text) + (/(^|[\p{STerm}…]\p{Cf}?)$/u.test(text) ? "" : ".");
