/** @import {TaughtClass} from "./class.js" */
import { effect, Value } from "../../core/value.js";
import { numbered, t } from "../../core/words.js";
import { jsonOf } from "../../net/http.js";
import { bindHandouts } from "../classroom/work.js";
import { all, bind, bindList, draw } from "../page/dom.js";
import { close, closeSheets, isOpen, onClose, showAsWell } from "../page/panels.js";
import { onPress } from "../page/presses.js";
import { offerFeedback } from "./feedback.js";
import { managePupils } from "./pupils.js";

/**
 * @typedef {object} Showing
 * @property {"mine" | "help" | "show" | null} purpose
 * @property {{board: string, number?: number}[]} boards each watch ID, and whose it is
 */

/** @type {Showing} */
const NOTHING = { purpose: null, boards: [] };

/** Boards at full size, over the wall: the teacher's own, a pupil's to help with, or some to show. */
export class Projector {
  #showing = new Value(NOTHING);
  #isPlaying = new Value(false);
  /** @type {Map<string, string>} the generation at which Play all found each board */
  #foundAt = new Map();
  #taught;

  /** @param {TaughtClass} taught */
  constructor(taught) {
    this.#taught = taught;
    const manage = managePupils(taught);
    onPress("stage-manage", () => manage(this.#boards[0].number ?? 0));
    onPress("stage-load", () => taught.askBoard(taught.outline.get().watch_id, "restart"));
    onPress("stage-best", () => this.#loadBest());
    onPress("stage-play", () => this.#playOrPause());
    // A board that nobody is looking at must not be kept running.
    onClose("stage", () => {
      this.#showing.set(NOTHING);
      this.#giveBack();
    });
    addEventListener("popstate", closeSheets);
    taught.outline.onChange(() => this.#boards.length || close("stage"));
    this.#draw();
    this.#offerTheirWork();
  }

  mine() {
    if (this.#showing.get().purpose === "mine") return;
    this.#put({ purpose: "mine", boards: [{ board: this.#taught.outline.get().watch_id }] });
  }

  /** @type {(number: number, handout: number) => void} */
  help(number, handout) {
    const work = this.#taught.pupil(number)?.work.find((one) => one.handout === handout);
    const boards = work ? [{ number, board: work.watch_id }] : this.#boardsOf([number]);
    this.#put({ purpose: "help", boards });
  }

  /** @param {number[]} numbers */
  show(numbers) {
    this.#isPlaying.set(false);
    this.#put({ purpose: "show", boards: this.#boardsOf(numbers) });
  }

  /** Those on show, less any whose pupil has been removed since. */
  get #boards() {
    return this.#showing.get().boards.filter(({ number }) => !number || this.#taught.pupil(number));
  }

  /** Those that have a best seed. */
  get #scored() {
    const work = this.#taught.outline.get().pupils.flatMap((pupil) => pupil.work);
    return this.#boards.filter(({ board }) => work.find((one) => one.watch_id === board)?.score);
  }

  /** @param {number[]} numbers */
  #boardsOf(numbers) {
    return numbers.flatMap((number) => {
      const pupil = this.#taught.pupil(number);
      return pupil ? { number, board: (this.#taught.workOf(pupil) ?? pupil).watch_id } : [];
    });
  }

  /** @param {Showing} showing */
  #put(showing) {
    this.#showing.set(showing);
    showAsWell("stage");
    if (showing.purpose !== "show") all("#shown iframe")[0]?.focus();
    // It fills the window like a page, so Back must lead to the wall and not out of the class.
    if (history.state !== "stage") history.pushState("stage", "");
  }

  async #playOrPause() {
    const type = this.#isPlaying.get() ? "pause" : "play";
    await Promise.all(this.#boards.map(({ board }) => this.#run(board, type)));
    this.#isPlaying.set(type === "play");
    if (!isOpen("stage")) this.#giveBack();
  }

  /** @type {(board: string, type: string) => Promise<void>} */
  async #run(board, type) {
    const command = (/** @type {string} */ type) =>
      this.#taught.askBoard(board, "commands", { type }).then(jsonOf);
    const generation = this.#foundAt.get(board) ?? (await command("pause")).generation;
    await command(type);
    this.#foundAt.set(board, generation);
  }

  /** Pupils get their drawings back as they left them. */
  #giveBack() {
    for (const [board, generation] of this.#foundAt)
      this.#taught.askBoard(board, "commands", { type: "goto", generation });
    this.#foundAt.clear();
  }

  async #loadBest() {
    const boards = this.#scored.map(({ board }) => board);
    await Promise.all(boards.map((board) => this.#taught.askBoard(board, "best")));
    for (const board of boards) this.#foundAt.delete(board);
    this.#isPlaying.set(false);
  }

  #offerTheirWork() {
    const taught = this.#taught;
    const helped = () => (this.#showing.get().purpose === "help" ? this.#boards[0] : undefined);
    const work = () => taught.pupil(helped()?.number ?? 0)?.work ?? [];
    const titleOf = (/** @type {number} */ number) =>
      taught.outline.get().handouts[number - 1].title;
    bindHandouts(
      "stage-work",
      () => work().map(({ handout }) => [handout, numbered(handout, titleOf(handout))]),
      () => work().find(({ watch_id }) => watch_id === helped()?.board)?.handout ?? 0,
      (handout) => this.help(helped()?.number ?? 0, handout),
    );
    offerFeedback(taught, helped);
  }

  #draw() {
    const taught = this.#taught;
    const purpose = () => this.#showing.get().purpose;
    const nameOf = (number = 0) => {
      const pupil = taught.pupil(number);
      return pupil ? taught.nameOf(pupil) : "";
    };
    /** @param {Showing["boards"][0]} shown */
    function figure({ board, number }) {
      const [src, title] =
        purpose() === "show"
          ? [`${taught.root}s/${board}/embed`, t("A pupil's board")]
          : [`${taught.root}s/${taught.ownersId(board)}${number ? "" : "#mine"}`, t("Board")];
      const figcaption = purpose() === "show" ? nameOf(number) : "";
      return { iframe: { src, title, onload: focusAnew }, figcaption };
    }

    bindList("shown", () => this.#boards.map((one) => [purpose() + one.board, figure(one)]));
    effect(() => {
      const [{ attention }, boards] = [taught.outline.get(), this.#boards];
      const mine = attention ? t("Your pupils see this board") : t("My board");
      const headings = { mine, help: nameOf(boards[0]?.number), show: taught.handout?.title };
      draw("stage-heading", headings[purpose() ?? "mine"] ?? "");
      draw("shown", { style: { "--columns": columnsFor(boards.length) } });
      draw("stage-manage", { hidden: purpose() !== "help" });
      draw("stage-load", { hidden: purpose() !== "mine" });
      draw("stage-attend", { hidden: purpose() !== "mine" && !attention });
      draw("stage-best", { hidden: !this.#scored.length });
      for (const id of ["stage-names", "stage-play"]) draw(id, { hidden: purpose() !== "show" });
    });
    bind("stage-play", () => (this.#isPlaying.get() ? t("Pause all") : t("Play all")));
  }
}

/** A board's page needs that once it has loaded, unless the teacher has gone on to a button. */
function focusAnew(/** @type {{target: HTMLIFrameElement}} */ { target }) {
  if (document.activeElement === target) target.contentWindow?.focus();
}

/** @param {number} count */
function columnsFor(count) {
  const across = count === 3 ? 3 : Math.ceil(Math.sqrt(count)) || 1;
  return innerWidth > innerHeight ? across : Math.ceil(count / across);
}
