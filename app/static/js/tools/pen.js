/** @import {Cell} from "../core/geometry.js" */
/** @import {App} from "../main.js" */
/** @import {Drag} from "./gestures.js" */

import { holds } from "../core/geometry.js";
import { Ink, Stroke } from "../core/ink.js";
import { Value } from "../core/value.js";
import { t } from "../core/words.js";

/** Draws or erases, as a stroke's first cell decides. A stroke is one command, and one undo. */
export class Pen {
  cursor = "crosshair";
  needs = /** @type {const} */ ("edit");
  ink = new Ink();
  /** What it draws. */
  state = new Value(1);
  /** Whether it draws straight lines even without Shift. */
  isStraight = new Value(false);
  /** @type {Stroke | null} */
  stroke = null;
  #app;

  /** @param {Pick<App, "session" | "stage" | "camera" | "board">} app */
  constructor(app) {
    const { session, stage } = app;
    this.#app = app;
    session.on("connected", () => this.ink.restart());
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
    if (name === undefined) return state ? t("alive") : t("dead");
    return name ? t("state {state}, {name}", { state, name }) : t("state {state}", { state });
  }

  /** @type {(cell: Cell) => Drag | null} */
  press(cell) {
    const { session, camera } = this.#app;
    if (camera.zoom) {
      session.notify(t("Zoom in to draw."));
      return null;
    }
    const { world } = session;
    const hasRoom = () => (this.stroke?.cells.size ?? 0) < session.setup.maxCells;
    const state = this.stateAt(cell) === this.state.get() ? 0 : this.state.get();
    const stroke = new Stroke(cell, state, (next) => hasRoom() && holds(world, next));
    this.stroke = stroke;
    this.ink.strokes.add(stroke);
    return {
      move: (next, withShift) => {
        if (camera.zoom) return;
        if (withShift || this.isStraight.get()) stroke.straightenTo(next);
        else stroke.extendTo(next);
      },
      finish: () => this.#send(stroke),
      cancel: () => {
        this.stroke = null;
        this.ink.strokes.delete(stroke);
      },
    };
  }

  /** @param {Stroke} stroke */
  async #send(stroke) {
    const { session, stage } = this.#app;
    const cells = Array.from(stroke.cells.values(), ({ x, y }) => [x, y].map(compact));
    this.stroke = null;
    const ink = stroke.state > 1 ? { state: stroke.state } : { alive: stroke.state > 0 };
    const answer = cells.length ? await session.send({ type: "set", cells, ...ink }) : {};
    stroke.revision = answer.revision ?? 0;
    this.ink.dryUpTo(session.revision);
    stage.redraw();
  }
}

/** @type {(number: bigint) => number | string} */
const compact = (number) => (Number.isSafeInteger(Number(number)) ? Number(number) : `${number}`);
