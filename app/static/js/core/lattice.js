/** @import {Camera} from "./camera.js" */
/** @import {Cell, Rect} from "./geometry.js" */
/** @typedef {{context: CanvasRenderingContext2D, camera: Camera, theme: {shades: Uint32Array}}} Surface */

import { line } from "./geometry.js";

/** The shape of cells, and how they lie on the screen. These are squares. */
export class Lattice {
  /** How far each row lies to the left of the one above, in cells. */
  skew = 0;
  /** The steps to the cells that share a side with one. No line lets such a step through. */
  sides = [
    [1n, 0n],
    [0n, 1n],
    [-1n, 0n],
    [0n, -1n],
  ];

  /** @type {(from: Cell, to: Cell) => Iterable<Cell>} after `from`, each touching the last */
  line(from, to) {
    return line(from, to);
  }

  /** @param {number} width of a dot, in whole pixels */
  rowHeight(width) {
    return width;
  }

  /** @type {(x: number, y: number) => number[]} the cell that holds a point, both in cells */
  holding(x, y) {
    return [Math.floor(x), Math.floor(y)];
  }

  /**
   * Shows what `paint` draws at a unit a cell, counting from `origin`.
   * @type {(on: Surface, origin: Cell, paint: (context: CanvasRenderingContext2D) => void) => void}
   */
  project({ context, camera }, origin, paint) {
    context.save();
    context.transform(camera.cellSize, 0, ...camera.stepOf(0, 1), ...camera.cornerOf(origin));
    paint(context);
    context.restore();
  }

  /** @type {(on: Surface, rect: Rect, margin: number) => void} adds its outline to the path */
  trace({ context, camera }, rect, margin) {
    const [left, top] = camera.cornerOf(rect);
    const [width] = camera.stepOf(Number(rect.width), 0);
    const [slant, height] = camera.stepOf(0, Number(rect.height));
    context.moveTo(left - margin, top - margin);
    context.lineTo(left + width + margin, top - margin);
    context.lineTo(left + slant + width + margin, top + height + margin);
    context.lineTo(left + slant - margin, top + height + margin);
    context.closePath();
  }

  /** @type {(on: Surface, cell: Cell, gap: number) => void} */
  fillCell({ context, camera }, cell, gap) {
    const [[x, y], size] = [camera.pointOf(cell), Math.max(camera.cellSize - gap, 1)];
    context.fillRect(x + gap, y + gap, size, size);
  }

  /** @type {(on: Surface, rect: Rect, colour: string, thickness: number) => void} */
  drawGrid({ context, camera }, rect, colour, thickness) {
    const [left, top, width, height] = camera.boxOf(rect);
    context.fillStyle = colour;
    for (let x = 0; x <= width; x += camera.cellSize)
      context.fillRect(left + x, top, thickness, height);
    for (let y = 0; y <= height; y += camera.cellSize)
      context.fillRect(left, top + y, width, thickness);
  }
}
