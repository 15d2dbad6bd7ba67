/** The lattice of a hexagonal rule. It is loaded when a board first has one. */
/** @import {Camera} from "../../core/camera.js" */
/** @import {Cell, Rect} from "../../core/geometry.js" */
/** @import {Surface} from "../../core/lattice.js" */
/** @import {App} from "../../main.js" */

import { covers, grown, spanning } from "../../core/geometry.js";
import { Lattice } from "../../core/lattice.js";
import { derived } from "../../core/value.js";
import { blankContext } from "../../render/canvas.js";

// Device pixels. A smaller hexagon cannot be told from the slanted square that stands for it.
const SHAPED_FROM = 6;
// Clockwise from the top, in a cell's widths and a row's heights from its middle.
const CORNERS = [
  [0, -2 / 3],
  [1 / 2, -1 / 3],
  [1 / 2, 1 / 3],
  [0, 2 / 3],
  [-1 / 2, 1 / 3],
  [-1 / 2, -1 / 3],
];

const isShaped = (/** @type {Camera} */ { cellSize }) => cellSize >= SHAPED_FROM;

/** Hexagons with a corner at the top. As in Golly, (1, 1) is next to (0, 0), and (1, -1) is not. */
class Hexagons extends Lattice {
  skew = 1 / 2;
  sides = [
    [1n, 0n],
    [1n, 1n],
    [0n, 1n],
    [-1n, 0n],
    [-1n, -1n],
    [0n, -1n],
  ];
  #cells = blankContext(1, 1, { willReadFrequently: true });
  #shapes = blankContext(1, 1);
  #image = new ImageData(1, 1);
  /** @type {{about: string, pattern: CanvasPattern} | undefined} */
  #grid;

  /** @param {number} width */
  rowHeight(width) {
    return Math.round((width * Math.sqrt(3)) / 2);
  }

  /** @type {(x: number, y: number) => number[]} the one whose middle is nearest */
  holding(x, y) {
    const [left, top] = super.holding(x - 0.5, y - 0.5);
    const distance = (/** @type {number[]} */ [column, row]) => {
      const [across, down] = [x - 0.5 - column, y - 0.5 - row];
      return across * across - across * down + down * down;
    };
    const near = [left, left + 1].flatMap((column) => [top, top + 1].map((row) => [column, row]));
    return near.reduce((best, cell) => (distance(cell) < distance(best) ? cell : best));
  }

  /** @type {(from: Cell, to: Cell) => Cell[]} */
  line(from, to) {
    const [dx, dy] = [Number(to.x - from.x), Number(to.y - from.y)];
    const steps = Math.max(...[dx, dy, dx - dy].map(Math.abs));
    return Array.from({ length: steps }, (_, step) => {
      const part = (step + 1) / steps;
      // A hair off the middle, so that a line along a border keeps to one side of it.
      const [x, y] = this.holding(dx * part + 0.500001, dy * part + 0.500003).map(BigInt);
      return { x: from.x + x, y: from.y + y };
    });
  }

