/** A pupil's page: their task, the teacher's call for attention, and moving on to a new board. */
/** @import {App} from "../../main.js" */
/** @import {Brief, Work} from "../classroom/work.js" */

import { around } from "../../core/geometry.js";
import { pause } from "../../core/timing.js";
import { derived, effect, Value } from "../../core/value.js";
import { t } from "../../core/words.js";
import { fatesOf } from "../../net/keyring.js";
import { remembered } from "../../net/storage.js";
import { PUPILS_FATES } from "../classroom/fates.js";
import { bindHandouts, resultOf } from "../classroom/work.js";
import { bind, bindList, draw } from "../page/dom.js";
import { insistOn } from "../page/panels.js";
import { onPress } from "../page/presses.js";
import { isJudgedAsDrawn, offerCheck } from "./check.js";

/** @typedef {{name: string, handout: number, handouts: Brief[], work: Work[], shown: string | null}} News */

const TRY_AGAIN_AFTER = 3000;
const ORIGIN = { x: 0n, y: 0n };
const [GLIDERS_WAY, MARGIN] = [10, 6]; // cells
const ROOMY = 32; // CSS pixels a cell

/** @param {App} app */
export function setUp(app) {
  const { session, stage, viewport } = app;
  const { root } = session.setup;
  const news = new Value(/** @type {News | null} */ (null));
  /** The handout that we are on our way to. */
  const bound = new Value(/** @type {number | null} */ (null));
  const whyGone = new Value("");
  const isGone = derived(() => session.level.get() === "none");
  const handouts = () => news.get()?.handouts ?? [];
  const task = () => handouts()[(news.get()?.handout ?? 0) - 1]?.task ?? null;
  /** The teacher's board, during a call for attention. */
  const shown = derived(() => news.get()?.shown ?? null);
  const typed = remembered("typedName", "", { perTab: true });
  let calledSoFar = typed.get();
  typed.set("");
  /** @type {number | undefined} */
  let framedRun;

  /** @param {News} latest */
  function hear(latest) {
    const [before, newest] = [news.get(), latest.handouts.length];
    news.set(latest);
    noteName(latest.name);
    if (!before) viewport.keepInView(app.camera.visible());
    frameTask();
    stage.redraw();
    const isNew = newest > (before?.handouts.length ?? newest);
    if (isNew || !latest.work.some((work) => work.handout === newest)) turnTo(newest);
  }

  /** It may not be the one that they typed, as when the teacher has changed it. */
  function noteName(/** @type {string} */ name) {
    if (calledSoFar && calledSoFar.toLowerCase() !== name.toLowerCase())
      session.notify(t("In this class you are {name}.", { name }));
    calledSoFar = name;
  }

  /** Once a run, shows the box that a seed goes in, or the way that the glider will take. */
  function frameTask() {
    const { run } = session.status.get();
    if (!news.get() || !session.frame.get() || run === framedRun) return;
    framedRun = run;
    if (!isJudgedAsDrawn(task()) || session.frame.get()?.generation) return;
    const side = BigInt((task()?.box ?? GLIDERS_WAY) + MARGIN);
    viewport.lookAt(around(ORIGIN, side, side), { fill: 1, largest: ROOMY });
  }

  /** @param {number} handout */
  async function turnTo(handout) {
    const isUnderWay = bound.get() !== null;
    bound.set(handout);
    if (isUnderWay) return;
    while (!isGone.get()) {
      const asked = bound.get();
      const state = await session.api
        .call(`handouts/${asked}`, { method: "POST" })
        .catch(({ message: reason }) => {
          session.notify(t("Your next board cannot be opened yet: {reason}", { reason }));
          return pause(TRY_AGAIN_AFTER);
        });
      if (state && asked === bound.get()) return location.replace(`${root}s/${state.id}`);
    }
  }

  effect(() => drawTask(news.get(), bound.get() !== null));
  bindHandouts("task-choice", handouts, () => bound.get() ?? news.get()?.handout ?? 0, turnTo);
  bindList("shown", () => {
    const board = shown.get();
    return board ? [[board, { "&": { src: `${root}s/${board}/embed` } }]] : [];
  });
  bind("gone-reason", () => whyGone.get());
  insistOn("attention", () => shown.get());
  insistOn("gone", () => isGone.get());

  session.on("class", hear);
  session.frame.onChange(frameTask);
  shown.onChange((board) => board || session.sendAgain());
  isGone.onChange(async () => {
    news.set(null);
    const [fate] = await fatesOf(root, [session.setup.id ?? ""]);
    whyGone.set(PUPILS_FATES[fate] ?? t("Ask your teacher what has become of it."));
  });
  offerCheck(app, task);
  onPress("task-restart", () => session.api.upload("POST", "restart", ""));
  onPress("task-best", () => session.api.upload("POST", "best", ""));
  onPress("task-latest", () => turnTo(handouts().length));
  stage.layers.add(() => {
    const side = BigInt(task()?.box ?? 0);
    if (side) stage.outline(around(ORIGIN, side, side), { dashed: true, wash: 0.08 });
  });
}

/** @type {(news: News | null, isLeaving: boolean) => void} */
function drawTask(news, isLeaving) {
  if (!news) return draw("task", { hidden: true });
  const { name, handout, handouts, work } = news;
  const [brief, mine] = [handouts[handout - 1], work.find((one) => one.handout === handout)];
  draw("task", { hidden: false, classes: { checked: brief.task } });
  draw("task-title", brief.title);
  draw("task-text", brief.text);
  draw("task-result", resultOf(mine));
  draw("pupil-name", name);
  draw("task-check", { hidden: !brief.task });
  draw("task-best", { hidden: !mine?.score });
  draw("task-latest", {
    hidden: handout === handouts.length || isLeaving,
    textContent: t("Back to the class: {title}", { title: handouts[handouts.length - 1].title }),
  });
}
