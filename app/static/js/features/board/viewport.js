/** @import {Position} from "../../core/camera.js" */
/** @import {Rect} from "../../core/geometry.js" */
/** @import {Viewpoint} from "../../core/notes.js" */
/** @import {App} from "../../main.js" */

import {
  around,
  covers,
  max,
  middleOf,
  nearestIn,
  overlap,
  rectFrom,
} from "../../core/geometry.js";
import { extentOf, parseRule } from "../../core/grid.js";
import { positionOf, split } from "../../core/notes.js";
import { derived, Value } from "../../core/value.js";
import { byId } from "../page/dom.js";
import { coveredEdges } from "./covered.js";

/**
 * Who steers the camera. It is always one of these, and any move by hand makes it the first.
 * @typedef {{by: "hand"}
 *   | {by: "fit", isHeld: boolean, showsBody: boolean}
 *   | {by: "autoFit" | "script"}
 *   | {by: "viewpoint", area: Rect}
 *   | {by: "leader", who: number, area: string[] | undefined}} Steering
 * A fit happens once, unless it is held, which keeps it clear of the controls as they change.
 */

export const BY_HAND = /** @type {Steering} */ ({ by: "hand" });
export const AUTO_FIT = /** @type {Steering} */ ({ by: "autoFit" });

const sideOf = (/** @type {Rect} */ { width, height }) => max(width, height);

const EMPTY_BOARD = around({ x: 0n, y: 0n }, 24n, 24n);
const SPARSE = 5000n;
// Nothing has escaped far from a pattern that is smaller than this.
const COMPACT = 250n;
const VIEW_IN_LINK = /^#view=(-?\d{1,20}),(-?\d{1,20}),([1-9]\d{0,19}),([1-9]\d{0,19})\D*$/;
// CSS pixels a cell: the least that can be drawn on, and what is comfortable.
const [DRAWABLE, ROOMY] = matchMedia("(any-pointer: coarse)").matches ? [18, 20] : [8, 16];

/** Steers the camera, and keeps it, the server's idea of our window, and the picture in step. */
export class Viewport {
  /** While a spaceship is followed, what moves a camera with it from one generation to another. */
  chase = new Value(
    /** @type {((camera: App["camera"], from: bigint, to: bigint) => void) | null} */ (null),
  );
  steering = new Value(BY_HAND);
  /** @type {Rect | null} what Fit shows instead of the pattern */
  home = null;
  /** @type {"pattern" | "clearing" | null} what is new in the next frame */
  #arriving = "pattern";
  #asked = "";
  #app;

