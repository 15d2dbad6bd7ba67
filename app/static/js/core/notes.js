/** Labels and viewpoints as the server describes them. */
/** @import {Position} from "./camera.js" */
import { t } from "./words.js";

/**
 * @typedef {{key: string, text: string, x: string, y: string, size: number, colour: string | null,
 *   zoom: number, scales: boolean, track: [number, number], since: string, script: string}} Label
 * @typedef {{key: string, name: string, x: string, y: string, zoom: number | null,
 *   span?: [number, number] | null}} Viewpoint
 * @typedef {{view: Viewpoint | null, rate: number | null, autostart: boolean}} Opening
 * @typedef {{name: string, x: number, y: number, side?: number, since?: number,
 *   box?: number[]}} Control
 * @typedef {{kind: string, settles_at: number, period: number, switches: Control[],
 *   lamps: Control[]}} Console
 * @typedef {{switches: Record<string, boolean>, lamps: Record<string, boolean | null>,
 *   settled: boolean, wiring: number}} Readings
 */

export const NO_NOTES = { name: "", author: "", comments: /** @type {string[]} */ ([]) };
export const NO_LABELS = {
  labels: /** @type {Label[]} */ ([]),
  viewpoints: /** @type {Viewpoint[]} */ ([]),
  opening: /** @type {Opening} */ ({ view: null, rate: null, autostart: false }),
  console: /** @type {Console | null} */ (null),
};

/**
 * A position as a whole cell, exact at any distance, and a fraction of the next.
 * @type {(text: string) => [bigint, number]}
 */
export function split(text) {
  if (/^-?\d+$/.test(text)) return [BigInt(text), 0];
  const whole = Math.floor(Number(text));
  return [BigInt(whole), Number(text) - whole];
}

/** @type {(view: Viewpoint, index: number) => string} */
export const nameOfViewpoint = ({ name }, index) =>
  name || t("Viewpoint {number}", { number: index + 1 });

/** @type {(view: Viewpoint, scaleOtherwise: number) => Position} */
export function positionOf(view, scaleOtherwise) {
  const [[x, pastX], [y, pastY]] = [split(view.x), split(view.y)];
  return { x: [`${x}`, pastX], y: [`${y}`, pastY], scale: view.zoom ?? scaleOtherwise };
}
