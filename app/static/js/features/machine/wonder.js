/** One of Life's wonders, with a button that takes it to where its wonder can be seen. */
/** @import {Controls, View} from "./controls.js" */

import { playUnlessStill } from "../board/opening.js";
import { fromTemplate } from "../page/dom.js";

/** @type {View} */
export function wonder(controls) {
  const view = fromTemplate("machine-wonder");
  controls.offer(view, "#show-wonder", () => showOff(controls));
  return view;
}

/** It is seen from its last viewpoint, and by the age at which it settles. */
async function showOff(/** @type {Controls} */ controls) {
  const { session, console } = controls;
  const { viewpoints, opening } = session.labels.get();
  controls.explained.set(viewpoints.length - 1);
  controls.lookAtCaption();
  await session.send({ type: "pause" });
  const goal = { type: "goto", generation: `${console.starts_at + console.settles_at}` };
  // The server gives up a jump after a while, and the next carries on from there.
  let answer = await session.send(goal, { quiet: true });
  while (answer.code === "timed_out") answer = await session.send(goal, { quiet: true });
  if (answer.error && answer.code !== "interrupted") session.notify(answer.error);
  if (!answer.error && opening.autostart) playUnlessStill(session);
}
