/** What the pages of a class have in common. */

import { t } from "../../core/words.js";
import { element } from "../page/dom.js";

/**
 * @typedef {{type: string, box?: number}} Task
 * @typedef {{title: string, text: string, task: Task | null, step: number | null}} Brief
 * @typedef {object} Work A pupil's board for one handout.
 * @property {number} handout
 * @property {string} watch_id
 * @property {number} checks
 * @property {boolean} solved
 * @property {number | null} score
 */

/** @type {(place: HTMLElement, work: Work | undefined) => void} */
export function showResult(place, work) {
  const best = work?.score ? t("best {score}", { score: work.score }) : "";
  place.textContent = [work?.solved && (best ? "✓" : `✓ ${t("Solved")}`), best]
    .filter(Boolean)
    .join(" ");
  place.classList.toggle("solved", Boolean(work?.solved));
}

/**
 * Leaves the options alone unless they have changed, since the list may be open.
 * @type {(list: HTMLSelectElement, handouts: Brief[], chosen: number) => void}
 */
export function listHandouts(list, handouts, chosen) {
  handouts.slice(list.length).forEach(({ title }) => {
    const number = list.length + 1;
    list.append(element("option", { value: number }, `${number}. ${title}`));
  });
  if (list.value !== String(chosen)) list.value = String(chosen);
}
