/** A rule file's icons, drawn in place of cells that are large. It is loaded when one has any. */
/** @import {App} from "../../main.js" */
/** @import {Stage} from "../../render/stage.js" */
/** @import {Theme} from "../../render/theme.js" */

import { derived, Latest } from "../../core/value.js";
import { t } from "../../core/words.js";
import { request } from "../../net/http.js";
import { contextOf } from "../../render/canvas.js";
import { element } from "../page/dom.js";

const SWATCH_SIDE = 62;
const ICONS_FROM = 12; // CSS pixels a cell
// Icons in colours of their own were drawn for Golly's dark board.
const DARK_BOARD = "#0e1117";

/** @param {App} app */
export function setUp({ session, stage }) {
  const fetching = new Latest();

  function fetchIcons() {
    const about = session.status.get().icons;
    stage.icons.set(null);
    if (!about) return fetching.cancel();
    /** @param {AbortSignal} signal */
    async function ask(signal) {
      const { patternQuery, setup, api } = session;
      const file = await (patternQuery
        ? request(`${setup.root}api/link/icons.png?${patternQuery}`, { signal })
        : api.job(t("Fetching icons…"), "icons.png", { signal }));
      return createImageBitmap(await file.blob());
    }
    fetching.run(ask, (image) => stage.icons.set(iconsIn(image, about.tinted))).catch(() => {}); // squares will do until the next connection
  }

  /** @type {(image: ImageBitmap, tinted: boolean, size: number, theme: Theme) => HTMLCanvasElement} */
  function sheetOf(image, tinted, size, theme) {
    const [canvas, side] = [document.createElement("canvas"), image.width];
    const count = image.height / side;
    Object.assign(canvas, { width: size * 16, height: size * 16 });
    const context = contextOf(canvas);
    context.imageSmoothingEnabled = size < side;
    for (let state = 1; state <= count; state++) {
      const [x, y] = [size * (state & 15), size * (state >> 4)];
      context.globalCompositeOperation = "source-over";
      context.drawImage(image, 0, side * (state - 1), side, side, x, y, size, size);
      context.globalCompositeOperation = "source-atop";
      context.fillStyle = theme.states[state] ?? theme.ink;
      if (tinted) context.fillRect(x, y, size, size);
    }
    context.globalCompositeOperation = "destination-over";
    context.fillStyle = tinted ? theme.board : DARK_BOARD;
    context.fillRect(0, 0, canvas.width, canvas.height);
    return canvas;
  }

  /** @type {(image: ImageBitmap, tinted: boolean) => {draw: (on: Stage) => void, of: (state: number) => Node}} */
  function iconsIn(image, tinted) {
    /** @type {{size: number, theme: Theme, canvas: HTMLCanvasElement} | undefined} */
    let sheet;

    /** @type {(on: CanvasRenderingContext2D, state: number, x: number, y: number, size: number) => void} */
    function put(on, state, x, y, size) {
      const { theme } = stage;
      if (sheet?.size !== size || sheet.theme !== theme) {
        sheet = { size, theme, canvas: sheetOf(image, tinted, size, theme) };
      }
      on.drawImage(
        sheet.canvas,
        size * (state & 15),
        size * (state >> 4),
        size,
        size,
        x,
        y,
        size,
        size,
      );
    }

    /** @param {Stage} on */
    function draw(on) {
      const { board, camera } = on;
      if (camera.lattice.skew) return; // icons are square
      if (board.window.zoom || camera.cellSize < ICONS_FROM * camera.ratio) return;
      const [area, step, gap] = [camera.visible(), camera.cellSize, on.gridWidth()];
      const [left, top] = camera.pointOf(area).map((at) => at + gap);
      for (let row = 0; row < area.height; row++) {
        for (let column = 0; column < area.width; column++) {
          const state = board.stateAt({ x: area.x + BigInt(column), y: area.y + BigInt(row) });
          if (state) put(on.context, state, left + column * step, top + row * step, step - gap);
        }
      }
    }

    /** @param {number} state */
    function of(state) {
      const canvas = element("canvas", { width: SWATCH_SIDE, height: SWATCH_SIDE });
      put(contextOf(canvas), state, 0, 0, SWATCH_SIDE);
      return canvas;
    }
    return { draw, of };
  }

  stage.icons.onChange(() => stage.redraw());
  derived(() => session.status.get().icons?.version).watch(fetchIcons);
  session.on("connected", () => stage.icons.get() || fetchIcons());
}
