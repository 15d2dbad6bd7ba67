/** A puzzle and a step that is being written are on a scratch board, which goes with its socket. */
/** @import {Session} from "../../net/session.js" */

import { Latest } from "../../core/value.js";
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

/**
 * Lays a pattern out, hears of each drawing, and lays the last of those out again on a new socket.
 * @type {(session: Session, pattern: string | null, onDraw: (pattern: string) => unknown) => void}
 */
export function keepLaidOut(session, pattern, onDraw) {
  const reading = new Latest();
  let latest = pattern;
  /** @type {object | undefined} */
  let ours;

  function layOut() {
    if (!latest || session.link.get()) return;
    const command = { type: "load", pattern: latest };
    ours = command;
    session.send(command);
  }

  function read() {
    reading.run(
      () => textOf(session),
      (text) => {
        latest = text;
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
}
