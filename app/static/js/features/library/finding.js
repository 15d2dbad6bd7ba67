/** Which of the library's patterns someone wants: by words, and by filters. */

import { language } from "../../core/locale.js";
import { folded, resembles, stemsOf } from "../../core/search.js";
import { speedInWords } from "../../core/speeds.js";
import { dotted, t, tc } from "../../core/words.js";
import { FAMILY_WORDS, termsIn } from "./terms.js";

/**
 * @typedef {object} Entry
 * @property {string} id
 * @property {string} name
 * @property {string} family
 * @property {string[]} also its other families
 * @property {number | null} period
 * @property {string} about
 * @property {string[]} aliases
 * @property {string | null} discoverer
 * @property {number | null} year
 * @property {number | null} population
 * @property {{kind?: string, period?: number, speed?: string, apgcode?: string, settles_at?: number, rule?: string}} facts
 */

const SIZES = [5, 10, 15, 25, 50, 100, 250];

export const hasPage = (/** @type {Entry} */ entry) => entry.population !== null;

/**
 * For each filter, the choices that let an entry through.
 * @type {Record<string, (entry: Entry) => (string | number | null | undefined)[]>}
 */
export const FILTERS = {
  family: ({ family, also }) => [family, ...also],
  period: ({ period }) => [period],
  speed: ({ facts }) => [facts.speed],
  size: ({ population }) => SIZES.filter((most) => population && population <= most),
  discoverer: (entry) => (hasPage(entry) && entry.discoverer?.split(" and ")) || [],
  year: ({ year }) => [year],
};

/** @type {(filter: string, entries: Entry[]) => string[]} */
export function choicesFor(filter, entries) {
  const choices = new Set(entries.flatMap(FILTERS[filter]).filter(Boolean));
  return [...choices].map(String).sort(new Intl.Collator(language, { numeric: true }).compare);
}

/** @type {Record<string, string>} */
const GROUPS = {
  "John Conway's group": t("John Conway's group"),
  "The MIT group": t("The MIT group"),
};

export const discovererInWords = (/** @type {string} */ names) =>
  new Intl.ListFormat(language).format(names.split(" and ").map((name) => GROUPS[name] ?? name));

/** @param {Entry} entry */
export function factsOf({ facts, family, discoverer, year }) {
  const { kind, period, speed, settles_at, rule } = facts;
  const when = { generation: settles_at ?? 0 };
  const end =
    kind === "dies"
      ? tc("a generation", "Dies at {generation}", when)
      : tc("a generation", "Settles at {generation}", when);
  const pace =
    speedInWords(speed) ||
    (!settles_at && period && period > 1 && t("Period {period}", { period }));
  const credit = [discoverer && discovererInWords(discoverer), year].filter(Boolean).join(", ");
  return dotted(pace, family === "methuselahs" && end, rule, credit);
}

/** @typedef {{names: string[], joined: string[], words: string}} Text `joined` names have no spaces */

/** @type {WeakMap<Entry, Text>} */
const foldings = new WeakMap();

const joinedUp = (/** @type {string} */ text) => folded(text).replaceAll(" ", "");

/** What an entry is searched by. Folding it anew for each key would take most of the time. */
function textOf(/** @type {Entry} */ entry) {
  const known = foldings.get(entry);
  if (known) return known;
  const { id, name, aliases, family, about, discoverer, year, facts } = entry;
  const kinds = [family, ...entry.also].map((one) => FAMILY_WORDS[one]);
  const rest = [
    id,
    family,
    ...kinds,
    about,
    discoverer,
    year,
    facts.speed,
    speedInWords(facts.speed),
    facts.apgcode,
    facts.rule,
  ];
  const names = [name, ...aliases].map((one) => folded(one).trim());
  const words = ` ${names.join(" ")} ${folded(rest.join(" "))} `;
  const text = { names, joined: names.map((one) => one.replaceAll(" ", "")), words };
  foldings.set(entry, text);
  return text;
}

/** @type {(entry: Entry, term: import("./terms.js").Term) => boolean} */
const fits = (entry, term) =>
  hasPage(entry)
    ? term.fits(entry)
    : [" ", "s "].some((end) => textOf(entry).words.includes(` ${term.words}${end}`));

/** @type {(entries: Entry[], ...tests: ((text: Text, entry: Entry) => boolean)[]) => Entry[]} */
const passingInTurn = (entries, ...tests) => [
  ...new Set(tests.flatMap((test) => entries.filter((entry) => test(textOf(entry), entry)))),
];

/**
 * Whole names come first, then parts of names, and then the rest. If nothing matches, those with
 * names like the query are only `near`.
 * @type {(entries: Entry[], query: string, chosen: Record<string, string>) => {entries: Entry[], areNear: boolean}}
 */
export function find(entries, query, chosen) {
  const filters = Object.entries(chosen).filter(([, choice]) => choice);
  const allowed = entries.filter((entry) =>
    filters.every(([filter, choice]) => FILTERS[filter](entry).map(String).includes(choice)),
  );
  const [typed, allStems] = [joinedUp(query), stemsOf(query).filter(Boolean)];
  if (!typed) return { entries: allowed, areNear: false };

  const { terms, rest } = termsIn(query);
  const [stems, wholes] = [stemsOf(rest), [typed, allStems.join("")]];
  const matches = (/** @type {string} */ text) => stems.every((stem) => text.includes(stem));
  const isExact = (/** @type {Entry} */ entry) => terms.every((term) => fits(entry, term));
  const found = passingInTurn(
    allowed,
    ({ joined }) => joined.some((name) => wholes.includes(name)),
    ({ joined }) => !terms.length && joined.some((name) => name.startsWith(typed)),
    ({ names }, entry) => names.some(matches) && isExact(entry),
    ({ words }, entry) => matches(words) && isExact(entry),
  );
  if (found.length) return { entries: found, areNear: false };

  const isLike = (/** @type {string} */ name) =>
    allStems.every((stem) => name.split(" ").some((word) => resembles(word, stem)));
  const near = passingInTurn(
    allowed,
    ({ joined }) => joined.some((name) => resembles(name, typed)),
    ({ names }) => names.some(isLike),
  );
  return { entries: near, areNear: true };
}
