/** What the pages of a class have in common. */

import { describeTime } from "../../core/numbers.js";
import { t, tc } from "../../core/words.js";
import { bind, bindList, byId, saying } from "../page/dom.js";

/**
 * @typedef {{type: string, [field: string]: any}} Task
 *
 * @typedef {object} Guide All that a page needs to show a task of any kind.
 * @property {string[]} rules
 * @property {{label: string, area: number[]}[]} outlines
 * @property {number[][]} marks
 * @property {{name: string, count: number, pattern: string}[]} parts
 * @property {"board" | "words" | "number" | "choice"} asks
 * @property {string[]} choices
 * @property {"now" | "drawn" | "start"} moment which board is judged
 * @property {number[] | null} view
 *
 * @typedef {object} Brief
 * @property {string} title
 * @property {string} text
 * @property {Task | null} task
 * @property {Guide | null} guide
 * @property {string[]} hints
 * @property {number | null} par
 * @property {number | null} step
 * @property {boolean} withdrawn
 *
 * @typedef {object} Work A pupil's board for one handout.
 * @property {number} handout
 * @property {string} watch_id
 * @property {number} checks
 * @property {boolean} solved
 * @property {number | null} score
 * @property {string} answer
 * @property {number | null} solved_at
 * @property {string} comment
 * @property {boolean} is_outdated
 */

/** Content for an element that shows how a pupil has done. */
export function resultOf(/** @type {Work | undefined} */ work) {
  const best = work?.score ? tc("best score", "best {score}", { score: work.score }) : "";
  const tick = work?.solved && (best ? "✓" : `✓ ${work.answer ? t("Answered") : t("Solved")}`);
  return { textContent: [tick, best].filter(Boolean).join(" "), classes: { solved: work?.solved } };
}

/**
 * Content for an element that shows a due date. Only work that is still owed can be overdue.
 * @type {(seconds: number | null, isOwed?: boolean) => Record<string, unknown>}
 */
export function dueDate(seconds, isOwed = false) {
  if (!seconds) return saying("");
  const [when, isPast] = [describeTime(1000 * seconds), 1000 * seconds < Date.now()];
  const past = isOwed ? t("Overdue: {when}", { when }) : t("Was due {when}", { when });
  const words = isPast ? past : t("Due {when}", { when });
  return { ...saying(words), classes: { overdue: isPast && isOwed } };
}

/** @type {(root: string) => string} as it is typed */
export const joinAddress = (root) => `${location.host}${root}join`;

/** @type {(code: string) => string} in fours */
export const spaced = (code) => code.replace(/.{4}(?=.)/g, "$& ");

/** @type {(handouts: Brief[]) => number[]} of those that have not been withdrawn */
export const openNumbers = (handouts) =>
  handouts.flatMap(({ withdrawn }, at) => (withdrawn ? [] : at + 1));

/** @type {(id: string, options: () => [number, string][], chosen: () => number, choose: (handout: number) => unknown) => void} */
export function bindHandouts(id, options, chosen, choose) {
  const list = byId(id, HTMLSelectElement);
  bindList(list, () => options().map(([at, text]) => [at, { "&": { value: `${at}`, text } }]));
  bind(list, () => ({ hidden: options().length < 2, value: `${chosen()}` }));
  list.addEventListener("change", () => choose(Number(list.value)));
}
