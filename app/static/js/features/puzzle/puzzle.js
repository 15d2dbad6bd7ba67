/** One step, worked on alone: a puzzle, a friend's puzzle, or a lesson that is being tried. */
/** @import {App} from "../../main.js" */
/** @import {Brief} from "../classroom/work.js" */

import { Value } from "../../core/value.js";
import { joined, sentence, t, tc } from "../../core/words.js";
import { requestJson } from "../../net/http.js";
import { StoredEntries } from "../../net/storage.js";
import { showCard } from "../classroom/card.js";
import { isAtPar, solved, standing, tried } from "../classroom/progress.js";
import { keepLaidOut, textOf } from "../classroom/scratch.js";
import { copyAndSay } from "../page/clipboard.js";
import { bind, draw, saying } from "../page/dom.js";
import { onPress } from "../page/presses.js";

/** @typedef {Brief & {id: string, pattern: string, previous: string | null, next: string | null}} Puzzle */

const SHARED = "#solution?";
/** @type {StoredEntries<{start: string, board: string}>} the last drawing on each puzzle */
const drawings = new StoredEntries("drawing");

/** @param {App} app */
export async function setUp(app) {
  const { session } = app;
  const { root } = session.setup;
  const asked = location.pathname.split("/").at(-1) ?? "";
  const api = `${root}api/puzzles/${asked}`;
  const [{ playId, url, label }, [lesson, number]] = [tried.get(), asked.split(/-(?=\d+$)/)];
  draw("way-back", { hidden: lesson !== playId, href: `${url}#${number}`, textContent: label });
  /** @type {Puzzle | void} */
  const puzzle = await requestJson(api).catch(({ message }) => {
    draw("task", { hidden: false });
    draw("task-title", t("This puzzle cannot be opened"));
    draw("task-news", saying(sentence(message)));
    draw("task-restart", { hidden: true });
  });
  if (!puzzle) return;
  const { id, par, previous, next, pattern: start } = puzzle;
  const addressOf = (/** @type {string | null} */ other) => `${root}puzzles/${other}`;
  const best = new Value(solved.get(id));
  const query = location.hash.startsWith(SHARED) && location.hash.slice(SHARED.length);
  /** Someone else's solution earns nothing, and takes nobody's drawing away. */
  const isShared = new Value(Boolean(query));
  // A step that is still being written may have another board by now.
  const drawing = drawings.get(id);
  const own = drawing?.start === start ? drawing.board : start;

  /** @param {string} answer */
  async function judge(answer) {
    const pattern = await textOf(session);
    const body = JSON.stringify({ answer, pattern });
    const verdict = await requestJson(`${api}/check`, { method: "POST", body });
    if (!verdict.solved || isShared.get()) return verdict;
    if (verdict.cost <= (best.get()?.cost ?? Infinity)) {
      best.set({ cost: verdict.cost, solution: pattern.split("?")[1] ?? "" });
      solved.set(id, best.get() ?? verdict);
    }
    if (par === null || verdict.cost === null) return verdict;
    const numbers = { cost: verdict.cost, par };
    const remark = isAtPar(verdict, par)
      ? tc("numbers of cells or parts", "★ You took {cost}, and par is {par}.", numbers)
      : tc("numbers of cells or parts", "You took {cost}. Can you do it with {par}?", numbers);
    return { ...verdict, text: joined(verdict.text, remark) };
  }

  session.hasTask.set(Boolean(puzzle.task));
  showCard(app, new Value(/** @type {Brief | null} */ (puzzle)), {
    judge,
    restart() {
      isShared.set(false);
      history.replaceState(null, "", location.pathname);
      return session.send({ type: "load", pattern: start });
    },
    onward: () => (next ? () => location.assign(addressOf(next)) : null),
  });
  keepLaidOut(session, query ? `${location.origin}${root}?${query}` : own, (board) => {
    const isLater = puzzle.guide?.moment !== "now" && session.frame.get()?.generation;
    if (!isLater && !isShared.get()) drawings.set(id, { start, board });
  });
  addEventListener("hashchange", () => location.reload());

  const told = t("This is someone's solution. Play it, or press Start again to try for yourself.");
  bind("task-news", () => saying(isShared.get() && told));
  bind("task-result", () => standing(best.get(), par));
  draw("puzzle-previous", { hidden: !previous, href: addressOf(previous) });
  draw("puzzle-next", { hidden: !(next && puzzle.task), href: addressOf(next) });
  bind("puzzle-share", () => ({ hidden: !best.get()?.solution || puzzle.guide?.asks !== "board" }));
  onPress("puzzle-share", () =>
    copyAndSay(location.origin + addressOf(id) + SHARED + best.get()?.solution, t("Link copied.")),
  );
}
