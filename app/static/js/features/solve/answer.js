/** The card that follows a question: painting, searching, the answer's preview, and placing it. */
/** @import {Rect} from "../../core/geometry.js" */
/** @import {App} from "../../main.js" */
/** @import {Preview} from "../../tools/ghost.js" */
/** @import {FreeCells} from "./free.js" */

import {
  areaOf,
  around,
  enclosing,
  grown,
  middleOf,
  overlap,
  rectFrom,
} from "../../core/geometry.js";
import { unturned } from "../../core/placement.js";
import { effect, Latest, Value } from "../../core/value.js";
import { sentence, t, tc, tn } from "../../core/words.js";
import { jsonOf } from "../../net/http.js";
import { Jobs } from "../../net/jobs.js";
import { imageOf } from "../../tools/ghost.js";
import { drawPiece } from "../../tools/stepped.js";
import { askToReplace } from "../board/replace.js";
import { bind, draw, passFocus } from "../page/dom.js";
import { close, onClose, show } from "../page/panels.js";
import { onPress } from "../page/presses.js";
import { HEADINGS, wordsOf } from "./story.js";

/**
 * @typedef {"parent" | "complete" | "synthesis" | "ship" | "word"} Kind
 *
 * @typedef {object} Question
 * @property {Kind} kind
 * @property {number} seconds
 * @property {Rect} [area] the part of the board that it is about, which the answer replaces
 * @property {FreeCells} [free]
 * @property {(signal: AbortSignal) => Promise<object>} body
 *
 * @typedef {{result: "none" | "unknown", proof: string} | Found} Answer
 * @typedef {{result: "found", pattern: string, box: number[], population: number,
 *   generations: number, smallest: boolean, name?: string, gliders?: number,
 *   preview: Preview}} Found
 *
 * @typedef {object} State
 * @property {Question} question
 * @property {"painting" | "searching" | "ended" | "placed"} phase
 * @property {Found & {rect: Rect, image: HTMLCanvasElement}} [best]
 * @property {string} [otherwise] what to say if nothing was found
 * @property {bigint} [start] the generation at which it was placed
 */

const WATCHING_SECONDS = 3;
const CLEARANCE = 4n; // cells

export class AnswerCard {
  #state = new Value(/** @type {State | null} */ (null));
  #asking = new Latest();
  #jobs = new Jobs();
  /** The part of the whole time that the present request stands for. */
  #round = { start: 0, share: 1 };
  #app;

