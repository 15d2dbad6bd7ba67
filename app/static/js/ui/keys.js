/** @import {App} from "../main.js" */
/** @import {Actions} from "./actions.js" */
import { COMMANDS } from "./commands.js";
import { byId } from "./dom.js";
import { dropFocus } from "./presses.js";

/** @type {Map<string, string>} */
const ACTION_OF_KEY = new Map(
  Object.entries(COMMANDS).flatMap(([action, { keys = [] }]) => keys.map((key) => [key, action])),
);
// The browser turns it into a paste event, which needs no permission and can hold a file.
ACTION_OF_KEY.delete("Ctrl V");

/** @type {Record<string, [bigint, bigint]>} */
const ARROWS = {
  ArrowLeft: [-1n, 0n],
  ArrowRight: [1n, 0n],
  ArrowUp: [0n, -1n],
  ArrowDown: [0n, 1n],
};
const PAN_STEP = 60;

/** @type {Record<string, string>} What these keys type on a US keyboard, without and with Shift. */
const US_SYMBOLS = { BracketLeft: "[{", BracketRight: "]}", Comma: ",<", Period: ".>" };

/**
 * What the key types; or, in an alphabet that has no Z to press, what it would on a US keyboard.
 * @param {KeyboardEvent} event
 */
function latinKey({ key, code, shiftKey }) {
  if (!/^(?!\p{Script=Latin})[\p{L}\p{M}]+$/u.test(key)) return key;
  return /^Key(.)$/.exec(code)?.[1] ?? US_SYMBOLS[code]?.[Number(shiftKey)] ?? key;
}

/** @param {KeyboardEvent} event */
function nameOf(event) {
  const { ctrlKey, metaKey, shiftKey, altKey } = event;
  const key = latinKey(event);
  const isSymbol = /^\S$/.test(key) && key.toLowerCase() === key.toUpperCase();
  const base = key === " " ? "Space" : key.length === 1 ? key.toUpperCase() : key;
  // Some keyboards need AltGr or Option to type a bracket.
  if (altKey) return isSymbol ? base : "";
  return `${ctrlKey || metaKey ? "Ctrl " : ""}${shiftKey && !isSymbol ? "Shift " : ""}${base}`;
}

/** @type {(target: Element, event: KeyboardEvent) => boolean} */
function belongsToFocus(target, event) {
  const [name, dialog] = [nameOf(event), document.querySelector("dialog[open]")];
  // The search takes the place of any sheet, unless a longer text is being written there.
  if (name === "Ctrl K")
    return target.matches("textarea") || Boolean(dialog && !dialog.querySelector("[data-close]"));
  if (dialog) return true;
  if (target.closest("dialog")) return false; // it has closed, and is about to lose the focus
  if (target.closest("textarea, select, input:not([type=range], [type=checkbox])")) return true;
  if (target.matches("[type=range]")) return event.key in ARROWS;
  if (name === "Ctrl C") return Boolean(getSelection()?.toString());
  return ["Enter", "Space"].includes(name) && Boolean(target.closest("button, a, summary, input"));
}

/** @type {(app: App, actions: Actions) => void} */
export function listenForKeys({ camera, tools, session }, actions) {
  const { caret, ghost, selection } = tools;

  /** @type {(dx: bigint, dy: bigint, shift: boolean) => void} */
  function arrow(dx, dy, shift) {
    const far = shift ? 10n : 1n;
    if (caret.cell.get() && (shift || !tools.held)) caret.move(dx, dy, shift);
    else if (tools.held && session.setup.canEdit) tools.held.nudge(dx * far, dy * far);
    else camera.pan(-Number(dx) * PAN_STEP * camera.ratio, -Number(dy) * PAN_STEP * camera.ratio);
  }

  addEventListener("keydown", (event) => {
    const { target } = event;
    if (target === byId("goto") && event.key === "Escape") return dropFocus();
    if (target instanceof Element && belongsToFocus(target, event)) return;
    const name = nameOf(event);
    const action = actions[ACTION_OF_KEY.get(name) ?? ""];
    if (event.key in ARROWS && !event.altKey) arrow(...ARROWS[event.key], event.shiftKey);
    else if (name === "Enter" && ghost.load.get()) ghost.place();
    else if (name === "Enter" && selection.isFloating) selection.putDown();
    else if (name === "Space" && caret.cell.get()) caret.click();
    else if (action) action();
    else return;
    event.preventDefault();
  });
}
