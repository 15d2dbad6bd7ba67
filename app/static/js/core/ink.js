/** @import {Cell} from "./geometry.js" */
/** @import {Lattice} from "./lattice.js" */

/** @type {(cell: Cell) => string} */
const keyOf = ({ x, y }) => `${x},${y}`;

/** The cells of one drawing gesture. */
export class Stroke {
  /** @type {Map<string, Cell>} */
  cells = new Map();
  /** The first revision of the board that includes it, once the server has said. */
  revision = Infinity;

  /**
   * @param {Cell} start
   * @param {number} state
   * @param {(cell: Cell, stroke: Stroke) => Cell[]} marks the cells that the pen inks there
   */
  constructor(start, state, marks = (cell) => [cell]) {
    this.state = state;
    this.marks = marks;
    this.last = start;
    this.add([start]);
  }

  /** @param {Cell} cell */
  has(cell) {
    return this.cells.has(keyOf(cell));
  }

  /** @param {Iterable<Cell>} path */
  add(path) {
    for (const step of path) {
      for (const cell of this.marks(step, this)) this.cells.set(keyOf(cell), cell);
    }
  }

  /** @type {(cell: Cell, lattice: Lattice) => void} */
  extendTo(cell, lattice) {
    this.add(lattice.line(this.last, cell));
    this.last = cell;
  }

  /** @type {(path: Iterable<Cell>, last: Cell) => void} */
  become(path, last) {
    this.cells.clear();
    this.add(path);
    this.last = last;
  }
}

/** Strokes that are shown ahead of the server, until a frame has them. */
export class Ink {
  /** @type {Set<Stroke>} */
  strokes = new Set();

  /**
   * What the latest stroke over a cell made of it, if any has touched it.
   * @param {Cell} cell
   */
  at(cell) {
    return [...this.strokes].findLast((stroke) => stroke.has(cell))?.state;
  }

  /** @param {number} revision */
  dryUpTo(revision) {
    for (const stroke of this.strokes) {
      if (stroke.revision <= revision) this.strokes.delete(stroke);
    }
  }

  /** Revisions start again with each connection, whose first frame has all that was acknowledged. */
  restart() {
    for (const stroke of this.strokes) {
      if (stroke.revision !== Infinity) stroke.revision = 0;
    }
  }
}
