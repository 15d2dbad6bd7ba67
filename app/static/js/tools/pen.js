/** @import {Cell} from "../core/geometry.js" */
/** @import {Lattice} from "../core/lattice.js" */
/** @import {App} from "../main.js" */
/** @import {Drag} from "./gestures.js" */

import { holds } from "../core/geometry.js";
import { Ink, Stroke } from "../core/ink.js";
import { Value } from "../core/value.js";
import { t, tc, tn } from "../core/words.js";

/**
 * @typedef {(cell: Cell) => Cell[]} Spread
 * @typedef {(from: Cell, to: Cell, lattice: Lattice) => Cell[]} Outline
 * @typedef {object} Figure What a gesture draws.
 * @property {string} [icon]
 * @property {Outline} [outline] in place of the pointer's path
 * @property {(cell: Cell) => unknown} [tap] in place of any drag
 */

/** @type {Figure} */
export const FREEHAND = {};
/** @type {Outline} */
export const straight = (from, to, lattice) => [from, ...lattice.line(from, to)];
/** @type {Spread} */
const alone = (cell) => [cell];

/**
 * A tap toggles a cell, and a drag draws wherever it starts. Either is one command, and one undo.
 */
export class Pen {
  cursor = "crosshair";
  needs = /** @type {const} */ ("edit");
  ink = new Ink();
  /** What it draws. */
  state = new Value(1);
  isErasing = new Value(false);
  figure = new Value(FREEHAND);
  /** The cells that it covers when it is at one. */
  dab = alone;
  /** A cell and its mirror images. */
  images = alone;
  /** @type {Stroke | null} if it follows the pointer */
  stroke = null;
  #app;

  /** @param {Pick<App, "session" | "stage" | "camera" | "board">} app */
  constructor(app) {
    const { session, stage } = app;
    this.#app = app;
    session.on("connected", () => this.ink.restart());
    session.on("done", ({ command }) => command.type === "clear" && this.isErasing.set(false));
    session.frame.onChange((frame) => this.ink.dryUpTo(frame?.revision ?? 0));
    stage.layers.add(() => {
      for (const stroke of this.ink.strokes) {
        stage.drawStroke(stroke, stage.theme.states[stroke.state] ?? stage.theme.ink);
      }
    });
  }

  /** @param {Cell} cell */
  stateAt(cell) {
    return this.ink.at(cell) ?? this.#app.board.stateAt(cell);
  }

  /** @param {Cell} cell */
  nameAt(cell) {
    const state = this.stateAt(cell);
    const name = this.#app.session.stateNames[state];
    if (name === undefined) return state ? tc("a cell", "alive") : tc("a cell", "dead");
    return name ? t("state {state}, {name}", { state, name }) : t("state {state}", { state });
  }

  /** @type {(start: Cell) => Drag | null} */
  press(start) {
    const { session, camera } = this.#app;
    if (camera.zoom) {
      session.notify(t("Zoom in to draw."));
      return null;
    }
    const { outline, tap } = this.isErasing.get() ? FREEHAND : this.figure.get();
    if (tap) return { move: () => {}, finish: () => tap(start), cancel: () => {} };
    const wasDrawn = this.stateAt(start) === this.state.get();
    const stroke = this.#begin(start, this.dab);
    let isTap = true;
    this.stroke = outline ? null : stroke;
    return {
      move: (next, withShift) => {
        if (camera.zoom || (next.x === stroke.last.x && next.y === stroke.last.y)) return;
        isTap = false;
        if (outline || withShift)
          stroke.become((outline ?? straight)(start, next, camera.lattice), next);
        else stroke.extendTo(next, camera.lattice);
      },
      finish: () => {
        if (isTap && wasDrawn) stroke.state = 0;
        this.#send(stroke);
      },
      cancel: () => {
        this.stroke = null;
        this.ink.strokes.delete(stroke);
      },
    };
  }

  /** @param {Cell[]} cells as one stroke */
  lay(cells) {
    const stroke = this.#begin(cells[0], alone);
    stroke.add(cells);
    this.#send(stroke);
  }

  /** @type {(start: Cell, dab: Spread) => Stroke} */
  #begin(start, dab) {
    const { world, setup } = this.#app.session;
    const stroke = new Stroke(start, this.isErasing.get() ? 0 : this.state.get(), (cell, soFar) =>
      dab(cell)
        .flatMap((one) => (soFar.has(one) ? [] : this.images(one)))
        .filter((one, at) => soFar.cells.size + at < setup.maxCells && holds(world, one)),
    );
    this.ink.strokes.add(stroke);
    return stroke;
  }

  /** @param {Stroke} stroke */
  async #send(stroke) {
    const { session, stage } = this.#app;
    const cells = Array.from(stroke.cells.values(), ({ x, y }) => [x, y].map(compact));
    this.stroke = null;
    const most = session.setup.maxCells;
    if (cells.length >= most)
      session.notify(
        tn("A stroke stops at {count} cell.", "A stroke stops at {count} cells.", most),
      );
    const ink = stroke.state > 1 ? { state: stroke.state } : { alive: stroke.state > 0 };
    const answer = cells.length ? await session.send({ type: "set", cells, ...ink }) : {};
    stroke.revision = answer.revision ?? 0;
    this.ink.dryUpTo(session.revision);
    stage.redraw();
  }
}

/** @type {(number: bigint) => number | string} */
const compact = (number) => (Number.isSafeInteger(Number(number)) ? Number(number) : `${number}`);
