/** Starting a board afresh from something whole, with a question first if that would lose cells. */
/** @import {Session} from "../../net/session.js" */
import { Value } from "../../core/value.js";
import { bind } from "../page/dom.js";
import { show } from "../page/panels.js";
import { onPress } from "../page/presses.js";

const asked = new Value({ name: "", replace: () => {}, instead: { label: "", run: () => {} } });

bind("replace-name", () => asked.get().name);
bind("replace-add", () => asked.get().instead.label);
onPress("replace-board", () => asked.get().replace());
onPress("replace-add", () => asked.get().instead.run());

/**
 * @param {Session} session
 * @param {string} name
 * @param {() => unknown} replace
 * @param {{label: string, run: () => unknown}} instead a way to keep the board's cells
 */
export function askToReplace(session, name, replace, instead) {
  if (session.isWelcome || !session.frame.get()?.bounds) return replace();
  asked.set({ name, replace, instead });
  show("replace");
}
