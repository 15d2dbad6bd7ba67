/** Neighbour counts, while the look has them. */
/** @import {App} from "../../main.js" */
import { drawCounts } from "../../render/counts.js";
import { ownLook } from "../board/colouring.js";

/** @param {App} app */
export function setUp(app) {
  /** @param {App["stage"]} stage */
  function draw(stage) {
    const { look } = ownLook.get() ?? app.session.status.get();
    if (look?.counts) drawCounts(app, stage);
  }
  app.stage.scenery = new Set([draw, ...app.stage.scenery]); // beneath any labels
  app.stage.redraw();
}
