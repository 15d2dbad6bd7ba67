/** A floating piece at another generation, as the server has worked it out. */
/** @import {Rect} from "../core/geometry.js" */
/** @import {Placement} from "../core/placement.js" */
/** @import {Stage} from "../render/stage.js" */
/** @import {Preview} from "./ghost.js" */
import { keptWithin, placed, shifted } from "../core/placement.js";

/**
 * @typedef {object} Stepped
 * @property {number} age how many generations on it is, or back
 * @property {number} generations how many on it is from a copy of itself at `shift`
 * @property {[number, number]} shift
 * @property {[number, number]} corner of its cells
 * @property {Preview} preview
 * @property {HTMLCanvasElement | null} image null if it has died
 * @property {{pattern: string}} [source] what it was stepped from, if that is not the piece itself
 */

/** @type {(piece: Stepped, frame: Placement) => Rect} where its cells lie */
export function extentOf({ corner, preview }, frame) {
  const [x, y, width, height] = [...corner, preview.width || 1, preview.height || 1].map(BigInt);
  return placed({ x, y, width, height }, frame);
}

/** @type {(piece: Stepped | null, frame: Placement, world: Rect) => Placement} so that its cells fit */
export function keptOnBoard(piece, frame, world) {
  const cells = { ...frame, ...(piece && extentOf(piece, frame)) };
  const kept = keptWithin(cells, world);
  return shifted(frame, kept.x - cells.x, kept.y - cells.y);
}

/** @type {(stage: Stage, piece: Pick<Stepped, "image" | "preview" | "corner">, frame: Placement) => void} */
export function drawPiece(stage, { image, preview, corner }, frame) {
  const dot = 2 ** preview.zoom;
  if (image) stage.drawPlaced(image, [...corner, image.width * dot, image.height * dot], frame);
}
