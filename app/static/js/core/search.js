/** Matching what people type against names, whatever their case, accents, punctuation or plurals. */

import { plain } from "./numbers.js";

/** @type {Record<string, string>} Letters that people type in another way, which Unicode keeps apart. */
const SPELT_OUT = { ß: "ss", œ: "oe", æ: "ae", ة: "ه", ى: "ي", ـ: "" };

/** @param {string} text */
export const folded = (text) =>
  plain(text)
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\p{M}'’‘ʼ`´]/gu, "")
    .replace(/[ßœæةىـ]/g, (letter) => SPELT_OUT[letter])
    .replace(/[^\p{L}\p{N}]+/gu, " ");

/** @typedef {(word: string, typed: string) => boolean} Likeness */

const ARTICLE = /^ال(?=...)/;
const SHORTEST_TO_MEND = 4;

/** @type {Likeness} */
export const begins = (word, typed) =>
  word.replace(ARTICLE, "").startsWith(typed) || word.startsWith(typed);
/** @type {Likeness} */
export const contains = (word, typed) => word.includes(typed);

/**
 * Allows for one letter that is wrong, missing, extra, or swapped with the next.
 * @type {Likeness}
 */
export function resembles(word, typed) {
  const at = [...typed].findIndex((letter, place) => letter !== word[place]);
  if (at < 0 || typed.length < SHORTEST_TO_MEND) return at < 0;
  const [right, rest, after] = [word.slice(at), typed.slice(at), typed.slice(at + 1)];
  const swapped = after.charAt(0) + rest[0] + after.slice(1);
  return [right[0] + after, right[0] + rest, after, swapped].includes(right);
}

/** @param {string} query whose words lose a plural's s, or an Arabic article */
export const stemsOf = (query) =>
  folded(query)
    .split(" ")
    .map((word) => word.replace(/(?<=..[^s])s$/, "").replace(ARTICLE, ""));

/** @type {(query: string, isLike?: Likeness) => (text: string) => boolean} */
export function matcherFor(query, isLike = contains) {
  const stems = stemsOf(query);
  return (text) => {
    const words = folded(text).split(" ");
    return stems.every((stem) => words.some((word) => isLike(word, stem)));
  };
}
