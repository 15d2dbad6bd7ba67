/** Which of the library's patterns someone wants: by words, and by filters. */
import { matcherFor, resembles } from "../../core/search.js";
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

const namesOf = (/** @type {Entry} */ { name, aliases }) => [name, ...aliases];

/** @param {Entry} entry */
function wordsOf(entry) {
  const { id, family, about, discoverer, year, facts } = entry;
  const period = FILTERS.period(entry).map((period) => period && `p${period}`);
  const { speed, apgcode, rule } = facts;
  return [namesOf(entry), id, family, about, discoverer, year, period, speed, apgcode, rule].join(
    " ",
  );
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
  if (!query.trim()) return { entries: allowed, areNear: false };
  const matches = matcherFor(query);
  /** @type {Entry[][]} */
  const ranks = [[], [], []];
  for (const entry of allowed.filter((entry) => matches(wordsOf(entry)))) {
    const names = namesOf(entry).filter(matches);
    ranks[names.some((name) => matcherFor(name)(query)) ? 0 : names.length ? 1 : 2].push(entry);
  }
  if (ranks.flat().length) return { entries: ranks.flat(), areNear: false };
  const isLike = matcherFor(query, resembles);
  return { entries: allowed.filter((entry) => namesOf(entry).some(isLike)), areNear: true };
}