  /** @param {Pick<App, "session" | "stage" | "camera" | "board">} app */
  constructor(app) {
    const { session, camera, stage } = app;
    this.#app = app;
    if (session.setup.role === "embed") this.steering.set(AUTO_FIT);
    const onResize = new ResizeObserver(() => this.#steer());
    for (const id of ["dock", "board"]) onResize.observe(byId(id));
    addEventListener("hashchange", () => this.showLinkedView());

    session.on("connected", () => {
      this.#asked = "";
      this.#askForWindow();
    });
    camera.moved.onChange(({ byHand }) => {
      if (byHand) this.steering.set(BY_HAND);
      this.#askForWindow();
    });
    session.on("event", ({ event }) => {
      if (event === "load") this.#arriving = "pattern";
      if (event === "clear") this.#arriving ??= "clearing";
    });
    derived(() => parseRule(session.status.get().rule).suffix).onChange(() => {
      const { grid } = parseRule(session.status.get().rule);
      if (session.frame.get()) this.#arriving = "pattern";
      stage.grid = grid && extentOf(grid);
      stage.redraw();
    });
    session.frame.onChange((frame) => frame && this.#take(frame));
  }

  get isAutoFitting() {
    return this.steering.get().by === "autoFit";
  }

  /** @param {Steering} steering */
  handTo(steering) {
    this.steering.set(steering);
    this.#steer();
  }

  /** Shows the body of the pattern, or all of it if the body is what is shown already. */
  async fit({ byHand = false, isHeld = this.home !== null } = {}) {
    const { session } = this.#app;
    const [whole, before] = [this.#whole(), this.steering.get()];
    const bounds = session.frame.get()?.bounds;
    const isSpread = bounds && !this.home && !this.#app.stage.grid && sideOf(bounds) > COMPACT;
    const isSecondPress = byHand && before.by === "fit" && before.showsBody;
    const wantsBody = isSpread && session.link.get() && !isSecondPress && !this.isAutoFitting;
    if (!(wantsBody && byHand)) this.#show(whole, byHand);
    /** @type {Steering} */
    const ours = { by: "fit", isHeld, showsBody: false };
    this.steering.set(ours);
    if (!wantsBody) return;
    const { body } = await session.api.call("extent").catch(() => ({}));
    if (this.steering.get() !== ours) return;
    const showsBody = Boolean(body) && 2n * sideOf(rectFrom(body)) < sideOf(whole);
    this.#show(showsBody ? rectFrom(body) : whole, byHand);
    this.steering.set({ ...ours, showsBody });
  }

  /** @param {App["camera"]["lattice"]} lattice */
  layOut(lattice) {
    const { camera } = this.#app;
    const steering = this.steering.get();
    camera.lattice = lattice;
    camera.goTo(camera.position);
    if (steering.by === "fit") this.fit({ isHeld: steering.isHeld });
    else this.#steer();
  }

  /** @param {Viewpoint} view */
  visit(view) {
    const { camera, session } = this.#app;
    const bounds = session.frame.get()?.bounds;
    if (!view.zoom && bounds) this.#show(bounds, false);
    camera.goTo(positionOf(view, camera.position.scale), true);
    if (!view.span) return;
    const [width, height] = view.span.map(BigInt);
    const area = around({ x: split(view.x)[0], y: split(view.y)[0] }, width, height);
    this.handTo({ by: "viewpoint", area });
  }

  /** @type {(rect: Rect, options: {fill?: number, largest?: number}) => void} as if by hand */
  lookAt(rect, options) {
    this.#measure();
    this.#app.camera.frame(rect, { ...options, byHand: true });
  }

  /** @type {(position: Position, autoFit: boolean) => void} */
  returnTo(position, autoFit) {
    if (this.steering.get().by === "leader") return;
    this.#arriving = null;
    this.steering.set(autoFit ? AUTO_FIT : BY_HAND);
    this.#app.camera.goTo(position);
  }

  showLinkedView() {
    const area = VIEW_IN_LINK.exec(location.hash)?.slice(1);
    if (!area) return;
    this.#arriving = null;
    this.handTo(BY_HAND);
    this.#app.camera.copy(area);
  }

  /** For when controls have just appeared: the cells that were clear of them must stay so. */
  keepInView(view = this.#app.camera.clear()) {
    const { camera, session } = this.#app;
    const [bounds, before] = [session.frame.get()?.bounds, camera.moved.get()];
    const cells = bounds && overlap(view, bounds);
    this.#steer();
    if (camera.moved.get() === before && cells && !covers(camera.inner(), cells))
      camera.frame(cells, { largest: camera.cellSize / camera.ratio });
  }

  /** Has whoever steers do so afresh. */
  #steer() {
    const [{ camera }, steering] = [this.#app, this.steering.get()];
    this.#measure();
    if (steering.by === "autoFit") this.#show(this.#whole(), false);
    else if (steering.by === "fit" && steering.isHeld) this.fit({ isHeld: true });
    else if (steering.by === "viewpoint") camera.frame(steering.area, { fill: 1 });
    else if (steering.by === "leader" && steering.area) camera.copy(steering.area);
  }

  /** @param {import("../../core/frame.js").Frame} frame */
  #take(frame) {
    const { session, stage, board } = this.#app;
    const arrived = this.steering.get().by === "leader" ? null : this.#arriving;
    this.#arriving = null;
    board.apply(frame);
    stage.sparse = frame.population < SPARSE;
    stage.redraw();
    if (arrived === "pattern") this.#greet(frame.generation);
    else if (this.isAutoFitting && this.#hasOutgrownView()) this.#steer();
    if (arrived && !session.contents && session.can("edit")) this.#makeRoomToDraw();
  }

  /** @param {bigint} generation of a pattern's first frame */
  #greet(generation) {
    const { session } = this.#app;
    const { opening, console } = session.labels.get();
    const isAtStart = `${generation}` === session.status.get().start;
    if (opening.view && isAtStart && !this.home) this.visit(opening.view);
    else if (this.isAutoFitting) this.#steer();
    // A machine's card comes a moment later, and would cover its lamps.
    else this.fit({ isHeld: Boolean(console || this.home) });
  }

  /** All that there is to fit. */
  #whole() {
    const { session } = this.#app;
    const { grid } = parseRule(session.status.get().rule);
    const cells = session.contents ?? EMPTY_BOARD;
    return this.home ?? (grid ? extentOf(grid, cells) : cells);
  }

  #measure() {
    const { camera } = this.#app;
    camera.covered = coveredEdges(camera.ratio);
  }

  /** @type {(rect: Rect, byHand: boolean) => void} */
  #show(rect, byHand) {
    const { camera, stage } = this.#app;
    const fill = stage.grid ? 1 : this.isAutoFitting ? 0.7 : 0.88;
    this.#measure();
    const largest = this.home ? 56 : rect === EMPTY_BOARD ? ROOMY : 24;
    camera.frame(rect, { fill, byHand, largest });
  }

  #makeRoomToDraw() {
    const { camera, session } = this.#app;
    if (this.home || camera.cellSize >= DRAWABLE * camera.ratio) return;
    if (!this.isAutoFitting) this.steering.set(BY_HAND);
    const middle = nearestIn(session.world, middleOf(camera.clear()));
    camera.frame(around(middle, 2n, 2n), { largest: ROOMY });
  }

  #hasOutgrownView() {
    const bounds = this.#app.session.contents;
    const view = this.#app.camera.clear();
    if (!bounds) return false;
    const dwarfed = 4n * bounds.width < view.width && 4n * bounds.height < view.height;
    return dwarfed || !this.#app.camera.shows(bounds);
  }

  #askForWindow() {
    const { camera, session } = this.#app;
    const window = camera.window();
    const description = JSON.stringify(window);
    if (description !== this.#asked) session.socket.send({ type: "view", ...window });
    this.#asked = description;
  }
}
