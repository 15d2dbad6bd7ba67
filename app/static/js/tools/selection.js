/** @import {Cell, Rect} from "../core/geometry.js" */
/** @import {App} from "../main.js" */
/** @import {Drag} from "./gestures.js" */
import { areaOf, holds, nearestIn, spanning } from "../core/geometry.js";
import { Value } from "../core/value.js";

/** A rectangle, and what can be done to it. The server does the work, so size does not matter. */
export class Selection {
  rect = new Value(/** @type {Rect | null} */ (null));
  /** @type {Rect | null} where it is being dragged to */
  #carried = null;
  #app;

  /** @param {Pick<App, "session" | "stage" | "camera">} app */
  constructor(app) {
    this.#app = app;
    this.rect.onChange(() => app.stage.redraw());
    app.stage.layers.add(() => this.#draw());
  }

  /** @type {(cell: Cell) => Drag} */
  press(cell) {
    const rect = this.rect.get();
    const canMove = rect && holds(rect, cell) && this.#app.session.setup.canEdit;
    return canMove ? this.#carry(rect, cell) : this.#stretch(cell);
  }

  /** The query that limits an export, or a question, to the selection. */
  query() {
    const rect = this.rect.get();
    return rect ? `?area=${areaOf(rect)}` : "";
  }

  /** @type {(type: string, fields?: object) => void} */
  edit(type, fields) {
    const rect = this.rect.get();
    if (rect) this.#app.session.send({ type, area: areaOf(rect), ...fields });
  }

  /** @type {(dx: bigint, dy: bigint) => void} */
  nudge(dx, dy) {
    const rect = this.rect.get();
    if (rect) this.#move({ ...rect, x: rect.x + dx, y: rect.y + dy }, 0, false);
  }

  /**
   * Flips left to right, then turns clockwise, about the middle.
   * @type {(turns: number, flip: boolean) => void}
   */
  turn(turns, flip) {
    const rect = this.rect.get();
    if (!rect) return;
    const { x, y, width, height } = rect;
    const lean = (width - height) / 2n;
    const sideways = { x: x + lean, y: y - lean, width: height, height: width };
    this.#move(turns % 2 ? sideways : rect, turns, flip);
  }

  /** @type {(to: Rect, turns: number, flip: boolean) => Promise<void>} */
  async #move(to, turns, flip) {
    const from = this.rect.get();
    if (!from) return;
    this.rect.set(to);
    const command = { type: "move", area: areaOf(from), x: `${to.x}`, y: `${to.y}`, turns, flip };
    const { error } = await this.#app.session.send(command);
    if (error && this.rect.get() === to) this.rect.set(from);
  }

  /** @type {(start: Cell) => Drag} */
  #stretch(start) {
    const { world } = this.#app.session;
    const before = this.rect.get();
    this.rect.set(null);
    return {
      move: (cell) => {
        const hasMoved = this.rect.get() || cell.x !== start.x || cell.y !== start.y;
        if (hasMoved) this.rect.set(spanning(nearestIn(world, start), nearestIn(world, cell)));
      },
      finish: () => {},
      cancel: () => this.rect.set(before),
    };
  }

  /** @type {(rect: Rect, grip: Cell) => Drag} */
  #carry(rect, grip) {
    return {
      move: ({ x, y }) => {
        this.#carried = { ...rect, x: rect.x + x - grip.x, y: rect.y + y - grip.y };
      },
      finish: () => {
        const to = this.#carried ?? rect;
        this.#carried = null;
        if (to.x !== rect.x || to.y !== rect.y) this.#move(to, 0, false);
      },
      cancel: () => {
        this.#carried = null;
      },
    };
  }

  #draw() {
    const { stage, camera } = this.#app;
    const { context } = stage;
    const [rect, carried] = [this.rect.get(), this.#carried];
    if (!rect) return;
    if (carried) {
      const [[fromX, fromY], [toX, toY]] = [camera.pointOf(rect), camera.pointOf(carried)];
      context.save();
      context.fillStyle = `${stage.theme.board}cc`;
      context.fillRect(...stage.boxOf(rect));
      context.beginPath();
      context.rect(...stage.boxOf(carried));
      context.clip();
      stage.drawCellsAgain(toX - fromX, toY - fromY);
      context.restore();
    }
    stage.outline(carried ?? rect, { wash: 0.12 });
  }
}
