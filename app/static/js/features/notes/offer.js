/** @import {App} from "../../main.js" */
import { Value } from "../../core/value.js";
import { t } from "../../core/words.js";
import { onOpening } from "../board/opening.js";
import { bind, byId, hideLater } from "../page/dom.js";
import { onEveryPress } from "../page/presses.js";

const OFFERED_FOR = 15_000;

/** Offers a pattern's notes when it opens. */
export function offerNotes(/** @type {App} */ { session }) {
  const words = new Value("");
  const withdraw = () => words.set("");
  bind("notes-offer", () => ({ hidden: !(words.get() && session.can("explore")) }));
  bind("notes-offer-text", () => words.get());
  onEveryPress("notes-offer", withdraw);
  session.on("event", ({ event }) => ["clear", "random"].includes(event) && withdraw());
  onOpening(session, () => {
    const { author, comments } = session.notes.get();
    const { viewpoints, console } = session.labels.get();
    if (console || !(author || comments.length || viewpoints.length)) return withdraw();
    words.set(author ? t("Notes, by {author}", { author }) : t("This pattern has notes"));
    hideLater(byId("notes-offer"), OFFERED_FOR, withdraw);
  });
}
