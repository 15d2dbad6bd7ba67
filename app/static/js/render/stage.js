/** @import {Board} from "../core/board.js" */
/** @import {Camera} from "../core/camera.js" */
/** @import {Rect} from "../core/geometry.js" */
/** @import {Stroke} from "../core/ink.js" */
/** @import {Placement} from "../core/placement.js" */
/** @import {Box} from "./picture.js" */
/** @import {Theme} from "./theme.js" */

import { overlap } from "../core/geometry.js";
import { Value } from "../core/value.js";
import { directionOf } from "../core/words.js";
import { contextOf } from "./canvas.js";
import { Picture } from "./picture.js";
import { readTheme } from "./theme.js";

const GRID_FROM = 7; // CSS pixels a cell

/** A canvas. It draws the board, its scenery and then each layer, at most once an animation frame. */
export class Stage {
  /** @type {Set<(stage: Stage) => void>} */
  layers = new Set();
  /** @type {Set<(stage: Stage) => void>} the layers that a download has too */
  scenery = new Set();
  /** @type {{blend: (stage: Stage, image: ImageData, now: number) => ImageData | void} | null} */
  flashGuard = null;
  /** @type {Rect | null} */
  grid = null;
  /** Whether live cells are so few that single pixels would be missed. */
  sparse = false;
  picture = new Picture();
  /** @type {Theme} */
  theme = readTheme({}, {});
  recoloured = new Value(this.theme);
  /** Set while the rule has icons. `of` makes a state's icon as an element. */
  icons = new Value(
    /** @type {{draw: (stage: Stage) => void, of: (state: number) => Node} | null} */ (null),
  );
  #scheduled = false;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Camera} camera
   * @param {Board} board
   */
  constructor(canvas, camera, board) {
    this.canvas = canvas;
    this.camera = camera;
    this.board = board;
    this.context = contextOf(canvas, { alpha: false });
    camera.moved.onChange(() => this.redraw());
    if (canvas.isConnected) this.#followSize(); // a download's is on no page
  }

  /** @param {Theme} theme */
  recolour(theme) {
    this.theme = theme;
    this.board.trails = theme.hasTrails;
    this.board.hasStates = theme.states.length > 0;
    this.recoloured.set(theme);
    this.redraw();
  }

