/** Starting a board afresh from something whole, with a question first if that would lose cells. */
/** @import {Answer} from "../../net/outbox.js" */
/** @import {Session} from "../../net/session.js" */

import { pause } from "../../core/timing.js";
import { Value } from "../../core/value.js";
import { capitalised } from "../../core/words.js";
import { bind, saying } from "../page/dom.js";
import { show } from "../page/panels.js";
import { onPress } from "../page/presses.js";

const NO_OTHER_WAY = { label: "", run: () => {} };
const asked = new Value({ name: "", replace: () => {}, instead: NO_OTHER_WAY });
/** The lineage of the last sample, which anybody's edit changes. */
let sample = /** @type {unknown} */ (null);

bind("replace-name", () => capitalised(asked.get().name));
bind("replace-add", () => saying(asked.get().instead.label));
onPress("replace-board", () => asked.get().replace());
onPress("replace-add", () => asked.get().instead.run());

/**
 * Loads something that can be had again, so that browsing on from it needs no question.
 * @type {(session: Session, source: object, options?: {quiet?: boolean}) => Promise<Answer>}
 */
export async function loadSample(session, source, options) {
  const answer = await session.send({ type: "load", ...source }, options);
  if (answer.revision !== undefined) noteSample(session, answer.revision);
  return answer;
}

/** @type {(session: Session, revision: number) => Promise<void>} */
async function noteSample(session, revision) {
  while (session.socket.isOpen && session.revision < revision) await pause(20);
  if (session.revision >= revision) sample = session.frame.get()?.lineage;
}

/**
 * @param {Session} session
 * @param {string} name
 * @param {() => unknown} replace
 * @param {{label: string, run: () => unknown}} [instead] a way to keep the board's cells
 */
export function askToReplace(session, name, replace, instead = NO_OTHER_WAY) {
  const isSample = sample === session.frame.get()?.lineage;
  if (session.isWelcome || isSample || !session.contents) return replace();
  asked.set({ name, replace, instead });
  show("replace");
}