  /**
   * Paints at a pixel a cell, and then makes a hexagon of each pixel.
   * @type {(on: Surface, origin: Cell, paint: (context: CanvasRenderingContext2D) => void) => void}
   */
  project(on, origin, paint) {
    if (!isShaped(on.camera)) return super.project(on, origin, paint);
    const area = grown(on.camera.visible(), 1n);
    const [cells, width, height] = [this.#cells, Number(area.width), Number(area.height)];
    Object.assign(cells.canvas, { width, height });
    cells.imageSmoothingEnabled = false;
    cells.translate(Number(origin.x - area.x), Number(origin.y - area.y));
    paint(cells);
    this.#shape(cells.getImageData(0, 0, width, height), area, on);
    on.context.drawImage(this.#shapes.canvas, 0, 0);
  }

  /** @type {(on: Surface, rect: Rect, margin: number) => void} */
  trace(on, rect, margin) {
    const { context, camera } = on;
    if (!isShaped(camera)) return super.trace(on, rect, margin);
    const [left, top] = camera.cornerOf(rect);
    const [right, bottom] = [Number(rect.width) - 1, Number(rect.height) - 1];
    /** @type {(column: number, row: number, corner: number) => [number, number]} */
    const place = (column, row, corner) => {
      const [[x, y], [across, down]] = [camera.stepOf(column + 0.5, row + 0.5), CORNERS[corner]];
      return [
        left + x + across * (camera.cellSize + 2 * margin),
        top + y + down * (camera.rowHeight + 2 * margin),
      ];
    };
    /** @type {(column: number, row: number, ...corners: number[]) => void} */
    const pass = (column, row, ...corners) => {
      for (const corner of corners) context.lineTo(...place(column, row, corner));
    };
    context.moveTo(...place(0, 0, 5));
    for (let column = 0; column <= right; column++) pass(column, 0, 5, 0);
    for (let row = 0; row <= bottom; row++) pass(right, row, 1, 2);
    for (let column = right; column >= 0; column--) pass(column, bottom, 2, 3);
    for (let row = bottom; row >= 0; row--) pass(0, row, 4, 5);
    context.closePath();
  }

  /** @type {(on: Surface, cell: Cell, gap: number) => void} */
  fillCell(on, cell, gap) {
    on.context.beginPath();
    this.trace(on, spanning(cell, cell), -gap / 2);
    on.context.fill();
  }

  /** @type {(on: Surface, rect: Rect, colour: string, thickness: number) => void} */
  drawGrid(on, rect, colour, thickness) {
    const { context, camera } = on;
    if (!isShaped(camera)) return;
    const about = `${camera.cellSize} ${colour} ${thickness}`;
    if (this.#grid?.about !== about)
      this.#grid = { about, pattern: honeycomb(camera, colour, thickness) };
    const [x, y] = camera.middleOf(rect);
    this.#grid.pattern.setTransform({ e: Math.round(x), f: Math.round(y) });
    context.fillStyle = this.#grid.pattern;
    if (covers(rect, camera.visible())) return context.fillRect(0, 0, camera.width, camera.height);
    context.beginPath();
    this.trace(on, rect, 0);
    context.fill();
  }

  /**
   * Writes the pixels itself, since filling thousands of paths takes many times as long.
   * Dead cells are left clear.
   * @type {(cells: ImageData, corner: Cell, on: Surface) => void}
   */
  #shape(cells, corner, { camera, theme }) {
    const { width, height, cellSize, rowHeight } = camera;
    if (this.#image.width !== width || this.#image.height !== height) {
      this.#image = new ImageData(width, height);
      Object.assign(this.#shapes.canvas, { width, height });
    }
    const [colours, pixels] = [cells, this.#image].map(({ data }) => new Uint32Array(data.buffer));
    const [firstX, firstY] = camera.middleOf(corner);
    const reach = (2 / 3) * rowHeight;
    pixels.fill(0);
    for (let row = 0; row < cells.height; row++) {
      const [left, middle] = [firstX - (row * cellSize) / 2, firstY + row * rowHeight];
      const bottom = Math.min(middle + reach, height);
      const first = row * cells.width;
      const lit = [];
      for (let column = 0; column < cells.width; column++) {
        const colour = colours[first + column];
        if (colour && colour !== theme.shades[0]) lit.push(column);
      }
      for (let y = Math.max(Math.round(middle - reach), 0); y + 0.5 < bottom; y++) {
        const fromTip = reach - Math.abs(y + 0.5 - middle);
        const half = (cellSize / 2) * Math.min((2 * fromTip) / reach, 1);
        const start = Math.round(left - half);
        const span = Math.round(left + half) - start;
        const line = y * width;
        for (const column of lit) {
          const colour = colours[first + column];
          const from = start + column * cellSize;
          const to = Math.min(from + span, width);
          for (let x = Math.max(from, 0); x < to; x++) pixels[line + x] = colour;
        }
      }
    }
    this.#shapes.putImageData(this.#image, 0, 0);
  }
}

/**
 * The lines between hexagons, one of which has its middle at (0, 0).
 * @type {(camera: Camera, colour: string, thickness: number) => CanvasPattern}
 */
function honeycomb({ cellSize, rowHeight }, colour, thickness) {
  const context = blankContext(cellSize, 2 * rowHeight);
  Object.assign(context, { strokeStyle: colour, lineWidth: thickness + 0.5 });
  for (let row = 0; row <= 2; row++) {
    for (const column of [0, 1, 2]) {
      const places = CORNERS.map(([x, y]) => [x + column - row / 2, y + row]);
      for (const [at, [x, y]] of places.entries())
        context[at ? "lineTo" : "moveTo"](x * cellSize, y * rowHeight);
      context.closePath();
    }
  }
  context.stroke();
  return /** @type {CanvasPattern} */ (context.createPattern(context.canvas, "repeat"));
}

/** @param {App} app */
export function setUp({ session, viewport }) {
  const [squares, hexagons] = [new Lattice(), new Hexagons()];
  derived(() => session.status.get().neighbours.lattice).watch((name) =>
    viewport.layOut(name === "hexagonal" ? hexagons : squares),
  );
}