  redraw() {
    if (this.#scheduled || !this.canvas.isConnected) return;
    this.#scheduled = true;
    requestAnimationFrame(() => this.draw());
  }

  /**
   * Where a pointer event happened, in the canvas's device pixels.
   * @param {MouseEvent} event
   * @returns {[number, number]}
   */
  pointOf({ clientX, clientY }) {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    const { camera } = this;
    return [((clientX - left) * camera.width) / width, ((clientY - top) * camera.height) / height];
  }

  /** @type {(stroke: Stroke, colour: string) => void} */
  drawStroke(stroke, colour) {
    const gap = this.gridWidth();
    this.context.fillStyle = stroke.state ? colour : this.theme.board;
    for (const cell of stroke.cells.values()) this.camera.lattice.fillCell(this, cell, gap);
  }

  /**
   * A rectangle's box on screen, cut down to what a canvas can draw precisely.
   * @type {(rect: Rect, margin?: number) => Box}
   */
  boxOf(rect, margin = 0) {
    const part = this.#nearScreen(rect);
    const [left, top, width, height] = part ? this.camera.boxOf(part) : [-999, -999, 0, 0];
    return [left - margin, top - margin, width + 2 * margin, height + 2 * margin];
  }

  /** @type {(rect: Rect, margin?: number) => void} adds its outline to the path */
  trace(rect, margin = 0) {
    const part = this.#nearScreen(rect);
    if (part) this.camera.lattice.trace(this, part, margin);
  }

  /** @type {(rect: Rect, colour: string) => void} */
  fill(rect, colour) {
    this.context.fillStyle = colour;
    this.context.beginPath();
    this.trace(rect);
    this.context.fill();
  }

  /** @type {(rect: Rect, style?: {dashed?: boolean, wash?: number, margin?: number}) => void} */
  outline(rect, { dashed = false, wash = 0, margin = 0 } = {}) {
    const { context, camera } = this;
    context.save();
    context.strokeStyle = this.theme.mark;
    context.fillStyle = this.theme.mark;
    context.lineWidth = Math.round(1.5 * camera.ratio);
    context.setLineDash(dashed ? [5 * camera.ratio, 4 * camera.ratio] : []);
    context.beginPath();
    this.trace(rect, margin * camera.ratio);
    context.stroke();
    context.globalAlpha = wash;
    context.fill();
    context.restore();
  }

  /** @type {(text: string, x: number, y: number, colour: string) => void} */
  label(text, x, y, colour) {
    const { context } = this;
    const { ratio } = this.camera;
    context.font = `600 ${12 * ratio}px ${this.theme.font}`;
    context.direction = directionOf(text);
    context.textAlign = "left";
    context.textBaseline = "middle";
    context.fillStyle = colour;
    context.beginPath();
    context.roundRect(x, y, context.measureText(text).width + 12 * ratio, 20 * ratio, 6 * ratio);
    context.fill();
    context.fillStyle = "#000";
    context.fillText(text, x + 6 * ratio, y + 10.5 * ratio);
  }

  /**
   * Draws an image as part of something that has been placed. `box` is in that thing's own cells.
   * @type {(image: HTMLCanvasElement, box: Box, placement: Placement) => void}
   */
  drawPlaced(image, box, placement) {
    const [width, height] = [Number(placement.width), Number(placement.height)];
    const [across, down] = placement.turns % 2 ? [height, width] : [width, height];
    this.camera.lattice.project(this, placement, (context) => {
      context.translate(width / 2, height / 2);
      context.rotate((placement.turns * Math.PI) / 2);
      context.scale(placement.flip ? -1 : 1, 1);
      context.translate(-across / 2, -down / 2);
      context.drawImage(image, ...box);
    });
  }

  /** @param {number} now in milliseconds */
  draw(now = performance.now()) {
    const { context, camera, theme, picture, board } = this;
    this.#scheduled = false;
    picture.update(board, board.window.zoom ? theme.fromAfar : theme.shades, (image) =>
      this.flashGuard?.blend(this, image, now),
    );
    context.imageSmoothingEnabled = false;
    context.fillStyle = theme.board;
    if (camera.lattice.skew || !picture.fills(camera))
      context.fillRect(0, 0, camera.width, camera.height);
    picture.draw(this, true);
    if (this.sparse && camera.zoom) this.#thicken(Math.max(Math.round(camera.ratio), 1));
    if (picture.isBlended) this.redraw();
    else this.icons.get()?.draw(this);
    if (this.grid) this.#coverBeyond(this.grid);
    const lined = this.gridWidth() && this.#nearScreen(this.grid ?? camera.visible());
    if (lined) camera.lattice.drawGrid(this, lined, theme.grid, this.gridWidth());
    for (const layer of [...this.scenery, ...this.layers]) layer(this);
  }

  gridWidth() {
    const { cellSize, ratio } = this.camera;
    return cellSize >= GRID_FROM * Math.max(ratio, 0.7) ? Math.max(Math.floor(ratio), 1) : 0;
  }

  /** @param {Rect} rect */
  #nearScreen(rect) {
    return overlap(rect, this.camera.visible(99));
  }

  /** @param {number} dot how far to the right and down the cells are drawn again */
  #thicken(dot) {
    const { context } = this;
    context.save();
    context.globalCompositeOperation = this.theme.cellsOnly;
    for (const [dx, dy] of [
      [dot, 0],
      [0, dot],
      [-dot, 0],
    ]) {
      context.translate(dx, dy);
      this.picture.draw(this);
    }
    context.restore();
  }

  /** @param {Rect} grid */
  #coverBeyond(grid) {
    const { context, camera } = this;
    context.fillStyle = this.theme.beyond;
    context.beginPath();
    context.rect(0, 0, camera.width, camera.height);
    // Zoomed out, the dots along the edge reach past it.
    this.trace(grid, camera.zoom ? 2 * camera.ratio : 0);
    context.fill("evenodd");
  }

  #followSize() {
    const resize = () => {
      const box = this.canvas.getBoundingClientRect();
      const [width, height] = [box.width, box.height].map((side) =>
        Math.max(Math.round(side * devicePixelRatio), 1),
      );
      Object.assign(this.canvas, { width, height });
      this.camera.resize(width, height, devicePixelRatio);
      this.draw(); // resizing has just blanked the canvas
    };
    const watchRatio = () => {
      resize();
      const query = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
      query.addEventListener("change", watchRatio, { once: true });
    };
    watchRatio();
    new ResizeObserver(resize).observe(this.canvas);
  }
}
