/** The board's page, when a teacher has opened it on the wall. */

import { lastCard, topSheet } from "./features/page/panels.js";
import { onKey } from "./features/page/presses.js";
import { app } from "./main.js";

export { app };

// Pupils' screens fit the teacher's board by themselves, until the teacher chooses where to look.
app.camera.moved.onChange(({ byHand }) => {
  if (byHand && location.hash === "#mine") app.presence.isLeading.set(true);
});

/** The wall cannot hear keys in here. Escape leads back to it, once it has nothing else to undo. */
function leaveOnEscape(/** @type {KeyboardEvent} */ { key }) {
  const isInUse = document.querySelector("input:focus, .card:focus-within");
  const isBusy = app.tools.isBusy || isInUse || topSheet() || lastCard();
  if (key === "Escape" && !isBusy) frameElement?.closest("dialog")?.close();
}
onKey(window, leaveOnEscape, { capture: true });
