/** What follows when a pattern opens: its notes are offered, and its script's speed is taken up. */
/** @import {Console} from "../core/notes.js" */
/** @import {App} from "../main.js" */
import { byId, hideLater, prefersStillness } from "./dom.js";

const OFFERED_FOR = 15_000;
const SECONDS_TO_ANSWER = 2;

/** @param {Pick<App, "session">} app */
export function greetPatterns({ session }) {
  const offer = byId("notes-offer");
  /** @type {"mine" | "theirs" | null} whose opening the next frame will show */
  let opened = session.patternQuery ? "mine" : "theirs";

  session.on("event", ({ event, who }) => {
    if (event === "load")
      opened = who === session.who || session.api.isUploading ? "mine" : "theirs";
    if (event === "clear" || event === "random") offer.hidden = true;
  });
  offer.addEventListener("click", () => {
    offer.hidden = true;
  });
  session.frame.onChange(() => {
    if (!opened) return;
    const [{ author, comments }, { viewpoints, opening, console }] = [
      session.notes.get(),
      session.labels.get(),
    ];
    offer.hidden =
      session.setup.role === "embed" ||
      Boolean(console) ||
      !(author || comments.length || viewpoints.length);
    byId("notes-offer-text").textContent = author
      ? `Notes, by ${author}`
      : "This pattern has notes";
    hideLater(offer, OFFERED_FOR, () => Object.assign(offer, { hidden: true }));
    const rate = opening.rate ?? (console && paceOf(console));
    if (opened === "mine" && rate) session.send({ type: "speed", rate });
    if (opened === "mine" && opening.autostart) playUnlessStill(session);
    opened = null;
  });
}

/**
 * A downloaded machine names no speed, and at an ordinary one its answer could take an hour.
 * @param {Console} console
 */
const paceOf = ({ period, settles_at }) => Math.ceil((period || settles_at) / SECONDS_TO_ANSWER);

/** @param {App["session"]} session */
export function playUnlessStill(session) {
  if (!prefersStillness()) session.send({ type: "play" });
}
