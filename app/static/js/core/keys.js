/** Keys by the names that the table of commands gives them, such as `Ctrl Shift Z`. */
import { plain } from "./numbers.js";
import { tc } from "./words.js";

/** @type {Record<string, string>} What these keys type on a US keyboard, without and with Shift. */
const US_SYMBOLS = { BracketLeft: "[{", BracketRight: "]}", Comma: ",<", Period: ".>" };
/** @type {Record<string, string>} */
const ARABIC_SHIFTED = { KeyZ: "~", KeyV: "{" };

/** @type {Record<string, string>} */
const KEYCAPS = {
  Ctrl: tc("a key of the keyboard", "Ctrl"),
  Shift: tc("a key of the keyboard", "Shift"),
  Enter: tc("a key of the keyboard", "Enter"),
  Space: tc("a key of the keyboard", "Space"),
  Escape: tc("a key of the keyboard", "Escape"),
  Delete: tc("a key of the keyboard", "Delete"),
  Backspace: tc("a key of the keyboard", "Backspace"),
  PageUp: tc("a key of the keyboard", "PageUp"),
  PageDown: tc("a key of the keyboard", "PageDown"),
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
function latinKey({ key, code, shiftKey, ctrlKey, metaKey, altKey }) {
  // A French keyboard's digits need Shift, and an Arabic one has signs over its letters.
  if ((ctrlKey || metaKey) && !altKey && code.startsWith("Digit")) return code.slice(-1);
  if (shiftKey && ARABIC_SHIFTED[code] === key) return code.slice(-1);
  if (!/^(?!\p{Script=Latin})[\p{L}\p{M}]+$/u.test(key)) return plain(key);
  return /^Key(.)$/.exec(code)?.[1] ?? US_SYMBOLS[code]?.[Number(shiftKey)] ?? key;
}
