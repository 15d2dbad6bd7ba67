/** @import {Cell} from "../core/geometry.js" */
/** @import {App} from "../main.js" */
/** @import {Drag} from "./gestures.js" */
/** @import {Tools} from "./tools.js" */

import { holds, middleOf, nearestIn } from "../core/geometry.js";
import { Value } from "../core/value.js";

const SMALLEST_CELL = 8;

/** A cursor that the keyboard moves, and presses the active tool with. */
export class Caret {
  cell = new Value(/** @type {Cell | null} */ (null));
  /** What a screen reader should say of it. */
  description = new Value("");
  /** @type {Drag | null} */
  #drag = null;
  #app;
  #tools;

  /**
   * @param {Pick<App, "session" | "stage" | "camera">} app
   * @param {Tools} tools
   */
  constructor(app, tools) {
    this.#app = app;
    this.#tools = tools;
    this.cell.onChange(() => this.#report());
    app.stage.layers.add((stage) => {
      const cell = this.cell.get();
      if (cell) stage.outline({ ...cell, width: 1n, height: 1n }, { margin: 1 });
    });
    app.camera.moved.onChange(() => this.#stayInView());
    addEventListener("keyup", ({ key }) => key === "Shift" && this.#release());
    addEventListener("blur", () => this.#release());
  }

  toggle() {
    const { camera, session, stage } = this.#app;
    const shortfall = (SMALLEST_CELL * camera.ratio) / camera.cellSize;
    if (!this.cell.get() && shortfall > 1) camera.zoomBy(shortfall);
    this.cell.set(this.cell.get() ? null : nearestIn(session.world, middleOf(camera.clear())));
    stage.canvas.focus();
  }

  /** @type {(dx: bigint, dy: bigint, dragging: boolean) => void} */
  move(dx, dy, dragging) {
    const { camera, session } = this.#app;
    const from = this.cell.get();
    if (!from) return;
    const to = nearestIn(session.world, { x: from.x + dx, y: from.y + dy });
    if (dragging) this.#drag ??= this.#tools.press(from, false);
    this.#drag?.move(to);
    this.cell.set(to);
    camera.reveal(to);
  }

  click() {
    const cell = this.cell.get();
    if (cell) this.#tools.press(cell, false)?.finish();
    this.#report();
  }

  #stayInView() {
    const { camera, session } = this.#app;
    const cell = this.cell.get();
    if (cell && !holds(camera.clear(), cell)) {
      this.cell.set(nearestIn(session.world, nearestIn(camera.inner(), cell)));
    }
  }

  #release() {
    this.#drag?.finish();
    this.#drag = null;
    this.#app.stage.redraw();
  }

  #report() {
    const cell = this.cell.get();
    this.description.set(cell ? `${cell.x}, ${cell.y}: ${this.#tools.pen.nameAt(cell)}` : "");
    this.#tools.pointer.set(cell);
    this.#app.stage.redraw();
  }
}
