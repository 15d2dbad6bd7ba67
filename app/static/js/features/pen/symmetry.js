/**
 * Drawing with mirrors. They are reflections on the screen, and so suit any shape of cell.
 * Their axes cross in the middle of the view as it was when they were turned on.
 */
/** @import {Cell, Rect} from "../../core/geometry.js" */
/** @import {App} from "../../main.js" */

import { grown, holds, middleOf, nearestIn, spanning } from "../../core/geometry.js";
import { effect, Value } from "../../core/value.js";

// Cells from the view, beyond which the axes come along rather than draw where nobody is looking.
const LEASH = 1000n;
/** The direction of each axis. The first makes two copies, the first two make four, and all eight. */
const AXES = [
  [0, 1],
  [1, 0],
  [1, 1],
  [1, -1],
];

export class Symmetry {
  copies = new Value(1);
  /** @type {Rect} The axes cross at its middle: of one cell, or of two by two. */
  #hub = { x: 0n, y: 0n, width: 1n, height: 1n };
  #app;

  /** @param {App} app */
  constructor(app) {
    const { camera, stage } = app;
    this.#app = app;
    stage.layers.add(() => this.#isShown && this.#drawAxes());
    effect(() => [this.#isShown, this.copies.get(), stage.redraw()]);
    camera.moved.onChange(() => holds(grown(camera.visible(), LEASH), this.#hub) || this.#centre());
  }

  /** @param {number} copies */
  toggle(copies) {
    if (this.copies.get() === 1 || !holds(this.#app.camera.clear(), this.#hub)) this.#centre();
    this.copies.set(this.copies.get() === copies ? 1 : copies);
  }

  /** @type {(cell: Cell) => Cell[]} itself first */
  images(cell) {
    const copies = this.copies.get();
    if (copies === 1) return [cell];
    const [[x, y], [hubX, hubY]] = [this.#app.camera.middleOf(cell), this.#crossing];
    const [a, b] = [x - hubX, y - hubY];
    // biome-ignore format: two for the first axis, four for the first two, and then the diagonals'
    const offsets = [[a, b], [-a, b], [a, -b], [-a, -b], [b, a], [-b, a], [b, -a], [-b, -a]];
    return offsets
      .slice(0, copies)
      .map(([dx, dy]) => this.#app.camera.cellAt(hubX + dx, hubY + dy));
  }

  get #isShown() {
    const { tools } = this.#app;
    return this.copies.get() > 1 && tools.isUsing("draw") && !tools.held;
  }

  get #crossing() {
    const { x, y, width, height } = this.#hub;
    const [first, last] = [
      { x, y },
      { x: x + width - 1n, y: y + height - 1n },
    ].map((cell) => this.#app.camera.middleOf(cell));
    return [(first[0] + last[0]) / 2, (first[1] + last[1]) / 2];
  }

  /** A board with edges has a middle of its own, which is used if it is in view. */
  #centre() {
    const { camera, session, stage } = this.#app;
    const [view, { grid }] = [camera.clear(), stage];
    const isBoards = grid && holds(view, middleOf(grid));
    const cell = isBoards ? middleOf(grid) : nearestIn(session.world, middleOf(view));
    // A mirror can stand between two columns only if they are upright.
    const isUpright = camera.middleOf(cell)[0] === camera.middleOf({ ...cell, y: cell.y + 1n })[0];
    const back = isBoards && isUpright && (grid.width | grid.height) % 2n === 0n ? 1n : 0n;
    this.#hub = spanning(cell, { x: cell.x - back, y: cell.y - back });
  }

  #drawAxes() {
    const { camera, stage } = this.#app;
    const { context } = stage;
    const [x, y] = this.#crossing;
    const far = Math.abs(x) + Math.abs(y) + camera.width + camera.height;
    context.save();
    context.strokeStyle = stage.theme.mark;
    context.lineWidth = camera.ratio;
    context.beginPath();
    for (const [dx, dy] of AXES.slice(0, this.copies.get() / 2)) {
      context.moveTo(x - far * dx, y - far * dy);
      context.lineTo(x + far * dx, y + far * dy);
    }
    context.stroke();
    context.restore();
  }
}
