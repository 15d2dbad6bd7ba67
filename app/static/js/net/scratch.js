/** The board that a page has until it is stored, which lasts only as long as its socket. */
/** @import {Command} from "./outbox.js" */
/** @import {Session} from "./session.js" */

// There being no edits yet, undo and redo change nothing either.
const ONLY_LOOKS = ["play", "pause", "step", "goto", "speed", "undo", "redo", "freeze"];

/** @type {(command: Command) => boolean} whether a link's board takes it without being stored */
export const onlyLooks = ({ type }) => ONLY_LOOKS.includes(type);

/** Whether the page lays its own board out, afresh on each socket. */
export const isStaged = (/** @type {string} */ role) => ["tour", "puzzle", "draft"].includes(role);

/**
 * The query for the next socket. A link's board carries on from where the last one left it.
 * @param {Session} session
 */
export function scratchQuery({ setup: { role, query }, frame, status }) {
  const isStill = matchMedia("(prefers-reduced-motion: reduce)").matches;
  if (!query) return isStaged(role) ? "?empty" : isStill ? "?still" : "";
  const [generation, { playing, rate }] = [frame.get()?.generation, status.get()];
  return generation === undefined
    ? `?${query}&playing=${role === "embed" && !isStill}`
    : `?${query}&playing=${playing}&rate=${rate}&generation=${generation}`;
}
