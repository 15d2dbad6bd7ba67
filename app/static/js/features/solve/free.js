/** @import {Cell, Rect} from "../../core/geometry.js" */
/** @import {Stage} from "../../render/stage.js" */
/** @import {Drag} from "../../tools/gestures.js" */

import { cellsIn, grown, holds, line } from "../../core/geometry.js";

/** @type {(cell: Cell) => string} as a line of a Life 1.06 file */
const keyOf = ({ x, y }) => `${x} ${y}`;

/** The cells that Finish it may change. They begin as a margin, and a stroke adds or removes some. */
export class FreeCells {
  /** @type {Map<string, Cell>} */
  #cells = new Map();
  #stage;

  /**
   * @param {Stage} stage
   * @param {Rect} kept
   * @param {bigint} margin
   */
  constructor(stage, kept, margin) {
    this.#stage = stage;
    for (const cell of cellsIn(grown(kept, margin))) this.#set(cell, !holds(kept, cell));
  }

  /** As a pattern file, or empty if there are none. */
  get text() {
    return this.#cells.size ? ["#Life 1.06", ...this.#cells.keys()].join("\n") : "";
  }

  /** @type {(start: Cell) => Drag} The first cell decides whether it frees cells or keeps them. */
  press(start) {
    const [before, isFreeing] = [new Map(this.#cells), !this.#cells.has(keyOf(start))];
    let last = start;
    this.#set(start, isFreeing);
    return {
      move: (to) => {
        for (const cell of line(last, to)) this.#set(cell, isFreeing);
        last = to;
      },
      finish: () => {},
      cancel: () => {
        this.#cells = before;
      },
    };
  }

  /** A dot in each, which shows on live and dead cells alike. */
  draw() {
    const { context, camera, theme } = this.#stage;
    const side = Math.max(camera.cellSize / 3, 1);
    for (const cell of this.#cells.values()) {
      const [x, y, width, height] = camera.boxOf({ ...cell, width: 1n, height: 1n });
      context.fillStyle = `${theme.board}90`;
      context.fillRect(x, y, width, height);
      context.fillStyle = theme.mark;
      context.fillRect(x + (width - side) / 2, y + (height - side) / 2, side, side);
    }
  }

  /** @type {(cell: Cell, isFree: boolean) => void} */
  #set(cell, isFree) {
    if (isFree) this.#cells.set(keyOf(cell), cell);
    else this.#cells.delete(keyOf(cell));
    this.#stage.redraw();
  }
}
