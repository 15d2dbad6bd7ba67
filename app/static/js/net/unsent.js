/** Strokes and titles that the server has not acknowledged, kept in this browser in case the page closes. */
/** @import {Command} from "./outbox.js" */
/** @import {Session} from "./session.js" */

import { randomToken } from "./outbox.js";
import { StoredEntries } from "./storage.js";

/** @type {StoredEntries<{board: string, strokes: Command[]}>} an entry for each page, oldest first */
const unsent = new StoredEntries("unsent");
const ours = `${Date.now()}.${randomToken()}`;

/**
 * Sends what earlier pages have left for this board, and from then on keeps this page's.
 * @param {Session} session
 */
export function safeguardStrokes(session) {
  const { setup, link, outbox } = session;
  const board = () => link.get()?.watchId ?? setup.query ?? setup.role;
  for (const [key, left] of unsent.entries()) {
    if (left.board !== board()) continue;
    unsent.delete(key);
    for (const stroke of left.strokes) session.send(stroke);
  }
  function keep() {
    const strokes = outbox.patient;
    session.isUnsentSafe.set(
      strokes.length ? unsent.set(ours, { board: board(), strokes }) : unsent.delete(ours),
    );
  }
  outbox.commands.watch(keep);
  link.onChange(keep);
}
