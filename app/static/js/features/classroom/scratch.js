/** A puzzle and a step that is being written are on a scratch board, which goes with its socket. */
/** @import {Session} from "../../net/session.js" */

import { derived, Latest, Value } from "../../core/value.js";
import { t } from "../../core/words.js";

const ONLY_RUNS = ["play", "pause", "step", "goto", "speed"];

/**
 * The board as a link, or as RLE if it is too large for one.
 * @type {(session: Session) => Promise<string>}
 */
export async function textOf(session) {
  const { query } = await session.send({ type: "freeze" }, { quiet: true });
  if (query) return `${location.origin}${session.setup.root}?${query}`;
  return (await session.api.job(t("Reading…"), "pattern.rle")).text();
}

/** @param {Session} session */
export function isAtStart({ frame, status }) {
  const generation = frame.get()?.generation;
  return generation === undefined || `${generation}` === status.get().start;
}

/**
 * Lays a pattern out, hears of each drawing, and lays the last of those out again on a new socket.
 * Gives whether the pattern has arrived.
 * @param {Session} session
 * @param {string | null} pattern
 * @param {(pattern: string) => unknown} onDraw
 * @param {{onlyAtStart?: boolean}} [options] if so, a drawing on a later generation does not count
 */
export function keepLaidOut(session, pattern, onDraw, { onlyAtStart = false } = {}) {
  const [reading, isLaidOut] = [new Latest(), new Value(false)];
  const counts = derived(() => !onlyAtStart || isAtStart(session));
  let [latest, isUnread] = [pattern, false];
  /** @type {object | undefined} */
  let ours;

  async function layOut() {
    if (latest && !session.link.get()) {
      const command = { type: "load", pattern: latest };
      ours = command;
      await session.send(command);
    }
    isLaidOut.set(true);
  }

  function read() {
    isUnread = true;
    if (!counts.get()) return;
    reading.run(
      () => textOf(session),
      (text) => {
        // Play has overtaken the reading of a drawing that counts, so it is read again.
        if (!counts.get()) return goToStart(session);
        [latest, isUnread] = [text, false];
        onDraw(text);
      },
    );
  }

  if (session.who) layOut();
  session.on("connected", layOut);
  session.on(
    "done",
    ({ command }) => command === ours || ONLY_RUNS.includes(command.type) || read(),
  );
  // A large file goes by HTTP, and so is no command of this socket's.
  session.on("event", ({ event }) => event === "load" && session.link.get() && read());
  counts.onChange(() => isUnread && read());
  return isLaidOut;
}

/** @param {Session} session */
export function goToStart(session) {
  session.send({ type: "pause" });
  session.send({ type: "goto", generation: session.status.get().start });
}
