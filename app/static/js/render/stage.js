/** @import {Board} from "../core/board.js" */
/** @import {Camera} from "../core/camera.js" */
/** @import {Rect} from "../core/geometry.js" */
/** @import {Stroke} from "../core/ink.js" */
/** @import {Placement} from "../core/placement.js" */
/** @import {Box} from "./picture.js" */
/** @import {Swatch, Theme} from "./theme.js" */

import { Value } from "../core/value.js";
import { Picture } from "./picture.js";
import { readTheme } from "./theme.js";

const GRID_FROM = 7; // CSS pixels a cell

/** The canvas. It draws the board, then each layer, at most once an animation frame. */
export class Stage {
  /** @type {Set<(stage: Stage) => void>} */
  layers = new Set();
  /** @type {Rect | null} */
  grid = null;
  /** Whether live cells are so few that single pixels would be missed. */
  sparse = false;
  picture = new Picture();
  /** @type {Theme} */
  theme = readTheme("age", null);
  recoloured = new Value(this.theme);
  /** Set while the rule has icons. `of` makes a state's icon as an element. */
  icons = new Value(/** @type {{draw: () => void, of: (state: number) => Node} | null} */ (null));
  /** A rule file's state 1 is no more alive than the others, so zoomed out they are all alike. */
  #isPlainFromAfar = false;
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
    this.context = /** @type {CanvasRenderingContext2D} */ (
      canvas.getContext("2d", { alpha: false })
    );
    camera.moved.onChange(() => this.redraw());
    this.#followSize();
  }

  /** @type {(colouring: string, rule: {palette: Swatch[] | null, has_file: boolean}) => void} */
  recolour(colouring, { palette, has_file }) {
    this.theme = readTheme(colouring, palette);
    this.#isPlainFromAfar = has_file && palette !== null;
    this.board.trails = colouring === "trails";
    this.board.hasStates = palette !== null;
    this.recoloured.set(this.theme);
    this.redraw();
  }

  redraw() {
    if (this.#scheduled) return;
    this.#scheduled = true;
    requestAnimationFrame(() => this.#draw());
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
    const { context, camera } = this;
    const gap = this.gridWidth();
    const size = Math.max(camera.cellSize - gap, 1);
    context.fillStyle = stroke.state ? colour : this.theme.board;
    for (const cell of stroke.cells.values()) {
      const [x, y] = camera.pointOf(cell);
      context.fillRect(x + gap, y + gap, size, size);
    }
  }

  /**
   * A rectangle's box on screen, cut down to what a canvas can draw precisely.
   * @type {(rect: Rect, margin?: number) => Box}
   */
  boxOf(rect, margin = 0) {
    const { camera } = this;
    const clamp = (/** @type {number} */ at) => Math.min(Math.max(at, -99), 20_000);
    const [left, top] = camera.pointOf(rect).map((at) => clamp(at - margin));
    const end = { x: rect.x + rect.width, y: rect.y + rect.height };
    const [right, bottom] = camera.pointOf(end).map((at) => clamp(at + margin));
    return [left, top, right - left, bottom - top];
  }

  /** @type {(rect: Rect, style?: {dashed?: boolean, wash?: number, margin?: number}) => void} */
  outline(rect, { dashed = false, wash = 0, margin = 0 } = {}) {
    const { context, camera } = this;
    const box = this.boxOf(rect, margin * camera.ratio);
    context.save();
    context.strokeStyle = this.theme.mark;
    context.fillStyle = this.theme.mark;
    context.lineWidth = Math.round(1.5 * camera.ratio);
    context.setLineDash(dashed ? [5 * camera.ratio, 4 * camera.ratio] : []);
    context.strokeRect(...box);
    context.globalAlpha = wash;
    context.fillRect(...box);
    context.restore();
  }

  /** @type {(text: string, x: number, y: number, colour: string) => void} */
  label(text, x, y, colour) {
    const { context } = this;
    const { ratio } = this.camera;
    context.font = `600 ${12 * ratio}px ${this.theme.font}`;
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
    const { context, camera } = this;
    const [x, y, width, height] = camera.boxOf(placement);
    const sides = [Number(placement.width), Number(placement.height)];
    const [across, down] = placement.turns % 2 ? sides.reverse() : sides;
    context.save();
    context.translate(x + width / 2, y + height / 2);
    context.rotate((placement.turns * Math.PI) / 2);
    context.scale(camera.cellSize * (placement.flip ? -1 : 1), camera.cellSize);
    context.translate(-across / 2, -down / 2);
    context.drawImage(image, ...box);
    context.restore();
  }

  /**
   * Draws the board's cells again, moved, over what is there.
   * @type {(dx: number, dy: number) => void}
   */
  #drawCellsAgain(dx, dy) {
    this.context.globalCompositeOperation = this.theme.cellsOnly;
    this.picture.draw(this.context, this.camera, dx, dy);
    this.context.globalCompositeOperation = "source-over";
  }

  #draw() {
    const { context, camera, theme, picture } = this;
    this.#scheduled = false;
    const isPlain = this.#isPlainFromAfar && this.board.window.zoom;
    picture.update(this.board, isPlain ? theme.plain : theme.shades);
    context.imageSmoothingEnabled = false;
    context.fillStyle = theme.board;
    if (!picture.fills(camera)) context.fillRect(0, 0, camera.width, camera.height);
    picture.draw(context, camera);
    if (this.sparse && camera.zoom) {
      const dot = Math.round(camera.ratio);
      this.#drawCellsAgain(dot, 0);
      this.#drawCellsAgain(0, dot);
      this.#drawCellsAgain(dot, dot);
    }
    this.icons.get()?.draw();
    if (this.grid) this.#coverBeyond(this.grid);
    this.#drawGrid();
    for (const layer of this.layers) layer(this);
  }

  /** @param {Rect} grid */
  #coverBeyond(grid) {
    const { context, camera } = this;
    // Zoomed out, the dots along the edge reach past it.
    const [left, top, width, height] = this.boxOf(grid, camera.zoom ? 2 * camera.ratio : 0);
    context.fillStyle = this.theme.beyond;
    context.beginPath();
    context.rect(0, 0, camera.width, camera.height);
    context.rect(left, top, width, height);
    context.fill("evenodd");
  }

  gridWidth() {
    const { cellSize, ratio } = this.camera;
    return cellSize >= GRID_FROM * ratio ? Math.max(Math.floor(ratio), 1) : 0;
  }

  #drawGrid() {
    const { context, camera } = this;
    const thickness = this.gridWidth();
    if (!thickness) return;
    const [left, top, width, height] = this.boxOf(this.grid ?? camera.visible());
    const [right, bottom] = [
      Math.min(left + width, camera.width),
      Math.min(top + height, camera.height),
    ];
    const [firstX, firstY] = camera.pointOf(camera.cellAt(Math.max(left, 0), Math.max(top, 0)));
    context.fillStyle = this.theme.grid;
    for (let x = firstX; x <= right; x += camera.cellSize)
      context.fillRect(x, top, thickness, bottom - top);
    for (let y = firstY; y <= bottom; y += camera.cellSize)
      context.fillRect(left, y, right - left, thickness);
  }

  #followSize() {
    const resize = () => {
      const box = this.canvas.getBoundingClientRect();
      const [width, height] = [box.width, box.height].map((side) =>
        Math.max(Math.round(side * devicePixelRatio), 1),
      );
      Object.assign(this.canvas, { width, height });
      this.camera.resize(width, height, devicePixelRatio);
      this.#draw(); // resizing has just blanked the canvas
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
