/** @import {Styled} from "../../render/theme.js" */
import { contextOf } from "../../render/canvas.js";
import { readTheme } from "../../render/theme.js";

// A glider that has left a trail, and a block. Each digit is a shade, in hexadecimal.
const SHADES = ["000000000", "0ca100000", "00b920770", "001350770", "000000000"];
const CELL = 16;

/** @type {(canvas: HTMLCanvasElement, styled: Styled) => void} */
export function drawSwatch(canvas, styled) {
  const theme = readTheme(styled, {});
  const channels = new Uint8Array(theme.shades.buffer);
  Object.assign(canvas, { width: CELL * SHADES[0].length, height: CELL * SHADES.length });
  const context = contextOf(canvas);
  context.fillStyle = theme.board;
  context.fillRect(0, 0, canvas.width, canvas.height);
  SHADES.forEach((row, y) => {
    [...row].forEach((digit, x) => {
      const shade = Number.parseInt(digit, 16);
      context.fillStyle = `rgb(${channels.subarray(4 * shade, 4 * shade + 3)})`;
      context.fillRect(CELL * x + 1, CELL * y + 1, CELL - 2, CELL - 2);
    });
  });
}
