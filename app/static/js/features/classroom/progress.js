/** The puzzles that this browser has solved. */

import { t, tc } from "../../core/words.js";
import { remembered, StoredEntries } from "../../net/storage.js";

/** @type {StoredEntries<{cost: number | null, solution: string}>} the best of each, by its ID */
export const solved = new StoredEntries("solved");

/** @type {(best: {cost: number | null} | undefined, par: number | null) => boolean} */
export const isAtPar = (best, par) => par !== null && (best?.cost ?? Infinity) <= par;

/**
 * Content for an element that says how a puzzle stands.
 * @type {(best: {cost: number | null} | undefined, par: number | null) => Record<string, unknown>}
 */
export function standing(best, par) {
  const parts = [
    best && (isAtPar(best, par) ? "★" : "✓"),
    best &&
      (best.cost === null ? t("Solved") : tc("best score", "best {score}", { score: best.cost })),
    par !== null &&
      `${best ? "· " : ""}${tc("the fewest cells or parts known, as in golf", "par {par}", { par })}`,
  ];
  return { textContent: parts.filter(Boolean).join(" "), classes: { solved: best } };
}

/** The lesson that its author is trying in this tab. Her link must stay out of the player's. */
export const tried = remembered("tried", { playId: "", url: "", label: "" }, { perTab: true });
