/** @import {Rect} from "../core/geometry.js" */
/** @import {Placement} from "../core/placement.js" */
/** @import {Cutting} from "../render/picture.js" */
/** @import {Stage} from "../render/stage.js" */
/** @import {Stepped} from "./stepped.js" */
import { areaOf } from "../core/geometry.js";
import { fieldsOf, placed, unturned } from "../core/placement.js";
import { drawPiece, extentOf } from "./stepped.js";

/** A selection's cells, floating. Only this page shows them moved, until they are put down. */
export class Lifted {
  /** The first revision of the board that has them in their new place, once the server has said. */
  revision = Infinity;
  /** @type {Stepped | null} */
  later = null;
  /** @type {Cutting | null} */
  #cutting = null;

  /** @param {Rect} from */
  constructor(from) {
    this.from = from;
    /** @type {Placement} */
    this.to = unturned(from);
  }

  get hasMoved() {
    const { from, to } = this;
    return to.x !== from.x || to.y !== from.y || to.turns > 0 || to.flip || this.later !== null;
  }

  /** Where its cells lie, which stepping takes away from `to`. */
  get extent() {
    return this.later ? extentOf(this.later, this.to) : this.to;
  }

  /** @param {string} mode */
  command(mode) {
    const { from, to, later } = this;
    const [x, y] = (later?.shift ?? [0, 0]).map(BigInt);
    const fields = fieldsOf({ ...to, ...placed({ ...from, x, y }, to) });
    return {
      type: "move",
      area: areaOf(from),
      ...fields,
      generations: later?.generations ?? 0,
      mode,
    };
  }

  /** @param {Stage} stage */
  draw(stage) {
    const { context, theme, picture } = stage;
    const fresh = picture.cut(this.from);
    if (fresh && (fresh.isWhole || !this.#cutting?.isWhole)) this.#cutting = fresh;
    context.save();
    stage.fill(this.from, `${theme.board}e0`);
    context.globalCompositeOperation = theme.cellsOnly;
    if (this.later) drawPiece(stage, this.later, this.to);
    else if (this.#cutting) stage.drawPlaced(this.#cutting.image, this.#cutting.box, this.to);
    context.restore();
  }
}
