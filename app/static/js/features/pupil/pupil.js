/** A pupil's page: their task, the teacher's call for attention, and moving on to a new board. */
/** @import {App} from "../../main.js" */
/** @import {Brief, Work} from "../classroom/work.js" */

import { parseDecimal, ungrouped } from "../../core/numbers.js";
import { pause } from "../../core/timing.js";
import { derived, effect, Value } from "../../core/value.js";
import { numbered, t } from "../../core/words.js";
import { jsonOf, posting } from "../../net/http.js";
import { fatesOf } from "../../net/keyring.js";
import { remembered } from "../../net/storage.js";
import { showCard } from "../classroom/card.js";
import { notePupilHere, PUPILS_FATES } from "../classroom/fates.js";
import {
  bindHandouts,
  dueDate,
  joinAddress,
  openNumbers,
  resultOf,
  spaced,
} from "../classroom/work.js";
import { copySecret } from "../page/clipboard.js";
import { bind, bindList, draw, saying } from "../page/dom.js";
import { insistOn, show } from "../page/panels.js";
import { onPress } from "../page/presses.js";

/**
 * @typedef {object} News
 * @property {string} name
 * @property {number} handout
 * @property {Brief[]} handouts
 * @property {Work[]} work
 * @property {"teacher" | "pupil"} pace
 * @property {number | null} due_at
 * @property {string | null} return_code
 * @property {string | null} shown the teacher's board, during a call for attention
 */

const TRY_AGAIN_AFTER = 3000;

/** @type {(news: News | null, handout?: number) => Work | undefined} */
const workOn = (news, handout = news?.handout) => news?.work.find((one) => one.handout === handout);

