/** @import {Miniature} from "./class.js" */

import { contextOf } from "../../render/canvas.js";

// Up to this many cells across, each is drawn as a square with a gap, so that they can be counted.
const [COUNTABLE, COUNTABLE_CANVAS] = [48, 384];

/** @type {(canvas: HTMLCanvasElement, miniature: Miniature | undefined, ink: string) => void} */
export function paint(canvas, miniature, ink) {
  const { width = COUNTABLE, bits = "" } = miniature ?? {};
  const side = width > COUNTABLE ? 1 : COUNTABLE_CANVAS / width;
  const filled = side - Math.ceil((side - 1) / 10);
  if (canvas.width !== width * side)
    Object.assign(canvas, { width: width * side, height: width * side * 0.75 });
  canvas.classList.toggle("fine", side === 1);
  const context = contextOf(canvas);
  context.clearRect(0, 0, canvas.width, canvas.height);
  context.fillStyle = ink;
  const bytes = atob(bits);
  for (let at = 0; at < bytes.length; at++) {
    for (let byte = bytes.charCodeAt(at), pixel = 8 * at; byte; byte >>= 1, pixel++) {
      if (byte & 1)
        context.fillRect((pixel % width) * side, Math.floor(pixel / width) * side, filled, filled);
    }
  }
}
