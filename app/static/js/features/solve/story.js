/** What the card says of a question and its answer. */
/** @import {Found, Kind, State} from "./answer.js" */

import { joined, t, tn } from "../../core/words.js";

/** @type {Record<Kind, string>} */
export const HEADINGS = {
  parent: t("What came before?"),
  complete: t("Finish it"),
  synthesis: t("Build it from gliders"),
  ship: t("Find a spaceship"),
  word: t("Hide a word in noise"),
};

/** @type {Record<Kind, (found: Found, isSearching: boolean) => string[]>} */
const SENTENCES = {
  parent: ({ population, generations }) => [
    tn("Found a pattern of {count} cell.", "Found a pattern of {count} cells.", population),
    tn(
      "It becomes this one in {count} generation.",
      "It becomes this one in {count} generations.",
      generations,
    ),
  ],
  complete: ({ population, smallest }, isSearching) => [
    tn("Finished with {count} cell.", "Finished with {count} cells.", population),
    isSearching
      ? t("Looking for fewer cells…")
      : smallest
        ? t("That is proved to be the fewest.")
        : t("There may be a way with fewer."),
  ],
  synthesis: ({ gliders = 0, generations }) => [
    tn("Found {count} glider.", "Found {count} gliders.", gliders),
    tn(
      "They build it in {count} generation.",
      "They build it in {count} generations.",
      generations,
    ),
  ],
  ship: ({ population, name }) => [
    name
      ? tn(
          "Found one, with {count} cell: {name}.",
          "Found one, with {count} cells: {name}.",
          population,
          { name },
        )
      : tn("Found one, with {count} cell.", "Found one, with {count} cells.", population),
  ],
  word: ({ generations }) => [
    tn(
      "This noise turns into your word in {count} generation.",
      "This noise turns into your word in {count} generations.",
      generations,
    ),
  ],
};

/** @param {State} state */
export function wordsOf({ question: { kind }, phase, best, otherwise = "" }) {
  if (phase === "painting")
    return t("Only the dotted cells may change. Tap or drag to choose them.");
  if (!best) return phase === "searching" ? t("Searching…") : otherwise;
  return joined(...SENTENCES[kind](best, phase === "searching"));
}
