/** @import {Position} from "../core/camera.js" */
/** @import {Rect} from "../core/geometry.js" */
/** @import {Viewpoint} from "../core/notes.js" */
/** @import {App} from "../main.js" */
import { around, covers, max, middleOf, nearestIn, overlap, rectFrom } from "../core/geometry.js";
import { extentOf, parseRule } from "../core/grid.js";
import { positionOf, split } from "../core/notes.js";
import { Value } from "../core/value.js";
import { all, byId } from "./dom.js";

const EMPTY_BOARD = around({ x: 0n, y: 0n }, 24n, 24n);
const SPARSE = 5000n;
// Nothing has escaped far from a pattern that is smaller than this.
const COMPACT = 250n;
const VIEW_IN_LINK = /^#view=(-?\d{1,20}),(-?\d{1,20}),([1-9]\d{0,19}),([1-9]\d{0,19})\D*$/;
// CSS pixels a cell: the least that can be drawn on, and what is comfortable.
const [DRAWABLE, ROOMY] = matchMedia("(any-pointer: coarse)").matches ? [18, 20] : [8, 16];

/** Keeps the camera, the server's idea of our window, and the picture in step. */
export class Viewport {
  autoFit = new Value(false);
  /** @type {Rect | null} what Fit shows instead of the pattern */
  framing = null;
  /** Whether someone else's view decides ours. */
  isLed = false;
  #app;
  #asked = "";
  #visited = -1;
  /** @type {"fit" | "room" | null} what the next frame calls for: the latter only if it is empty */
  #wanted = "fit";
  /** @type {object | null} the camera's move that showed the body, after which Fit shows it all */
  #showedBody = null;
  /** @type {{view: Viewpoint, move: object} | null} */
  #spanning = null;
  /** @type {unknown} the move that fitted a machine */
  #fittedMachine = null;

