/** What commands do, where that is too long for the table. */
/** @import {App} from "../../main.js" */

import { areaOf, around, grown, middleOf, min, overlap } from "../../core/geometry.js";
import { nameOfViewpoint } from "../../core/notes.js";
import { RATES, stopFor } from "../../core/numbers.js";
import { t } from "../../core/words.js";
import { jsonOf, requestJson } from "../../net/http.js";
import { startPresenting } from "../../net/presenting.js";
import { OFFLINE } from "../../net/session.js";
import { goToNewBoard } from "../board/leaving.js";
import { byId } from "../page/dom.js";
import { close, closeSheets, isOpen, show } from "../page/panels.js";
import { toast } from "../page/toast.js";

// A machine's guns reach in and out as it plays, and one cell left behind would wreck it.
const MACHINES_MARGIN = 16n;

const LARGEST_FILL = 4096n;

let visitedViewpoint = -1;

/** @type {(app: App, generation?: string) => Promise<void>} */
export async function goTo({ features }, generation) {
  if (generation) return features.open("timeline", generation);
  // At once, since what is typed next must not be taken for shortcuts.
  show("timeline");
  byId("goto", HTMLInputElement).select();
  await features.module("timeline").catch((error) => {
    close("timeline");
    throw error;
  });
  return features.open("timeline");
}

/** Pressed again, it shows the pen's options or puts them away. */
export function draw(/** @type {App} */ { session, tools, features }) {
  if (!tools.isUsing("draw") || tools.held || !session.can("explore")) return tools.use("draw");
  return isOpen("pen") ? close("pen") : features.open("pen");
}

/** @param {App} app */
export function toggleEraser({ tools }) {
  tools.pen.isErasing.set(!(tools.isUsing("draw") && tools.pen.isErasing.get()));
  tools.use("draw");
}

/** @param {App} app */
export function selectAll({ session, tools }) {
  tools.use("select");
  const { contents, world } = session;
  const margin = session.labels.get().console ? MACHINES_MARGIN : 0n;
  tools.selection.select(contents && overlap(world, grown(contents, margin)));
}

/** @param {App} app */
export function erase({ tools }) {
  if (tools.held === tools.ghost) return tools.letGo();
  tools.selection.putBack(); // or the cells that it floats over would go too
  return tools.selection.edit("erase");
}

/** @param {App} app */
export async function cut({ session, tools, transfer }) {
  const { turns, flip } = tools.selection.placement;
  tools.selection.putBack();
  const area = areaOf(tools.selection.extent);
  await transfer.copy({ query: `?area=${area}&turns=${turns}&flip=${Number(flip)}` });
  session.send({ type: "erase", area });
}

/** @type {(app: App, step: number) => unknown} to the next viewpoint, or back */
export function visitViewpoint({ session, viewport }, step) {
  const { viewpoints } = session.labels.get();
  if (!viewpoints.length) return toast(t("This board has no viewpoints."));
  const at = (Math.max(visitedViewpoint + step, -1) + viewpoints.length) % viewpoints.length;
  visitedViewpoint = at;
  viewport.visit(viewpoints[at]);
  return toast(nameOfViewpoint(viewpoints[at], at));
}

/** A copy gets a title of its own, or nothing would tell it from its original. */
export function fork(/** @type {App} */ { session }) {
  const { root, maxTitle } = session.setup;
  return goToNewBoard(root, async () => {
    const copy = await session.api
      .job(t("Making a copy…"), "fork", { method: "POST" })
      .then(jsonOf);
    const named = copy.title ? t("Copy of {title}", { title: copy.title }) : t("My copy");
    const address = `${root}api/sessions/${copy.owner_id}/commands`;
    const send = (/** @type {object} */ command) =>
      requestJson(address, { method: "POST", body: JSON.stringify(command) });
    await send({ type: "title", title: [...named].slice(0, maxTitle).join("") }).catch(() => {});
    for (const command of session.unsaved.get()) await send(command);
    return copy;
  });
}

/** @param {App} app */
export async function present({ session }) {
  await session.keep();
  closeSheets();
  startPresenting();
}

/** @param {App} app */
export function gather({ presence, session }) {
  closeSheets();
  if (session.socket.isCutOff) return toast(OFFLINE);
  presence.callEveryone();
  return toast(t("Everyone is following your view."));
}

/** A long step back ends at the run's start, and one from there is refused with the reason. */
export function stepsBack(/** @type {App} */ { session, preferences: { stepSize } }) {
  const age = (session.frame.get()?.generation ?? 0n) - BigInt(session.status.get().start);
  return Math.min(stepSize.get(), Number(age) || 1);
}

/** Clearing again would only put a blank step between the person and their Undo. */
export function isClear(/** @type {App} */ { session }) {
  const [last, frame] = [session.outbox.commands.get().at(-1), session.frame.get()];
  if (last) return last.type === "clear";
  return frame?.generation === 0n && !session.contents && !session.labels.get().viewpoints.length;
}

/** @type {(app: App, stops: number) => void} */
export function changeSpeed({ session }, stops) {
  const stop = stopFor(session.expected.rate) + stops;
  if (stop >= 0 && stop < RATES.length) session.send({ type: "speed", rate: RATES[stop] });
}

/**
 * What is in view, as far as the limit allows; or null for the whole of a bounded board.
 * @param {App} app
 */
export function fillArea({ camera, stage }) {
  if (stage.grid) return null;
  const view = camera.visible();
  const [width, height] = [min(view.width, LARGEST_FILL), min(view.height, LARGEST_FILL)];
  if (width < view.width || height < view.height)
    toast(t("Random fills at most {most} cells a side.", { most: LARGEST_FILL }));
  return areaOf(around(middleOf(view), width, height));
}
