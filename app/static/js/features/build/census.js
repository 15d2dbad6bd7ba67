import { describe } from "../../core/apgcodes.js";
import { listed, t, tn } from "../../core/words.js";

/** @typedef {{apgcode: string, name: string | null, count: number}[]} Census */

const MOST_NAMED = 3;

/** @param {Census} census commonest first */
export function inWords(census) {
  const named = census.slice(0, census.length > MOST_NAMED + 1 ? MOST_NAMED : undefined);
  const more = census.slice(named.length).reduce((sum, { count }) => sum + count, 0);
  const words = named.map(({ apgcode, name, count }) => {
    const called = name ?? describe(apgcode);
    return count > 1 ? t("{count} × {name}", { count, name: called }) : called;
  });
  // Translators: objects, at the end of a list.
  return listed(more ? [...words, tn("{count} other", "{count} others", more)] : words);
}
