/** @import {App} from "../../main.js" */

import { keyPressed } from "../../core/keys.js";
import { mayClose, topSheet } from "../page/panels.js";
import { onKey } from "../page/presses.js";
import { toast } from "../page/toast.js";

/** @type {Record<string, [bigint, bigint]>} */
const ARROWS = {
  ArrowLeft: [-1n, 0n],
  ArrowRight: [1n, 0n],
  ArrowUp: [0n, -1n],
  ArrowDown: [0n, 1n],
};
const PAN_STEP = 60;

/** @type {(target: Element, event: KeyboardEvent) => boolean} */
function belongsToFocus(target, event) {
  const [name, sheet] = [keyPressed(event), topSheet()];
  // The search takes the place of any sheet, unless a longer text is being written there.
  if (name === "Ctrl K") return target.matches("textarea") || Boolean(sheet && !mayClose(sheet));
  // The browser turns Ctrl V into a paste event, which needs no permission and can hold a file.
  if (sheet || name === "Ctrl V") return true;
  if (target.closest("dialog")) return false; // it has closed, and is about to lose the focus
  if (target.closest("textarea, select, input:not([type=range], [type=checkbox])")) return true;
  if (target.matches("[type=range]")) return /^(Arrow|Page|Home|End)/.test(event.key);
  if (name === "Ctrl C") return Boolean(getSelection()?.toString());
  return ["Enter", "Space"].includes(name) && Boolean(target.closest("button, a, summary, input"));
}

/** @param {App} app */
export function listenForKeys(app) {
  onKey(window, (event) => {
    if (event.target instanceof Element && belongsToFocus(event.target, event)) return;
    if (event.key in ARROWS && !event.altKey) move(app, ...ARROWS[event.key], event.shiftKey);
    else if (!runCommand(app, keyPressed(event))) return;
    event.preventDefault();
  });
}

/** @type {(app: App, key: string) => boolean} whether the key was ours */
function runCommand({ commands }, key) {
  const { table } = commands;
  const owners = Object.keys(table).filter((id) => table[id].keys?.includes(key));
  const available = owners.filter((id) => commands.isAvailable(id));
  const chosen = available.find((id) => table[id].when) ?? available[0];
  const reason = owners.map((id) => commands.reasonAgainst(id)).find(Boolean);
  if (chosen) commands.run(chosen);
  else if (reason) toast(reason);
  return Boolean(chosen || reason);
}

/** @type {(app: App, dx: bigint, dy: bigint, withShift: boolean) => void} */
function move({ camera, tools: { caret, held }, session }, dx, dy, withShift) {
  const far = withShift ? 10n : 1n;
  if (caret.cell.get() && (withShift || !held)) caret.move(dx, dy, withShift);
  else if (held && session.can("edit")) held.nudge(dx * far, dy * far);
  else camera.pan(-Number(dx) * PAN_STEP * camera.ratio, -Number(dy) * PAN_STEP * camera.ratio);
}
