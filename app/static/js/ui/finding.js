/** Which commands a person means by what they have typed. */
/** @import {Listing} from "./commands.js" */
import { parseGeneration } from "../core/numbers.js";
import { begins, contains, matcherFor, resembles } from "../core/search.js";
import { COMMANDS } from "./commands.js";

/** @typedef {Listing & {action: string, query?: string}} Find `query` is for the action to use */

const RULE = /^(?:(?:set )?rule )?([bs]?\d[\w-]*\/[\w/:,-]*)$/i;
const GENERATION = /^(?:go ?to )?(?:gen(?:eration)? )?(.+)$/i;

/** @type {Find[]} */
const LISTED = Object.entries(COMMANDS).map(([action, listing]) => ({ action, ...listing }));

/** @type {typeof resembles} the likelier kind of slip */
const isAsLong = (word, typed) => word.length === typed.length && resembles(word, typed);

/** @type {(query: string) => Find[]} the likeliest first */
export function findCommands(query) {
  if (!/[\p{L}\p{N}]/u.test(query)) return [];
  const [, rule] = RULE.exec(query) ?? [];
  if (rule) return [{ action: "world", name: `Change the rule to ${rule}`, query: rule }];
  const [, generation = ""] = GENERATION.exec(query) ?? [];
  if (parseGeneration(generation, 0n) !== null)
    return [{ action: "goto", name: `Go to generation ${generation}`, query: generation }];
  const found = [begins, contains].flatMap((likeness) => listedBy(query, likeness));
  const mended = () => [isAsLong, resembles].flatMap((likeness) => listedBy(query, likeness));
  return [...new Set(found.length ? found : mended())];
}

/** @type {(query: string, likeness: typeof begins) => Find[]} by name, then by other words */
function listedBy(query, likeness) {
  const matches = matcherFor(query, likeness);
  return [
    ...LISTED.filter(({ name }) => matches(name)),
    ...LISTED.filter(({ name, words = "" }) => matches(`${name} ${words}`)),
  ];
}
