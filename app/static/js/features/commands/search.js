/** Which commands a person means by what they have typed. */
/** @import {Command} from "./table.js" */

import { parseGeneration, plain } from "../../core/numbers.js";
import { begins, contains, matcherFor, resembles } from "../../core/search.js";
import { t } from "../../core/words.js";

/** @typedef {{id: string, name: string, query?: string}} Find `query` is for the command to use */

// Chinese has no spaces, within a command's name or after it.
const RULE = /^(.*[\s\p{sc=Han}])?([bs]?\d[\w-]*\/[\w/:,-]*)$/iu;
// It says "generation 100" as 第100代.
const GENERATION = /^(\P{N}*?[\s\p{sc=Han}])??第?\s*([-+]?\s*\p{N}.*?)\s*代?$/u;

/** @type {typeof resembles} the likelier kind of slip */
const isAsLong = (word, typed) => word.length === typed.length && resembles(word, typed);

/** @type {(table: Record<string, Command>, query: string) => Find[]} the likeliest first */
export function findCommands(table, query) {
  if (!/[\p{L}\p{N}]/u.test(query)) return [];
  /** What has been typed for a command to use, after any words that name it. */
  function valueFor(/** @type {string} */ id, /** @type {RegExp} */ form) {
    const [, naming = "", value = ""] = form.exec(plain(query)) ?? [];
    return matcherFor(
      naming,
      /\p{sc=Han}/u.test(naming) ? contains : begins,
    )(`${table[id].name} ${table[id].words}`)
      ? value
      : "";
  }
  const [rule, generation] = [valueFor("world", RULE), valueFor("goto", GENERATION)];
  if (rule) return [{ id: "world", name: t("Change the rule to {rule}", { rule }), query: rule }];
  if (parseGeneration(generation, 0n) !== null)
    return [
      { id: "goto", name: t("Go to generation {generation}", { generation }), query: generation },
    ];
  const known = Object.entries(table).flatMap(([id, { name, words = "", isUnlisted }]) =>
    isUnlisted ? [] : { id, name, words },
  );
  const found = [begins, contains].flatMap((likeness) => listedBy(known, query, likeness));
  const mended = () =>
    [isAsLong, resembles].flatMap((likeness) => listedBy(known, query, likeness));
  return [...new Set(found.length ? found : mended())];
}

/** @type {(known: (Find & {words: string})[], query: string, likeness: typeof begins) => Find[]} by name, then by other words */
function listedBy(known, query, likeness) {
  const matches = matcherFor(query, likeness);
  return [
    ...known.filter(({ name }) => matches(name)),
    ...known.filter(({ name, words }) => matches(`${name} ${words}`)),
  ];
}
