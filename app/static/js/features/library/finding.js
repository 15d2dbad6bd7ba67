/** Which of the library's patterns someone wants: by words, and by filters. */
import { folded, resembles, stemsOf } from "../../core/search.js";
import { language, t } from "../../core/words.js";

/**
 * @typedef {object} Entry
 * @property {string} id
 * @property {string} name
 * @property {string} family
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
  family: ({ family }) => [family],
  // What settles has only the period of its debris.
  period: ({ facts }) => (facts.settles_at ? [] : [facts.period]),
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

/** @param {Entry} entry */
export function factsOf({ facts, family, discoverer, year }) {
  const { kind, period, speed, settles_at, rule } = facts;
  const when = { generation: settles_at ?? 0 };
  const end =
    kind === "dies" ? t("Dies at {generation}", when) : t("Settles at {generation}", when);
  const pace = speed ?? (!settles_at && period && period > 1 && t("Period {period}", { period }));
  const credit = [discoverer, year].filter(Boolean).join(", ");
  return [pace, family === "methuselahs" && end, rule, credit].filter(Boolean).join(" · ");
}

/** @type {WeakMap<Entry, {names: string[], words: string}>} */
const foldings = new WeakMap();

/** What an entry is searched by. Folding it anew for each key would take most of the time. */
function textOf(/** @type {Entry} */ entry) {
  const known = foldings.get(entry);
  if (known) return known;
  const { id, name, aliases, family, about, discoverer, year, facts } = entry;
  const period = FILTERS.period(entry).map((period) => period && `p${period}`);
  const rest = [
    id,
    family,
    about,
    discoverer,
    year,
    period,
    facts.speed,
    facts.apgcode,
    facts.rule,
  ];
  const names = [name, ...aliases].map((one) => folded(one).trim());
  const text = { names, words: `${names.join(" ")} ${folded(rest.join(" "))}` };
  foldings.set(entry, text);
  return text;
}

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
  const stems = stemsOf(query).filter(Boolean);
  if (!stems.length) return { entries: allowed, areNear: false };

  const wholes = [folded(query).trim(), stems.join(" ")];
  const matches = (/** @type {string} */ text) => stems.every((stem) => text.includes(stem));
  const rankOf = (/** @type {Entry} */ entry) => {
    const { names } = textOf(entry);
    return names.some((name) => wholes.includes(name)) ? 0 : names.some(matches) ? 1 : 2;
  };
  const found = allowed.filter((entry) => matches(textOf(entry).words));
  if (found.length) return { entries: found.sort((a, b) => rankOf(a) - rankOf(b)), areNear: false };

  const isLike = (/** @type {string} */ name) =>
    stems.every((stem) => name.split(" ").some((word) => resembles(word, stem)));
  return { entries: allowed.filter((entry) => textOf(entry).names.some(isLike)), areNear: true };
}
