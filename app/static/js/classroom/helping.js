/** A board that the teacher has opened on the wall. */
import { lastCard } from "../ui/panels.js";
import { app } from "./board.js";

export { app };

// Pupils' screens fit the teacher's board by themselves, until the teacher chooses where to look.
let isLeading = false;
app.camera.moved.onChange(({ byHand }) => {
  if (isLeading || !byHand || location.hash !== "#mine") return;
  isLeading = true;
  app.company.lead();
});
app.session.on("connected", () => isLeading && app.company.lead());

/** The wall cannot hear keys in here. Escape leads back to it, once it has nothing else to undo. */
function leaveOnEscape(/** @type {KeyboardEvent} */ { key }) {
  const isInUse = document.querySelector("dialog[open], input:focus, .card:focus-within");
  const isBusy = app.tools.isBusy || isInUse || lastCard();
  if (key === "Escape" && !isBusy) frameElement?.closest("dialog")?.close();
}
addEventListener("keydown", leaveOnEscape, { capture: true });