  /** @param {App} app */
  constructor(app) {
    const { stage, tools } = app;
    this.#app = app;
    effect(() => this.#drawCard());
    bind("answer-progress", () => {
      const [done, { start, share }] = [this.#jobs.slow.get().at(-1)?.done ?? 0, this.#round];
      return { value: start + share * done };
    });
    this.#state.onChange((state) => {
      const free = state?.phase === "painting" && state.question.free;
      tools.brush.set(free ? (cell) => free.press(cell) : null);
      stage.redraw();
    });
    stage.layers.add(() => this.#drawOnBoard());
    onClose("answer", () => this.#become(null));
    /** @type {(name: string, action: (state: State) => unknown) => void} */
    const on = (name, action) =>
      onPress(`answer-${name}`, () => action(/** @type {State} */ (this.#state.get())));
    on("stop", (state) => this.#become({ ...state, phase: "ended", otherwise: t("Stopped.") }));
    on("ask", ({ question }) => void this.ask(question));
    on("paint", ({ question }) => this.paint(question));
    on("place", (state) => this.#place(state));
    on("watch", (state) => this.#watch(state));
    on("share", (state) => this.#share(state));
  }

  /** What the question is about, until its answer has taken the place of that. */
  get area() {
    const state = this.#state.get();
    return state?.phase === "placed" ? undefined : state?.question.area;
  }

  /** @param {Question} question */
  paint(question) {
    this.#open({ question, phase: "painting" });
    if (question.area) this.#lookAt(grown(question.area, 5n));
  }

  /** @param {Question} question */
  async ask(question) {
    this.#open({ question, phase: "searching" });
    /** @param {string} otherwise */
    const end = (otherwise) =>
      this.#become({ question, phase: "ended", best: this.#state.get()?.best, otherwise });
    await this.#asking
      .run((signal) => this.#search(question, signal), end)
      .catch(({ message }) => end(sentence(message)));
  }

  /**
   * A completion is asked for again and again with more time, so that a stop keeps the best so far.
   * @type {(question: Question, signal: AbortSignal) => Promise<string>} why nothing was found
   */
  async #search(question, signal) {
    const url = `solve/${question.kind === "word" ? "parent" : question.kind}`;
    const asked = { ...(await question.body(signal)), free: question.free?.text };
    let start = 0;
    for (const share of question.kind === "complete" ? [0.05, 0.2, 0.75] : [1]) {
      this.#round = { start, share };
      start += share;
      const body = JSON.stringify({ ...asked, seconds: share * question.seconds });
      const api = `${this.#app.session.setup.root}api`;
      /** @type {Answer} */
      const answer = await this.#jobs
        .run("", api, url, { method: "POST", body, signal })
        .then(jsonOf);
      signal.throwIfAborted();
      if (answer.result === "none") return answer.proof;
      if (answer.result !== "found") continue;
      if (!answer.population) return t("Nothing is alive here.");
      this.#keep(question, answer);
      if (answer.smallest) break;
    }
    return t(
      "The time ran out, so there may or may not be an answer. Try more time, or ask for less.",
    );
  }

  /** @type {(question: Question, found: Found) => void} */
  #keep(question, found) {
    const { stage } = this.#app;
    if (found.population > (this.#state.get()?.best?.population ?? Infinity)) return;
    const box = rectFrom(found.box);
    const rect = question.area ? box : this.#roomFor(box);
    const image = imageOf(found.preview, stage.theme.mark);
    this.#state.set({ question, phase: "searching", best: { ...found, rect, image } });
    this.#lookAt(enclosing([rect, question.area ?? rect]));
  }

  /** @type {(box: Rect) => Rect} in the middle of the view, or else beside the board's cells */
  #roomFor({ width, height }) {
    const { camera, session } = this.#app;
    const rect = around(middleOf(camera.clear()), width, height);
    const bounds = session.frame.get()?.bounds;
    const taken = bounds && grown(bounds, CLEARANCE);
    return taken && overlap(taken, rect) ? { ...rect, x: taken.x + taken.width } : rect;
  }

  /** A ship is picked up, to go anywhere. A word takes a board of its own, since it is to be shared. */
  async #place(/** @type {State} */ state) {
    const { session, tools } = this.#app;
    const { question, best } = state;
    if (!best) return;
    this.#become({ ...state, phase: "ended" });
    /** @param {{type: string} & Record<string, unknown>} command */
    const send = async (command) => {
      const start = command.type === "load" ? 0n : session.frame.get()?.generation;
      show("answer");
      const { error } = await session.send(command);
      if (!error && this.#state.get()?.best === best)
        this.#become({ ...state, phase: "placed", start });
    };
    if (question.area) {
      const [x, y] = areaOf(best.rect);
      await send({ type: "paste", pattern: best.pattern, x, y, replacing: areaOf(question.area) });
    } else if (question.kind === "word") {
      const hint = tn(
        "Step {count} time to read it.",
        "Step {count} times to read it.",
        best.generations,
      );
      const [x, y] = [Number(best.box[2]) / 2, Number(best.box[3]) + 3];
      const script = `[[ GPS 1 STOP ${best.generations} LABELSIZE 16 FIXED LABEL ${x} ${y} 8 ${JSON.stringify(hint)} ]]`;
      const pattern = `#C ${script}\n${best.pattern}`;
      await askToReplace(session, tc("subject of: … will replace what is here", "Your word"), () =>
        send({ type: "load", pattern }),
      );
    } else {
      close("answer");
      tools.ghost.pickUp({ pattern: best.pattern }, best.preview);
    }
  }

  /** Slowly, from where it was placed until it has become what was asked for. */
  async #watch(/** @type {State} */ { best, start = 0n }) {
    const { session } = this.#app;
    const generations = best?.generations ?? 0;
    session.send({ type: "goto", generation: `${start}` });
    session.send({ type: "speed", rate: Math.ceil(generations / WATCHING_SECONDS) });
    await session.send({ type: "play", until: `${start + BigInt(generations)}` });
  }

  /** As noise again, and frozen, so that the word is a surprise to each friend. */
  async #share(/** @type {State} */ { start }) {
    await this.#app.session.send({ type: "goto", generation: `${start}` });
    await this.#app.features.open("share", "frozen");
  }

  /** @param {State} state */
  #open(state) {
    this.#become(state);
    show("answer");
  }

  /** @param {State | null} state Any search that is under way is given up. */
  #become(state) {
    this.#asking.cancel();
    this.#round = { start: 0, share: 1 };
    this.#state.set(state);
  }

  /** @param {Rect} rect */
  #lookAt(rect) {
    this.#app.viewport.lookAt(rect, { fill: 0.85, largest: 24 });
  }

  #drawCard() {
    const state = this.#state.get();
    if (!state) return;
    const { question, phase, best } = state;
    const isPlaced = phase === "placed";
    const shown = {
      progress: phase === "searching",
      stop: phase === "searching",
      ask: phase === "painting",
      place: best && !isPlaced,
      watch: isPlaced && question.kind !== "complete",
      share: isPlaced && question.kind === "word",
      paint: phase === "ended" && question.free,
      again: phase !== "searching",
    };
    draw("answer-heading", HEADINGS[question.kind]);
    draw("answer-words", wordsOf(state));
    for (const [name, isShown] of Object.entries(shown)) {
      if (!isShown) passFocus(`answer-${name}`, "board");
      draw(`answer-${name}`, { hidden: !isShown });
    }
  }

  #drawOnBoard() {
    const { stage } = this.#app;
    const state = this.#state.get();
    if (!state || state.phase === "placed") return;
    const { question, best } = state;
    if (best) {
      // What the answer replaces shows faintly through it.
      stage.context.fillStyle = `${stage.theme.board}d8`;
      stage.context.fillRect(...stage.boxOf(enclosing([best.rect, question.area ?? best.rect])));
      drawPiece(stage, { ...best, corner: [0, 0] }, unturned(best.rect));
      stage.outline(best.rect, { dashed: true, margin: 3 });
    } else {
      question.free?.draw();
      if (question.area) stage.outline(question.area);
    }
  }
}
