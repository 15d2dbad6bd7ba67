/** What the pages of a class have in common. */

import { t } from "../../core/words.js";
import { bind, bindList, byId } from "../page/dom.js";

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

/** Content for an element that shows how a pupil has done. */
export function resultOf(/** @type {Work | undefined} */ work) {
  const best = work?.score ? t("best {score}", { score: work.score }) : "";
  const tick = work?.solved && (best ? "✓" : `✓ ${t("Solved")}`);
  return { textContent: [tick, best].filter(Boolean).join(" "), classes: { solved: work?.solved } };
}

/** @type {(id: string, handouts: () => Brief[], chosen: () => number, choose: (handout: number) => unknown) => void} */
export function bindHandouts(id, handouts, chosen, choose) {
  const list = byId(id, HTMLSelectElement);
  bindList(list, () =>
    handouts().map(({ title }, at) => [
      at,
      { "&": { value: `${at + 1}`, text: `${at + 1}. ${title}` } },
    ]),
  );
  bind(list, () => ({ hidden: handouts().length < 2, selectedIndex: chosen() - 1 }));
  list.addEventListener("change", () => choose(list.selectedIndex + 1));
}