/** @param {App} app */
export function setUp(app) {
  const { session, viewport } = app;
  const { root } = session.setup;
  const news = new Value(/** @type {News | null} */ (null));
  /** The handout that we are on our way to. */
  const bound = new Value(/** @type {number | null} */ (null));
  const whyGone = new Value("");
  const isGone = derived(() => session.level.get() === "none");
  const [here, opened] = [
    () => news.get()?.handout ?? 0,
    () => openNumbers(news.get()?.handouts ?? []),
  ];
  const brief = derived(() => news.get()?.handouts[here() - 1] ?? null);
  const shown = derived(() => news.get()?.shown ?? null);
  const typed = remembered("typedName", "", { perTab: true });
  let calledSoFar = typed.get();
  typed.set("");
  /** Kept for the next page, to say why the pupil was moved. */
  const withdrawn = remembered("withdrawnTitle", "", { perTab: true });

  const { answer, verdict } = showCard(app, brief, {
    judge: (answer) => session.api.job(t("Checking…"), "check", posting({ answer })).then(jsonOf),
    restart: () => session.api.upload("POST", "restart", ""),
    onward() {
      const next = news.get()?.pace === "pupil" && opened().find((number) => number > here());
      return next ? () => turnTo(next) : null;
    },
    async lastDrawnAt() {
      const { start, edits } = await session.api.call("history");
      const now = session.frame.get()?.generation ?? start;
      return String([start, ...edits].findLast((generation) => generation <= now) ?? start);
    },
  });

  /** @param {News} latest */
  function hear(latest) {
    const before = news.get();
    news.set(latest);
    noteName(latest.name);
    if (before) noteChanges(before, latest);
    else arrive(latest);
    const newest = opened().at(-1) ?? 1;
    const isNew = newest > (before?.handouts.length ?? newest) || !workOn(latest, newest);
    if (latest.pace === "teacher" && (isNew || brief.get()?.withdrawn)) turnTo(newest);
    else if (brief.get()?.withdrawn) turnTo(opened().find((number) => number > here()) ?? newest);
  }

  /** @param {News} first */
  function arrive(first) {
    viewport.keepInView(app.camera.visible());
    const given = workOn(first)?.answer ?? "";
    const number = brief.get()?.guide?.asks === "number" ? parseDecimal(given, "en") : null;
    answer.set(answer.get() || (number === null ? given : ungrouped(number)));
    notePupilHere(session.setup.id ?? "");
    const title = withdrawn.get();
    if (title) session.notify(t("Your teacher has withdrawn “{title}”.", { title }));
    withdrawn.set("");
  }

  /** It may not be the one that they typed, as when the teacher has changed it. */
  function noteName(/** @type {string} */ name) {
    if (calledSoFar && calledSoFar.toLowerCase() !== name.toLowerCase())
      session.notify(t("In this class you are {name}.", { name }));
    calledSoFar = name;
  }

  /** @type {(before: News, latest: News) => void} */
  function noteChanges(before, latest) {
    const [was, is] = [before, latest].map(({ handouts }) => handouts[here() - 1]);
    if (is.withdrawn && !was.withdrawn) withdrawn.set(was.title);
    if (workOn(before)?.solved && !workOn(latest)?.solved)
      verdict.set({ solved: false, text: t("Your teacher has corrected this. Answer again.") });
    for (const { handout, comment } of latest.work)
      if (comment && comment !== workOn(before, handout)?.comment)
        session.notify(t("Your teacher says: {comment}", { comment }));
  }

  /** @param {number} handout */
  async function turnTo(handout) {
    const isUnderWay = bound.get() !== null;
    bound.set(handout);
    if (isUnderWay) return;
    while (!isGone.get() && opened().includes(bound.get() ?? 0)) {
      const asked = bound.get();
      const state = await session.api
        .call(`handouts/${asked}`, { method: "POST" })
        .catch(({ message: reason }) => {
          session.notify(t("Your next board cannot be opened yet: {reason}", { reason }));
          return pause(TRY_AGAIN_AFTER);
        });
      if (state && asked === bound.get()) return location.replace(`${root}s/${state.id}`);
    }
    bound.set(null);
  }

  effect(() => drawStanding(news.get(), bound.get() !== null));
  const options = () => opened().map((number) => optionFor(news.get(), number));
  bindHandouts("task-choice", options, () => bound.get() ?? here(), turnTo);
  bindList("shown", () => {
    const board = shown.get();
    return board ? [[board, { "&": { src: `${root}s/${board}/embed` } }]] : [];
  });
  bind("gone-reason", () => whyGone.get());
  insistOn("attention", () => shown.get());
  insistOn("gone", () => isGone.get());

  session.on("class", hear);
  shown.onChange((board) => board || session.sendAgain());
  isGone.onChange(async () => {
    news.set(null);
    const [fate] = await fatesOf(root, [session.setup.id ?? ""]);
    whyGone.set(PUPILS_FATES[fate] ?? t("Ask your teacher what has become of it."));
  });
  onPress("task-best", () => session.api.upload("POST", "best", ""));
  onPress("task-latest", () => turnTo(opened().at(-1) ?? 1));
  onPress("way-back", () => show("return"));
  onPress("return-copy", () =>
    copySecret(`${location.origin}${root}back/${news.get()?.return_code}`),
  );
  draw("return-address", joinAddress(root));
}

/** @type {(news: News | null, number: number) => [number, string]} */
function optionFor(news, number) {
  const work = workOn(news, number);
  const title =
    (work?.solved ? "✓ " : "") + numbered(number, news?.handouts[number - 1].title ?? "");
  return [number, work?.comment ? t("{title} (with a comment)", { title }) : title];
}

/** @type {(news: News | null, isLeaving: boolean) => void} */
function drawStanding(news, isLeaving) {
  if (!news) return;
  const { name, handout, handouts, pace, due_at, return_code } = news;
  const [mine, newest] = [workOn(news), openNumbers(handouts).at(-1) ?? 1];
  const told = [
    mine?.comment && t("Your teacher says: {comment}", { comment: mine.comment }),
    mine?.is_outdated && t("Your teacher has corrected this board. Press Start again to get it."),
  ];
  draw("task-news", saying(told.filter(Boolean).join("\n")));
  draw("task-result", resultOf(mine));
  const isOwed = (/** @type {number} */ number) =>
    handouts[number - 1].task && !workOn(news, number)?.solved;
  draw("task-due", dueDate(due_at, openNumbers(handouts).some(isOwed)));
  draw("way-back", { hidden: !return_code });
  draw("pupil-name", name);
  draw("return-code", spaced(return_code ?? ""));
  draw("task-best", { hidden: !mine?.score });
  draw("task-latest", {
    hidden: pace === "pupil" || handout === newest || isLeaving,
    textContent: t("Back to the class: {title}", { title: handouts[newest - 1].title }),
  });
}
