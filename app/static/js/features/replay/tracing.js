/** Draws a replayed stroke cell by cell, in the time that the server leaves before it lands. */
/** @import {App} from "../../main.js" */

import { Stroke } from "../../core/ink.js";
import { prefersStillness } from "../page/dom.js";

/** @typedef {{cells: [string, string][], state: number, seconds: number}} Traced */

/** @param {[string, string]} pair */
export const cellFrom = ([x, y]) => ({ x: BigInt(x), y: BigInt(y) });

/** @param {App} app */
export function traceStrokes({ session, stage }) {
  /** @type {(Traced & {stroke: Stroke, since: number, done: number}) | null} */
  let tracing = null;
  function stop() {
    tracing = null;
    stage.redraw();
  }

  session.on("stroke", (/** @type {Traced} */ traced) => {
    if (prefersStillness() || !traced.cells.length) return;
    const stroke = new Stroke(cellFrom(traced.cells[0]), traced.state);
    tracing = { ...traced, stroke, since: performance.now(), done: 1 };
    stage.redraw();
  });
  session.frame.onChange((frame, before) => frame?.lineage === before?.lineage || stop());
  session.on("replay", ({ playing }) => playing || stop());
  session.on("connected", stop);

  stage.layers.add(() => {
    if (!tracing || stage.camera.zoom) return;
    const { cells, seconds, stroke, since, done } = tracing;
    const due = Math.ceil((cells.length * (performance.now() - since)) / (1000 * seconds));
    stroke.add(cells.slice(done, due).map(cellFrom));
    tracing.done = Math.max(due, done);
    stage.drawStroke(stroke, stage.theme.states[stroke.state] ?? stage.theme.ink);
    if (due < cells.length) stage.redraw();
  });
}