  /** @param {Pick<App, "session" | "stage" | "camera" | "board">} app */
  constructor(app) {
    const { session, camera, stage, board } = app;
    this.#app = app;
    const onResize = new ResizeObserver(() =>
      this.framing || this.autoFit.get() ? this.fit() : this.#keepSpan(),
    );
    for (const id of ["dock", "board"]) onResize.observe(byId(id));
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
      if (event === "load") this.#wanted = "fit";
      if (event === "clear") this.#wanted ??= "room";
    });
    let suffix = /** @type {string | null} */ (null);
    session.status.onChange((status) => {
      const rule = parseRule(status.rule);
      if (suffix !== null && rule.suffix !== suffix) this.#wanted = "fit";
      [stage.grid, suffix] = [rule.grid && extentOf(rule.grid), rule.suffix];
      stage.redraw();
    });
    session.frame.onChange((frame) => {
      if (!frame) return;
      const wanted = this.isLed ? null : this.#wanted;
      this.#wanted = null;
      board.apply(frame);
      stage.sparse = frame.population < SPARSE;
      stage.redraw();
      const isAtStart = `${frame.generation}` === session.status.get().start;
      const { opening, console } = session.labels.get();
      const { view } = opening;
      if (wanted === "fit" && view && isAtStart && !this.framing) this.visit(view);
      else if (wanted === "fit" && console) this.#fitMachine();
      else if (wanted === "fit" || (this.autoFit.get() && this.#hasOutgrownView())) this.fit();
      if (wanted && !frame.bounds && session.setup.canEdit) this.#makeRoomToDraw();
    });
    // Nobody steers an embedded board.
    this.autoFit.set(session.setup.role === "embed" && this.#wanted !== null);
    this.autoFit.onChange((on) => on && this.fit());
  }

  /** Shows the body of the pattern, or all of it if the body is what is shown already. */
  async fit({ byHand = false } = {}) {
    const { session, camera } = this.#app;
    const { grid } = parseRule(session.status.get().rule);
    const bounds = session.frame.get()?.bounds;
    const cells = bounds ?? EMPTY_BOARD;
    const whole = this.framing ?? (grid ? extentOf(grid, cells) : cells);
    const isSpread = whole === bounds && max(whole.width, whole.height) > COMPACT;
    const isSecondPress = byHand && this.#showedBody === camera.moved.get();
    const wantsBody = isSpread && session.link.get() && !isSecondPress && !this.autoFit.get();
    if (!(wantsBody && byHand)) this.#show(whole, byHand);
    if (!wantsBody) return;
    const before = camera.moved.get();
    const { body } = await session.api.call("extent").catch(() => ({}));
    if (camera.moved.get() !== before) return;
    const rect = body ? rectFrom(body) : whole;
    const isMuchSmaller = 2n * max(rect.width, rect.height) < max(whole.width, whole.height);
    this.#show(isMuchSmaller ? rect : whole, byHand);
    this.#showedBody = isMuchSmaller ? camera.moved.get() : null;
  }

  /** @param {Viewpoint} view */
  visit(view) {
    const { camera, session } = this.#app;
    const bounds = session.frame.get()?.bounds;
    if (!view.zoom && bounds) this.#show(bounds, false);
    camera.goTo(positionOf(view, camera.position.scale));
    if (view.span) {
      const [width, height] = view.span.map(BigInt);
      this.measureControls();
      camera.frame(around({ x: split(view.x)[0], y: split(view.y)[0] }, width, height), {
        fill: 1,
      });
    }
    camera.pan(0, 0); // as a move by hand, which ends any following or fitting
    this.#spanning = view.span ? { view, move: camera.moved.get() } : null;
  }

  /** A view of an area stays clear of the controls as they change, until the person moves. */
  #keepSpan() {
    const { view, move } = this.#spanning ?? {};
    if (view && move === this.#app.camera.moved.get()) this.visit(view);
    else if (this.#fittedMachine === this.#app.camera.moved.get()) this.#fitMachine();
    else this.measureControls();
  }

  /** Its card comes a moment later, and would cover its lamps. */
  async #fitMachine() {
    const { moved } = this.#app.camera;
    await this.fit();
    this.#fittedMachine = moved.get().byHand ? null : moved.get();
  }

  /** @param {number} step to the next viewpoint, or back */
  tour(step) {
    const { session } = this.#app;
    const { viewpoints } = session.labels.get();
    if (!viewpoints.length) return session.notify("This board has no viewpoints.");
    this.#visited = (Math.max(this.#visited + step, -1) + viewpoints.length) % viewpoints.length;
    this.visit(viewpoints[this.#visited]);
    session.notify(viewpoints[this.#visited].name || `Viewpoint ${this.#visited + 1}`);
  }

  /** @type {(position: Position, autoFit: boolean) => void} */
  returnTo(position, autoFit) {
    if (this.isLed) return;
    this.#wanted = null;
    this.autoFit.set(autoFit);
    this.#app.camera.goTo(position);
  }

  /** @param {Rect} view what was clear before the controls changed, and whose cells must stay so */
  keepInView(view) {
    const { camera, session } = this.#app;
    const bounds = session.frame.get()?.bounds;
    const cells = bounds && overlap(view, bounds);
    this.measureControls();
    if (cells && !covers(camera.inner(), cells))
      camera.frame(cells, { largest: camera.cellSize / camera.ratio });
  }

  measureControls() {
    const { camera } = this.#app;
    const code = byId("projector").getBoundingClientRect();
    const isBeside = code.width > 0 && code.width < innerWidth / 2;
    const top =
      Math.max(byId("counters").getBoundingClientRect().bottom, isBeside ? 0 : code.bottom) + 8;
    const right = isBeside ? innerWidth - code.left + 8 : 0;
    const shown = all("#dock > .glass").filter((part) => part.offsetHeight);
    /** @type {(atSide: boolean) => DOMRect[]} */
    const boxes = (atSide) =>
      shown
        .filter((part) => (getComputedStyle(part).alignSelf === "start") === atSide)
        .map((part) => part.getBoundingClientRect());
    const bottom = Math.max(0, ...boxes(false).map((box) => innerHeight - box.top)) + 8;
    const left = Math.max(0, ...boxes(true).map((box) => box.right));
    const { ratio } = camera;
    camera.covered = {
      left: left * ratio,
      right: right * ratio,
      top: top * ratio,
      bottom: bottom * ratio,
    };
  }

  /** @type {(rect: Rect, byHand: boolean) => void} */
  #show(rect, byHand) {
    const { camera, stage } = this.#app;
    const fill = stage.grid ? 1 : this.autoFit.get() ? 0.7 : 0.88;
    this.measureControls();
    const largest = this.framing ? 56 : rect === EMPTY_BOARD ? ROOMY : 24;
    camera.frame(rect, { fill, byHand, largest });
  }

  #makeRoomToDraw() {
    const { camera, session } = this.#app;
    if (this.framing || camera.cellSize >= DRAWABLE * camera.ratio) return;
    const middle = nearestIn(session.world, middleOf(camera.clear()));
    camera.frame(around(middle, 2n, 2n), { largest: ROOMY });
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
    this.#wanted = null;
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
