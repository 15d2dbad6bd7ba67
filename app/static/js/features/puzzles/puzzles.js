/** The list of puzzles, with how far this browser has got. */

import { effect, Value } from "../../core/value.js";
import { t, tc } from "../../core/words.js";
import { isAtPar, solved, standing } from "../classroom/progress.js";
import { all, draw, drawParts } from "../page/dom.js";
import { onPress } from "../page/presses.js";
import { manageToasts } from "../page/toast.js";
import { BLANK, goToNewLesson } from "../step/library.js";

const { root = "/" } = document.body.dataset;
const read = () =>
  all("[data-puzzle]").map((link) => ({
    link,
    best: solved.get(link.dataset.puzzle ?? ""),
    par: Number(link.dataset.par),
  }));
const puzzles = new Value(read());

manageToasts();
addEventListener("pageshow", () => puzzles.set(read()));
effect(() => {
  const listed = puzzles.get();
  for (const { link, best, par } of listed) drawParts(link, { small: standing(best, par) });
  const done = listed.filter(({ best }) => best).length;
  const stars = listed.filter(({ best, par }) => isAtPar(best, par)).length;
  const next = listed.find(({ best }) => !best)?.link.getAttribute("href");
  const total = listed.length;
  draw("progress", t("{done} of {total} solved, {stars} at par.", { done, total, stars }));
  draw("carry-on", {
    hidden: !next,
    href: next,
    textContent: done ? tc("with the next puzzle", "Carry on") : t("Begin"),
  });
});
onPress("make", () => {
  const step = { ...BLANK, task: { type: "change", cells: 2, goal: "dies", generations: 100 } };
  return goToNewLesson(
    root,
    "",
    JSON.stringify({ title: t("My puzzle"), steps: [step] }),
    "?puzzle",
  );
});
