/** Keys by the names that the table of commands gives them, such as `Ctrl Shift Z`. */
import { tc } from "./words.js";

/** @type {Record<string, string>} What these keys type on a US keyboard, without and with Shift. */
const US_SYMBOLS = { BracketLeft: "[{", BracketRight: "]}", Comma: ",<", Period: ".>" };

/** @type {Record<string, string>} */
const KEYCAPS = {
  Ctrl: tc("key", "Ctrl"),
  Shift: tc("key", "Shift"),
  Enter: tc("key", "Enter"),
  Space: tc("key", "Space"),
  Escape: tc("key", "Escape"),
  Delete: tc("key", "Delete"),
  Backspace: tc("key", "Backspace"),
  PageUp: tc("key", "PageUp"),
  PageDown: tc("key", "PageDown"),
};

/** @type {(key: string) => string} as the visitor's keyboard has it */
export const nameOfKey = (key) => key.replace(/\w+/g, (part) => KEYCAPS[part] ?? part);

/** @param {KeyboardEvent} event */
export function keyPressed(event) {
  const { ctrlKey, metaKey, shiftKey, altKey } = event;
  const key = latinKey(event);
  const isSymbol = /^\S$/.test(key) && key.toLowerCase() === key.toUpperCase();
  const base = key === " " ? "Space" : key.length === 1 ? key.toUpperCase() : key;
  // Some keyboards need AltGr or Option to type a bracket.
  if (altKey) return isSymbol ? base : "";
  return `${ctrlKey || metaKey ? "Ctrl " : ""}${shiftKey && !isSymbol ? "Shift " : ""}${base}`;
}

/**
 * What the key types; or, in an alphabet that has no Z to press, what it would on a US keyboard.
 * @param {KeyboardEvent} event
 */
function latinKey({ key, code, shiftKey }) {
  if (!/^(?!\p{Script=Latin})[\p{L}\p{M}]+$/u.test(key)) return key;
  return /^Key(.)$/.exec(code)?.[1] ?? US_SYMBOLS[code]?.[Number(shiftKey)] ?? key;
}
