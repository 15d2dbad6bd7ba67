/** @import {Cell, Rect} from "../core/geometry.js" */
/** @import {App} from "../main.js" */
/** @import {Drag} from "./gestures.js" */
import { around, holds, middleOf } from "../core/geometry.js";
import { Value } from "../core/value.js";

/**
 * @typedef {{pattern: string} | {library: string}} Source
 * @typedef {{name: string, rule: string, notices: string[], width: number | bigint,
 *   height: number | bigint, zoom: number, columns: number, pixels: string}} Preview
 * @typedef {{source: Source, preview: Preview, image: HTMLCanvasElement}} Load
 */

/** A pattern that floats over the board until it is placed. */
export class Ghost {
  load = new Value(/** @type {Load | null} */ (null));
  /** @type {Cell} */
  #centre = { x: 0n, y: 0n };
  #turns = 0;
  #flip = false;
  #app;

  /** @param {Pick<App, "session" | "stage" | "camera">} app */
  constructor(app) {
    this.#app = app;
    this.load.onChange(() => app.stage.redraw());
    app.stage.layers.add(() => this.#draw());
  }

  /** @type {(source: Source, preview: Preview) => void} */
  pickUp(source, preview) {
    const { camera, stage } = this.#app;
    [this.#centre, this.#turns, this.#flip] = [middleOf(camera.clear()), 0, false];
    const load = { source, preview, image: imageOf(preview, stage.theme.mark) };
    this.load.set(load);
    const [view, rect] = [camera.clear(), this.#rect(load)];
    if (rect.width > view.width || rect.height > view.height) camera.frame(rect, { fill: 0.7 });
  }

  /** @param {Cell} cell */
  moveTo(cell) {
    this.#centre = cell;
    this.#app.stage.redraw();
  }

  /** @type {(dx: bigint, dy: bigint) => void} */
  nudge(dx, dy) {
    this.moveTo({ x: this.#centre.x + dx, y: this.#centre.y + dy });
  }

  /** @type {(turns: number, flip: boolean) => void} */
  turn(turns, flip) {
    // Flipping what is already turned is the same as flipping first and turning the other way.
    this.#turns = ((flip ? 4 - this.#turns : this.#turns) + turns) % 4;
    this.#flip = this.#flip !== flip;
    this.#app.stage.redraw();
  }

  /**
   * A click places it. A finger, which cannot hover, only carries it.
   * @type {(cell: Cell, byTouch: boolean) => Drag}
   */
  press(cell, byTouch) {
    const load = this.load.get();
    if (!(byTouch && load && holds(this.#rect(load), cell))) this.moveTo(cell);
    const [dx, dy] = [this.#centre.x - cell.x, this.#centre.y - cell.y];
    return {
      move: ({ x, y }) => this.moveTo({ x: x + dx, y: y + dy }),
      finish: () => byTouch || this.place(),
      cancel: () => {},
    };
  }

  async place() {
    const load = this.load.get();
    if (!load) return;
    const { x, y } = this.#rect(load);
    const placing = { x: `${x}`, y: `${y}`, turns: this.#turns, flip: this.#flip };
    this.load.set(null);
    const { error } = await this.#app.session.send({ type: "paste", ...load.source, ...placing });
    if (error && !this.load.get()) this.load.set(load);
  }

  /** @type {(load: Load) => Rect} */
  #rect({ preview }) {
    const [width, height] = [BigInt(preview.width), BigInt(preview.height)];
    return this.#turns % 2
      ? around(this.#centre, height, width)
      : around(this.#centre, width, height);
  }

  #draw() {
    const load = this.load.get();
    if (!load) return;
    const { stage, camera } = this.#app;
    const { context } = stage;
    const { preview, image } = load;
    const [x, y, width, height] = camera.boxOf(this.#rect(load));
    context.save();
    context.fillStyle = `${stage.theme.board}90`;
    context.fillRect(...stage.boxOf(this.#rect(load)));
    context.translate(x + width / 2, y + height / 2);
    context.rotate((this.#turns * Math.PI) / 2);
    context.scale(camera.cellSize * (this.#flip ? -1 : 1), camera.cellSize);
    context.globalAlpha = 0.85;
    const [left, top, dot] = [
      -Number(preview.width) / 2,
      -Number(preview.height) / 2,
      2 ** preview.zoom,
    ];
    context.drawImage(image, left, top, image.width * dot, image.height * dot);
    context.restore();
    stage.outline(this.#rect(load), { dashed: true, margin: 3 });
  }
}

/** @type {(preview: Preview, colour: string) => HTMLCanvasElement} */
function imageOf({ pixels, columns }, colour) {
  const dots = atob(pixels);
  const canvas = document.createElement("canvas");
  Object.assign(canvas, { width: columns, height: dots.length / columns });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.fillStyle = colour;
  for (let dot = 0; dot < dots.length; dot++) {
    if (dots.charCodeAt(dot)) context.fillRect(dot % columns, Math.floor(dot / columns), 1, 1);
  }
  return canvas;
}
