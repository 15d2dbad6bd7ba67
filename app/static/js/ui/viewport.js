/** @import {Rect} from "../core/geometry.js" */
/** @import {App} from "../main.js" */
import { around, covers, parseRule } from "../core/geometry.js";
import { Value } from "../core/value.js";
import { all, byId } from "./dom.js";

const EMPTY_BOARD = around({ x: 0n, y: 0n }, 24n, 24n);
const SPARSE = 5000n;
const VIEW_IN_LINK = /^#view=(-?\d{1,20}),(-?\d{1,20}),([1-9]\d{0,19}),([1-9]\d{0,19})$/;

/** Keeps the camera, the server's idea of our window, and the picture in step. */
export class Viewport {
  autoFit = new Value(false);
  /** @type {Rect | null} what Fit shows instead of the pattern */
  framing = null;
  #app;
  #asked = "";
  #fitWanted = true;

  /** @param {Pick<App, "session" | "stage" | "camera" | "board">} app */
  constructor(app) {
    const { session, camera, stage, board } = app;
    this.#app = app;
    new ResizeObserver(() => this.measureControls()).observe(byId("dock"));
    this.#showLinkedView();
    addEventListener("hashchange", () => this.#showLinkedView());

    session.on("connected", () => {
      this.#asked = "";
      this.#askForWindow();
    });
    camera.moved.onChange(({ byHand }) => {
      if (byHand) this.autoFit.set(false);
      this.#askForWindow();
    });
    session.on("event", ({ event }) => {
      this.#fitWanted ||= event === "load";
    });
    let suffix = /** @type {string | null} */ (null);
    session.status.onChange((status) => {
      const rule = parseRule(status.rule);
      this.#fitWanted ||= suffix !== null && rule.suffix !== suffix;
      [stage.grid, suffix] = [rule.grid, rule.suffix];
      stage.redraw();
    });
    session.frame.onChange((frame) => {
      if (!frame) return;
      board.apply(frame);
      stage.sparse = frame.population < SPARSE;
      stage.redraw();
      if (this.#fitWanted || (this.autoFit.get() && this.#hasOutgrownView())) this.fit();
    });
    this.autoFit.onChange((on) => on && this.fit());
  }

  fit({ byHand = false } = {}) {
    const { session, camera, stage } = this.#app;
    const bounds = session.frame.get()?.bounds;
    const fill = stage.grid ? 1 : this.autoFit.get() ? 0.7 : 0.88;
    this.#fitWanted = false;
    this.measureControls();
    const largest = this.framing ? 56 : bounds ? 24 : 16;
    camera.frame(this.framing ?? stage.grid ?? bounds ?? EMPTY_BOARD, { fill, byHand, largest });
  }

  measureControls() {
    const { camera } = this.#app;
    const top = byId("counters").getBoundingClientRect().bottom + 8;
    const bottom = innerHeight - byId("dock").getBoundingClientRect().top + 8;
    const atSide = all(".card").filter((card) => getComputedStyle(card).position === "fixed");
    const left = Math.max(0, ...atSide.map((card) => card.getBoundingClientRect().right));
    const { ratio } = camera;
    camera.covered = { left: left * ratio, top: top * ratio, bottom: bottom * ratio };
  }

  #hasOutgrownView() {
    const bounds = this.#app.session.frame.get()?.bounds;
    const view = this.#app.camera.clear();
    if (!bounds) return false;
    const dwarfed = 4n * bounds.width < view.width && 4n * bounds.height < view.height;
    return dwarfed || !covers(view, bounds);
  }

  #showLinkedView() {
    const area = VIEW_IN_LINK.exec(location.hash)?.slice(1);
    if (!area) return;
    this.#fitWanted = false;
    this.measureControls();
    this.#app.camera.copy(area);
  }

  #askForWindow() {
    const { camera, session } = this.#app;
    const window = camera.window();
    const description = JSON.stringify(window);
    if (description !== this.#asked) session.socket.send({ type: "view", ...window });
    this.#asked = description;
  }
}
