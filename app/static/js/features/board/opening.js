/** What follows when a pattern opens. */
/** @import {Console} from "../../core/notes.js" */
/** @import {App} from "../../main.js" */
import { prefersStillness } from "../page/dom.js";

const SECONDS_TO_ANSWER = 2;

/**
 * Calls back at each pattern's first frame, by when its notes have come.
 * @type {(session: App["session"], greet: (isMine: boolean) => void) => void}
 */
export function onOpening(session, greet) {
  /** @type {{isMine: boolean} | null} */
  let opening = { isMine: Boolean(session.patternQuery) };
  session.on("event", ({ event, who }) => {
    if (event === "load") opening = { isMine: who === session.who };
  });
  session.frame.onChange(() => {
    if (opening) greet(opening.isMine);
    opening = null;
  });
}

/** A pattern's script may ask for a speed, and to be played. Whoever opened it sees to that. */
export function takeUpOpenings(/** @type {App} */ { session }) {
  onOpening(session, (isMine) => {
    if (!isMine) return;
    const { opening, console } = session.labels.get();
    const rate = opening.rate ?? (console && paceOf(console));
    if (rate) pace(session, rate);
    if (opening.autostart) playUnlessStill(session);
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

/**
 * Gives a pattern the speed that suits it, which goes when it does and comes back with it.
 * @type {(session: App["session"], rate: number | null) => Promise<unknown>}
 */
export const pace = (session, rate) => session.send({ type: "speed", rate, for_run: true });
