/** Labels and viewpoints as the server describes them. */
/** @import {Position} from "./camera.js" */
/** @import {Cell} from "./geometry.js" */
import { t } from "./words.js";

/**
 * @typedef {{key: string, text: string, x: string, y: string, size: number, colour: string | null,
 *   zoom: number, scales: boolean, track: [number, number], since: string, script: string}} Label
 * @typedef {{key: string, name: string, x: string, y: string, zoom: number | null,
 *   span?: [number, number] | null}} Viewpoint
 * @typedef {{view: Viewpoint | null, rate: number | null, autostart: boolean,
 *   journey?: import("../features/journey/journey.js").Journey | null}} Opening
 * @typedef {{name: string, x: number, y: number, side?: number, since?: number,
 *   box?: number[]}} Control
 * @typedef {{kind: string, settles_at: number, period: number, switches: Control[],
 *   lamps: Control[], starts_at: number, rest?: number, program?: Program | null}} Console
 * @typedef {{source: string[], variables: [string, number, number][], x: number, y: number,
 *   turns: number, flip: boolean}} Program
 * @typedef {{x: number, y: number, heading: number[], clear: number}} Signal
 * @typedef {{line: number | null, stage: string | null, variables: Record<string, string | null>,
 *   printed: string[], has_more: boolean, at_rest: boolean, signals: Signal[],
 *   boat: number[] | null}} Running
 * @typedef {{switches: Record<string, boolean>, lamps: Record<string, boolean | null>,
 *   settled: boolean, wiring: number, program?: Running}} Readings
 */

const FURTHEST = 2 ** 64; // off any board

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

/**
 * How far a label has travelled, in cells.
 * @type {(label: Label, generation: bigint) => number[]}
 */
export const driftOf = ({ track, since }, generation) =>
  track.map((pace) => pace && pace * Number(generation - BigInt(since)));

/** @type {(label: Label, generation: bigint) => Cell} */
export function cellOf(label, generation) {
  const [x, y] = driftOf(label, generation).map((drift, axis) => {
    const [cell, past] = split(axis ? label.y : label.x);
    const further = Math.max(-FURTHEST, Math.min(past + 0.5 + drift, FURTHEST));
    return cell + BigInt(Math.floor(further));
  });
  return { x, y };
}

/** @type {(view: Viewpoint, index: number) => string} */
export const nameOfViewpoint = ({ name }, index) =>
  name || t("Viewpoint {number}", { number: index + 1 });

/** @type {(view: Viewpoint, scaleOtherwise: number) => Position} */
export function positionOf(view, scaleOtherwise) {
  const [[x, pastX], [y, pastY]] = [split(view.x), split(view.y)];
  return { x: [`${x}`, pastX], y: [`${y}`, pastY], scale: view.zoom ?? scaleOtherwise };
}
