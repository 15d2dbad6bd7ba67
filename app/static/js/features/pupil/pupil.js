/** A pupil's page: their task, the teacher's call for attention, and moving on to a new board. */
/** @import {App} from "../../main.js" */
/** @import {Brief, Work} from "../classroom/work.js" */

import { around } from "../../core/geometry.js";
import { pause } from "../../core/timing.js";
import { derived, Value } from "../../core/value.js";
import { t } from "../../core/words.js";
import { jsonOf } from "../../net/http.js";
import { remembered } from "../../net/storage.js";
import { listHandouts, showResult } from "../classroom/work.js";
import { byId, draw, element } from "../page/dom.js";
import { insistOn } from "../page/panels.js";
import { onPress } from "../page/presses.js";

/** @typedef {{name: string, handout: number, handouts: Brief[], work: Work[], shown: string | null}} News */

const TRY_AGAIN_AFTER = 3000;
// These are about what was drawn, and not about what it has turned into since.
const JUDGED_AS_DRAWN = ["seed", "stop-glider"];
const ORIGIN = { x: 0n, y: 0n };
const [GLIDERS_WAY, MARGIN] = [10, 6]; // cells
const ROOMY = 32; // CSS pixels a cell
const DELETED = t("Your teacher has ended the class, or has taken you out of it.");
const UNKNOWN = `${DELETED} ${t("Or your work has moved to another device.")}`;

/** @param {App} app */
export function setUp(app) {
  const { session, stage, viewport } = app;
  const { root } = session.setup;
  /** The teacher's board, during a call for attention. */
  const shown = new Value(/** @type {string | null} */ (null));
  const isGone = derived(() => session.level.get() === "none");
  const choice = byId("task-choice", HTMLSelectElement);
  const checkButton = byId("task-check", HTMLButtonElement);
  const typed = remembered("typedName", "", { perTab: true });
  let calledSoFar = typed.get();
  typed.set("");

  /** @type {News | null} */
  let news = null;
  /** @type {number | null} the handout that we are on our way to */
  let bound = null;
  let wasDeleted = false;
  /** @type {number | undefined} of the board that the verdict is about */
  let judged;
  /** @type {number | undefined} */
  let framedRun;

  const task = () => news?.handouts[news.handout - 1].task;

  /** @param {News} latest */
  function hear(latest) {
    const [before, newest] = [news, latest.handouts.length];
    news = latest;
    noteName(latest.name);
    showTask(latest);
    if (!before) viewport.keepInView(app.camera.visible());
    frameTask();
    shown.set(latest.shown);
    const isNew = newest > (before?.handouts.length ?? newest);
    if (isNew || !latest.work.some((work) => work.handout === newest)) turnTo(newest);
  }

  /** It may not be the one that they typed, as when the teacher has changed it. */
  function noteName(/** @type {string} */ name) {
    if (calledSoFar && calledSoFar.toLowerCase() !== name.toLowerCase())
      session.notify(t("In this class you are {name}.", { name }));
    calledSoFar = name;
  }

  /** @param {News} latest */
  function showTask({ name, handout, handouts, work }) {
    const brief = handouts[handout - 1];
    byId("task").hidden = false;
    byId("task-title").textContent = brief.title;
    byId("task-text").textContent = brief.text;
    byId("pupil-name").textContent = name;
    const mine = work.find((one) => one.handout === handout);
    showResult(byId("task-result"), mine);
    listHandouts(choice, handouts, bound ?? handout);
    choice.hidden = handouts.length < 2;
    byId("task-best").hidden = !mine?.score;
    byId("task-latest").hidden = handout === handouts.length || bound !== null;
    byId("task-latest").textContent = t("Back to the class: {title}", {
      title: handouts[handouts.length - 1].title,
    });
    checkButton.hidden = !brief.task;
    draw("task", { classes: { checked: brief.task } });
    stage.redraw();
  }

  /** Once a run, shows the box that a seed goes in, or the way that the glider will take. */
  function frameTask() {
    const { run } = session.status.get();
    if (!news || !session.frame.get() || run === framedRun) return;
    framedRun = run;
    if (!JUDGED_AS_DRAWN.includes(task()?.type ?? "") || session.frame.get()?.generation) return;
    const side = BigInt((task()?.box ?? GLIDERS_WAY) + MARGIN);
    viewport.lookAt(around(ORIGIN, side, side), { fill: 1, largest: ROOMY });
  }

  /** @param {string | null} board the teacher's, or none to go back to work */
  function showTeachers(board) {
    const frame = { src: `${root}s/${board}/embed`, title: t("Your teacher's board") };
    byId("shown").replaceChildren(...(board ? [element("iframe", frame)] : []));
    if (!board) session.sendAgain();
  }

  /** @param {number} handout */
  async function turnTo(handout) {
    const isUnderWay = bound !== null;
    bound = handout;
    if (isUnderWay) return;
    while (!isGone.get()) {
      /** @type {number} */
      const asked = bound;
      const state = await session.api
        .call(`handouts/${asked}`, { method: "POST" })
        .catch((error) => {
          session.notify(
            t("Your next board cannot be opened yet: {reason}", { reason: error.message }),
          );
          return pause(TRY_AGAIN_AFTER);
        });
      if (state && asked === bound) return location.replace(`${root}s/${state.id}`);
    }
  }

  async function returnToDrawing() {
    const { start, edits } = await session.api.call("history");
    const now = session.frame.get()?.generation ?? start;
    const drawn = [start, ...edits].findLast((generation) => generation <= now) ?? start;
    await session.send({ type: "goto", generation: String(drawn) });
  }

  async function check() {
    app.tools.selection.putDown();
    checkButton.ariaDisabled = "true"; // `disabled` would drop the focus
    say("");
    try {
      if (JUDGED_AS_DRAWN.includes(task()?.type ?? "")) await returnToDrawing();
      const { text, solved } = await session.api
        .job(t("Checking…"), "check", { method: "POST" })
        .then(jsonOf);
      say(text, solved);
      judged = session.frame.get()?.lineage;
    } finally {
      checkButton.ariaDisabled = null;
    }
  }

  function say(/** @type {string} */ text, solved = false) {
    byId("task-verdict").textContent = text;
    byId("task-verdict").classList.toggle("solved", solved);
    byId("task-verdict").scrollIntoView({ block: "nearest" });
    judged = undefined;
  }

  session.on("class", hear);
  session.on("deleted", () => {
    wasDeleted = true;
  });
  isGone.onChange(() => {
    news = null;
    shown.set(null);
    byId("task").hidden = true;
    byId("gone-reason").textContent = wasDeleted ? DELETED : UNKNOWN;
  });
  session.frame.onChange((frame) => judged !== undefined && frame?.lineage !== judged && say(""));
  session.frame.onChange(frameTask);
  shown.onChange(showTeachers);
  insistOn("attention", () => shown.get());
  insistOn("gone", () => isGone.get());
  choice.addEventListener("change", () => turnTo(Number(choice.value)));
  onPress(checkButton, check);
  byId("task-restart").addEventListener("click", () => session.api.upload("POST", "restart", ""));
  byId("task-best").addEventListener("click", () => session.api.upload("POST", "best", ""));
  byId("task-latest").addEventListener("click", () => news && turnTo(news.handouts.length));
  stage.layers.add(() => {
    const side = BigInt(task()?.box ?? 0);
    if (side) stage.outline(around(ORIGIN, side, side), { dashed: true, wash: 0.08 });
  });
}
