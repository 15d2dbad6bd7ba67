/** Keeps the drawing in view during a replay, until the watcher steers, and gives their view back. */
/** @import {Rect} from "../../core/geometry.js" */
/** @import {App} from "../../main.js" */

import { covers, enclosing, grown, max, rectFrom, spanning } from "../../core/geometry.js";
import { cellFrom } from "./tracing.js";

const LEAST_MARGIN = 8n;

/** @param {App} app */
export function frameReplays({ session, camera, viewport }) {
  let left = { position: camera.position, steering: viewport.steering.get() };
  /** @type {Rect | null} */
  let area = null;
  let isUnderWay = false; // so that the frames are the replay's

  /** Widens the view to take in a part of the drawing, with room for it to come alive. */
  function include(/** @type {Rect} */ part) {
    const isOurs = !area || viewport.steering.get().by === "viewpoint";
    if (!(session.isReplaying.get() && isOurs) || (area && covers(area, part))) return;
    const roomy = grown(part, max(max(part.width, part.height) / 6n, LEAST_MARGIN));
    area = area ? enclosing([area, roomy]) : roomy;
    viewport.handTo({ by: "viewpoint", area });
  }

  session.isReplaying.onChange((isOn) => {
    [area, isUnderWay] = [null, false];
    if (isOn) {
      left = { position: camera.position, steering: viewport.steering.get() };
    } else {
      camera.goTo(left.position);
      viewport.handTo(left.steering);
    }
  });
  session.on("replay", ({ bounds }) => {
    isUnderWay = true;
    if (bounds && !area) include(rectFrom(bounds));
  });
  // A run may begin with nothing, and be drawn as it plays.
  session.frame.onChange((frame) => !area && frame?.bounds && isUnderWay && include(frame.bounds));
  session.on("stroke", ({ cells, state }) => {
    const places = cells.map(cellFrom).map((/** @type {any} */ cell) => spanning(cell, cell));
    if (state && places.length) include(enclosing(places));
  });
}
