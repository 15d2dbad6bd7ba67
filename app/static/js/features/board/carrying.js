/** @import {App} from "../../main.js" */

import { areaOf, rectFrom } from "../../core/geometry.js";
import { derived } from "../../core/value.js";
import { Refusal } from "../../net/http.js";
import { OFFLINE } from "../../net/session.js";
import { carried } from "../page/reloading.js";

/** A change of language reloads the page. This keeps the board, and what is held over it. */
export function carryOver(/** @type {App} */ { session, tools, transfer }) {
  const before = carried("board", async () => {
    if (session.socket.isCutOff) throw new Refusal(OFFLINE);
    // A link's own board would start again.
    if (session.patternQuery && session.frame.get()?.generation) await session.keep();
    await session.outbox.lastAnswer;
    const { rect } = tools.selection;
    return {
      source: tools.ghost.load.get()?.source,
      area: rect.get() && areaOf(tools.selection.extent),
    };
  });
  derived(() => Boolean(session.frame.get())).onChange(() => {
    if (before?.source) transfer.offer(before.source, { floats: true });
    if (!before?.area) return;
    tools.use("select");
    tools.selection.select(rectFrom(before.area));
  });
}
