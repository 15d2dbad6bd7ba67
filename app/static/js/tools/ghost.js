/** @import {Cell} from "../core/geometry.js" */
/** @import {Magnet, Placement} from "../core/placement.js" */
/** @import {App} from "../main.js" */
/** @import {Drag} from "./gestures.js" */
/** @import {Command} from "../net/outbox.js" */
/** @import {Stepped} from "./stepped.js" */

import { around, holds, middleOf } from "../core/geometry.js";
import { fieldsOf, shifted, turned, unturned } from "../core/placement.js";
import { Value } from "../core/value.js";
import { blankContext } from "../render/canvas.js";
import { drawPiece, extentOf, keptOnBoard } from "./stepped.js";

/**
 * @typedef {{pattern: string} | {library: string}} Source
 * @typedef {{name: string, rule: string, full_rule?: string, notices: string[], width: number | bigint,
 *   height: number | bigint, zoom: number, columns: number, pixels: string}} Preview
 * @typedef {Placement & {fitted?: Stepped}} Pose where it has snapped to, it may be `fitted` too
 * @typedef {{source: Source, preview: Preview, image: HTMLCanvasElement}} Load
 */

/** A pattern that floats over the board until it is placed. */
export class Ghost {
  load = new Value(/** @type {Load | null} */ (null));
  /** @type {Magnet} */
  magnet = () => undefined;
  /** @type {Pose} where it rests while no mouse is over the board, as when one has gone to Rotate */
  #home = unturned({ x: 0n, y: 0n, width: 1n, height: 1n });
  /** @type {Pose | null} */
  #underMouse = null;
  /** @type {Pose | null} where it last snapped under the mouse, which is where it will then rest */
  #lastSnap = null;
  /** @type {Stepped | null} */
  #later = null;
  /** What snapping has made of it, if anything. */
  fitted = new Value(/** @type {Stepped | undefined} */ (undefined));
  /** @type {Promise<boolean> | null} a step that is on its way, and whether it comes */
  stepping = null;
  #isParked = false;
  #app;
  #mode;

  /**
   * @param {Pick<App, "session" | "stage" | "camera">} app
   * @param {Value<string>} mode
   */
  constructor(app, mode) {
    this.#app = app;
    this.#mode = mode;
    this.load.onChange(() => app.stage.redraw());
    app.stage.layers.add(() => this.#draw());
  }

  get placement() {
    return this.#underMouse ?? this.#home;
  }

  get later() {
    return this.fitted.peek() ?? this.#later;
  }

  /** Where its cells lie, which stepping takes away from its placement. */
  get extent() {
    return this.later ? extentOf(this.later, this.placement) : this.placement;
  }

  /** @returns {Command} what placing it would send */
  command() {
    const fields = fieldsOf({ ...this.placement, ...this.extent });
    const how = { generations: this.later?.generations ?? 0, mode: this.#mode.get() };
    return { type: "paste", ...(this.later?.source ?? this.load.get()?.source), ...fields, ...how };
  }

  /** Returns a way to give it another generation, which does nothing once it has been let go. */
  beginStep() {
    const load = this.load.get();
    this.#settle({ ...this.placement, fitted: undefined });
    return (/** @type {Stepped | null} */ later) => {
      if (load !== this.load.get()) return;
      this.#later = later;
      this.#settle(this.placement);
    };
  }

  /** @type {(source: Source, preview: Preview) => void} */
  pickUp(source, preview) {
    const { camera, stage } = this.#app;
    const view = camera.clear();
    const rect = around(middleOf(view), BigInt(preview.width), BigInt(preview.height));
    [this.#later, this.stepping] = [null, null];
    this.#settle(unturned(rect));
    this.load.set({ source, preview, image: imageOf(preview, stage.theme.mark) });
    if (rect.width > view.width || rect.height > view.height)
      camera.frame(rect, { fill: 0.7, byHand: true });
  }

  /** @param {boolean} isParked if so, it stays put for a mouse as it does for a finger */
  park(isParked) {
    this.#isParked = isParked;
    this.#settle(this.placement);
  }

  /** @param {Cell | null} cell */
  hover(cell) {
    this.#underMouse = cell && !this.#isParked ? this.#snapped(this.#centredOn(cell)) : null;
    if (this.#underMouse?.fitted) this.#lastSnap = this.#underMouse;
    if (!cell) [this.#home, this.#lastSnap] = [this.#lastSnap ?? this.#home, null];
    this.fitted.set(this.placement.fitted);
    this.#app.stage.redraw();
  }

  /** @type {(dx: bigint, dy: bigint) => void} */
  nudge(dx, dy) {
    this.#settle(shifted(this.placement, dx, dy));
  }

  /** @type {(turns: number, flip: boolean) => void} */
  turn(turns, flip) {
    this.#settle(turned(this.placement, turns, flip));
  }

  /**
   * A click places it. A finger, which cannot hover, only carries it.
   * @type {(cell: Cell, byTouch: boolean) => Drag}
   */
  press(cell, byTouch) {
    const [before, onlyCarries] = [this.#home, byTouch || this.#isParked];
    const isOnIt = onlyCarries && (holds(before, cell) || holds(this.extent, cell));
    // A large part covers places that it could snap to, so a press on it may mean one of those.
    const isGripped = isOnIt && (before.fitted || !this.magnet(this.#centredOn(cell)));
    const gripped = isGripped ? before : this.#centredOn(cell);
    this.#settle(isGripped ? before : this.#snapped(gripped));
    return {
      move: ({ x, y }) => this.#settle(this.#snapped(shifted(gripped, x - cell.x, y - cell.y))),
      finish: () => onlyCarries || this.place(),
      cancel: () => this.#settle(before),
    };
  }

  async place() {
    const load = this.load.get();
    if (this.stepping && !(await this.stepping)) return;
    if (!load || load !== this.load.get()) return;
    const command = this.command();
    this.load.set(null);
    const { error } = await this.#app.session.send(command);
    if (error && !this.load.get()) this.load.set(load);
  }

  /** @type {(cell: Cell) => Placement} */
  #centredOn(cell) {
    const home = this.#home;
    return keptOnBoard(
      this.#later,
      { ...home, ...around(cell, home.width, home.height) },
      this.#app.session.world,
    );
  }

  /** @type {(placement: Placement) => Pose} */
  #snapped(placement) {
    return this.magnet(placement) ?? { ...placement, fitted: undefined };
  }

  /** @param {Pose} pose */
  #settle(pose) {
    this.#home = keptOnBoard(pose.fitted ?? this.#later, pose, this.#app.session.world);
    this.#lastSnap = null;
    this.hover(null);
  }

  #draw() {
    const load = this.load.get();
    if (!load) return;
    const { stage } = this.#app;
    const { context } = stage;
    context.save();
    stage.fill(this.extent, `${stage.theme.board}90`);
    context.globalAlpha = 0.85;
    drawPiece(stage, this.later ?? { ...load, corner: [0, 0] }, this.placement);
    context.restore();
    stage.outline(this.extent, { dashed: true, margin: 3 });
  }
}

/** @type {(preview: Preview, colour: string) => HTMLCanvasElement} */
export function imageOf({ pixels, columns }, colour) {
  const dots = atob(pixels);
  const context = blankContext(columns, dots.length / columns);
  context.fillStyle = colour;
  for (let dot = 0; dot < dots.length; dot++) {
    context.globalAlpha = dots.charCodeAt(dot) > 1 ? 0.4 : 1;
    if (dots.charCodeAt(dot)) context.fillRect(dot % columns, Math.floor(dot / columns), 1, 1);
  }
  return context.canvas;
}
