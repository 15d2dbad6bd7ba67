/** @import {TaughtClass, Outline} from "./class.js" */
import { Value } from "../../core/value.js";
import { t } from "../../core/words.js";
import { jsonOf } from "../../net/http.js";
import { byId, draw, element } from "../page/dom.js";
import { close, closeSheets, isOpen, onClose, showAsWell } from "../page/panels.js";
import { managePupils } from "./settings.js";

/** Boards at full size, over the wall: the teacher's own, a pupil's to help with, or some to show. */
export class Projector {
  /** @type {"mine" | "help" | "show"} */
  #purpose = "mine";
  /** @type {Map<number, HTMLElement>} each pupil who is on it, and where their name goes */
  #captions = new Map();
  #isPlaying = new Value(false);
  /** @type {Map<string, string>} the generation at which Play all found each board */
  #foundAt = new Map();
  #taught;

  /** @param {TaughtClass} taught */
  constructor(taught) {
    this.#taught = taught;
    const manage = managePupils(taught);
    byId("stage-manage").addEventListener("click", () => manage([...this.#captions.keys()][0]));
    byId("stage-load").addEventListener("click", () =>
      taught.askBoard(taught.outline.get()?.watch_id ?? "", "restart"),
    );
    byId("stage-best").addEventListener("click", () => this.#loadBest());
    byId("stage-play").addEventListener("click", () => this.#playOrPause());
    this.#isPlaying.watch((isPlaying) => {
      byId("stage-play").textContent = isPlaying ? t("Pause all") : t("Play all");
    });
    // A board that nobody is looking at must not be kept running.
    onClose("stage", () => {
      draw("shown", []);
      this.#giveBack();
    });
    addEventListener("popstate", closeSheets);
    taught.onChange((outline) => this.#describe(outline));
  }

  mine() {
    const board = this.#taught.outline.get()?.watch_id ?? "";
    if (isOpen("stage") && this.#purpose === "mine") return;
    this.#captions.clear();
    this.#put("mine", [this.#editor(board, "#mine")]);
  }

  /** @param {number} number */
  help(number) {
    this.#captions = new Map([[number, byId("stage-heading")]]);
    this.#put("help", [this.#editor(this.#boardOf(number))]);
  }

  /** @param {number[]} numbers */
  show(numbers) {
    this.#captions = new Map(numbers.map((number) => [number, element("figcaption")]));
    const figures = [...this.#captions].map(([number, caption]) => {
      const src = `${this.#taught.root}s/${this.#boardOf(number)}/embed`;
      return element(
        "figure",
        {},
        element("iframe", { src, title: t("A pupil's board") }),
        caption,
      );
    });
    this.#isPlaying.set(false);
    this.#put("show", figures);
  }

  async #playOrPause() {
    const type = this.#isPlaying.get() ? "pause" : "play";
    const boards = [...this.#captions.keys()].flatMap((number) => this.#boardOf(number) || []);
    await Promise.all(boards.map((board) => this.#run(board, type)));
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
    const boards = this.#scored();
    await Promise.all(boards.map((board) => this.#taught.askBoard(board, "best")));
    for (const board of boards) this.#foundAt.delete(board);
    this.#isPlaying.set(false);
  }

  /** The boards on show that have a best seed. */
  #scored() {
    return [...this.#captions.keys()].flatMap((number) => {
      const pupil = this.#taught.pupil(number);
      const work = pupil && this.#taught.workOf(pupil);
      return work?.score ? work.watch_id : [];
    });
  }

  /** @param {number} number */
  #boardOf(number) {
    const pupil = this.#taught.pupil(number);
    return pupil ? (this.#taught.workOf(pupil) ?? pupil).watch_id : "";
  }

  #editor(/** @type {string} */ board, hash = "") {
    const src = `${this.#taught.root}s/${this.#taught.ownersId(board)}${hash}`;
    // Its page needs the focus anew, unless the teacher has gone on to a button meanwhile.
    const onload = () => document.activeElement === frame && frame.contentWindow?.focus();
    /** @type {HTMLIFrameElement} */
    const frame = element("iframe", { src, title: t("Board"), onload });
    return frame;
  }

  /** @type {(purpose: "mine" | "help" | "show", boards: HTMLElement[]) => void} */
  #put(purpose, boards) {
    const outline = this.#taught.outline.get();
    const across = boards.length === 3 ? 3 : Math.ceil(Math.sqrt(boards.length));
    const columns = innerWidth > innerHeight ? across : Math.ceil(boards.length / across);
    this.#purpose = purpose;
    byId("shown").style.setProperty("--columns", String(columns));
    byId("shown").replaceChildren(...boards);
    byId("stage-manage").hidden = purpose !== "help";
    byId("stage-load").hidden = purpose !== "mine";
    for (const id of ["stage-names", "stage-play"]) byId(id).hidden = purpose !== "show";
    showAsWell("stage");
    if (purpose !== "show") boards[0].focus();
    // It fills the window like a page, so Back must lead to the wall and not out of the class.
    if (history.state !== "stage") history.pushState("stage", "");
    if (outline) this.#describe(outline);
  }

  /** @param {Outline} outline */
  #describe({ attention, handouts }) {
    if (!isOpen("stage")) return;
    const [taught, heading] = [this.#taught, byId("stage-heading")];
    byId("stage-attend").hidden = this.#purpose !== "mine" && !attention;
    byId("stage-best").hidden = !this.#scored().length;
    if (this.#purpose === "mine")
      heading.textContent = attention ? t("Your pupils see this board") : t("My board");
    if (this.#purpose === "show") heading.textContent = handouts[taught.viewed.get() - 1].title;
    for (const [number, caption] of this.#captions) {
      const pupil = taught.pupil(number);
      if (pupil) caption.textContent = taught.nameOf(pupil);
      else if (this.#purpose === "help") close("stage");
      else caption.parentElement?.remove();
    }
  }
}
