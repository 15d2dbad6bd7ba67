/** Draws the board's labels. It is loaded when a board first has any. */
/** @import {Cell} from "../../core/geometry.js" */
/** @import {Label} from "../../core/notes.js" */
/** @import {App} from "../../main.js" */
/** @import {Stage} from "../../render/stage.js" */

import { driftOf, split } from "../../core/notes.js";
import { directionOf } from "../../core/words.js";

// As in LifeViewer, a label that scales is shown within this factor of its own zoom.
const ZOOM_RANGE = 4;
const [SMALLEST, LARGEST] = [5, 200]; // CSS pixels
const LINE_HEIGHT = 1.2;
const LONGEST_LINE = 36; // times the size
const RULER = /** @type {OffscreenCanvasRenderingContext2D} */ (
  new OffscreenCanvas(1, 1).getContext("2d")
);
const MOST_SPRITE_PIXELS = 16_000_000;

/**
 * What all labels share in one drawing: the time, and a cell with its place on the screen.
 * @typedef {{generation: bigint, age: number, cell: Cell, left: number, top: number}} Moment
 */

/** A label, with its picture kept for as long as its size and the theme stay. */
class Sign {
  /** @type {{canvas: ImageBitmap, size: number, theme: object} | null} */
  sprite = null;
  /** @type {[number, number, number, number] | null} where it was last drawn */
  box = null;

  /** @param {Label} label */
  constructor(label) {
    this.label = label;
    const [[x, pastX], [y, pastY]] = [split(label.x), split(label.y)];
    this.cell = { x, y };
    this.past = [pastX, pastY];
    this.lines = label.text.split("\n").flatMap((line) => wrapped(line, label.size));
    this.longest = Math.max(...this.lines.map((line) => line.length));
    const [, from = 0, to = Infinity] = /\bLABELT (\d+) (\d+)/.exec(label.script) ?? [];
    this.shownFor = [Number(from), Number(to)];
  }

  /** @type {(stage: Stage, moment: Moment) => boolean} says whether it made a sprite */
  draw(stage, { generation, age, cell, left, top }) {
    const { camera, context, theme } = stage;
    const { label, lines } = this;
    const factor = label.scales ? camera.cellSize / camera.ratio / label.zoom : 1;
    const points = Math.min(label.size * factor, LARGEST);
    this.box = null;
    if (factor < 1 / ZOOM_RANGE || factor > ZOOM_RANGE || (label.scales && points < SMALLEST))
      return false;
    if (age < this.shownFor[0] || age > this.shownFor[1]) return false;
    const size = Math.round(points * camera.ratio);
    const offset = driftOf(label, generation).map((drift, axis) => this.past[axis] + 0.5 + drift);
    const [dx, dy] = [Number(this.cell.x - cell.x), Number(this.cell.y - cell.y)];
    const [across, down] = camera.stepOf(dx + offset[0], dy + offset[1]);
    const [x, y] = [left + across, top + down];
    const isBeside = Math.abs(x - camera.width / 2) > camera.width / 2 + size * this.longest;
    if (isBeside || Math.abs(y - camera.height / 2) > camera.height / 2 + size * lines.length)
      return false;
    const isStale = this.sprite?.size !== size || this.sprite.theme !== theme;
    if (isStale || !this.sprite) this.sprite = { canvas: this.#paint(stage, size), size, theme };
    const { canvas } = this.sprite;
    const { width, height } = canvas;
    this.box = [Math.round(x - width / 2), Math.round(y - height / 2), width, height];
    context.drawImage(canvas, this.box[0], this.box[1]);
    return isStale;
  }

  /** @type {(stage: Stage, size: number) => ImageBitmap} */
  #paint({ theme, context: screen, camera }, size) {
    const canvas = new OffscreenCanvas(1, 1);
    const [font, colour] = [`600 ${size}px ${theme.font}`, this.label.colour];
    screen.font = font;
    const width = Math.max(...this.lines.map((line) => screen.measureText(line).width));
    canvas.width = Math.min(Math.ceil(width + size / 2), 2 * camera.width);
    canvas.height = Math.min(
      Math.ceil(size * (LINE_HEIGHT * this.lines.length + 0.3)),
      2 * camera.height,
    );
    const context = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
    Object.assign(context, {
      font,
      textAlign: "center",
      textBaseline: "middle",
      lineJoin: "round",
    });
    context.lineWidth = size / 4;
    context.fillStyle = colour ?? theme.text;
    context.strokeStyle = colour ? haloFor(colour) : theme.board;
    this.lines.forEach((line, index) => {
      const y = canvas.height / 2 + size * LINE_HEIGHT * (index - (this.lines.length - 1) / 2);
      context.direction = directionOf(line);
      context.strokeText(line, canvas.width / 2, y);
      context.fillText(line, canvas.width / 2, y);
    });
    return canvas.transferToImageBitmap(); // which is quicker to draw than a canvas
  }
}

/**
 * Breaks a line between words, so that at its own zoom it fits the window and is easy to read.
 * @type {(line: string, size: number) => string[]}
 */
function wrapped(line, size) {
  const room = Math.min(0.9 * innerWidth, LONGEST_LINE * size);
  RULER.font = `600 ${size}px system-ui`;
  const fits = (/** @type {string} */ text) => RULER.measureText(text).width <= room;
  if (line.length * size <= room || fits(line)) return [line];
  const lines = [""];
  for (const { segment } of new Intl.Segmenter(undefined, { granularity: "word" }).segment(line)) {
    for (const piece of fits(segment) ? [segment] : segment) {
      const mayBegin = /[\p{L}\p{N}]/u.test(piece) || !fits(lines.at(-1)?.trimEnd() ?? "");
      if (mayBegin && !fits(lines.at(-1) + piece)) lines.push("");
      lines[lines.length - 1] += piece;
    }
  }
  return lines.map((one) => one.trimEnd());
}

/** So that any colour can be read on either board. */
function haloFor(/** @type {string} */ colour) {
  const [red, green, blue] = [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16));
  return 0.3 * red + 0.6 * green + 0.1 * blue > 110 ? "#0e1117" : "#f8f6f1";
}

/** @type {Sign[]} */
let signs = [];

/** @param {App} app */
export function setUp({ session, stage }) {
  /** Pixels of the sprites that have been made since they were last thrown away. */
  let made = 0;
  session.labels.watch(({ labels }) => {
    signs = labels.map((label) => new Sign(label));
    stage.redraw();
  });
  stage.scenery.add((stage) => {
    const { generation } = stage.board;
    const age = Number(generation - BigInt(session.status.get().start));
    const cell = stage.camera.cellAt(0, 0);
    const [left, top] = stage.camera.cornerOf(cell);
    const moment = { generation, age, cell, left, top };
    if (made > MOST_SPRITE_PIXELS) {
      for (const sign of signs) if (!sign.box) sign.sprite = null;
      made = 0;
    }
    for (const sign of signs) {
      if (sign.draw(stage, moment) && sign.box) made += sign.box[2] * sign.box[3];
    }
  });
}

/** @type {(app: App, cell: Cell) => Label | undefined} */
export function labelAt({ camera }, cell) {
  const [x, y] = camera.middleOf(cell);
  const covers = (/** @type {Sign} */ { box }) =>
    box && x >= box[0] && x < box[0] + box[2] && y >= box[1] && y < box[1] + box[3];
  return signs.findLast(covers)?.label;
}
