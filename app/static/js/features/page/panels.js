/**
 * Which panels are open. A *sheet* is a modal dialog, and one may lie over another. A *card* stands
 * in the dock, and leaves the board in reach. Views declare them by `data-sheet` and `data-card`.
 */

import { derived, effect, Value } from "../../core/value.js";
import { all, byId, passFocus } from "./dom.js";
import { onKey } from "./presses.js";

const ROOM_FOR_TWO_CARDS = 800; // CSS pixels

/** @type {(kind: string) => Map<string, any>} */
const declared = (kind) =>
  new Map(all(`[data-${kind}]`).map((panel) => [panel.dataset[kind] ?? "", panel]));
/** @type {Map<string, HTMLDialogElement>} */
const SHEETS = declared("sheet");
/** @type {Map<string, HTMLElement>} */
const CARDS = declared("card");

/** Their names, in the order in which they were opened. */
const opened = new Value(/** @type {string[]} */ ([]));
/** @type {Map<string, HTMLElement>} for each card that took the focus, what had it before */
const openers = new Map();

export const isOpen = (/** @type {string} */ name) => opened.get().includes(name);
export const topSheet = () => opened.get().findLast((name) => SHEETS.has(name));
/** Of those that a person opens. Some come with their board, and stay. */
export const lastCard = () =>
  opened.get().findLast((name) => CARDS.get(name)?.matches(":not([data-stays])"));
/** A sheet that has no button to close it cannot be closed in any other way. */
export const mayClose = (/** @type {string} */ name) =>
  Boolean(SHEETS.get(name)?.querySelector("[data-close]"));

/** @param {string} name takes the place of any sheet, and if it is a card, of cards that crowd it */
export function show(name) {
  const isCrowded = CARDS.has(name) && innerHeight < ROOM_FOR_TWO_CARDS;
  const kept = opened.peek().filter((other) => other !== name && CARDS.has(other) && !isCrowded);
  opened.set([...kept, name]);
}

/** @param {string} name */
export function showAsWell(name) {
  opened.set([...new Set([...opened.peek(), name])]);
}

/** @param {string | undefined} name */
export function close(name) {
  if (opened.peek().includes(name ?? "")) opened.set(opened.peek().filter((one) => one !== name));
}

export function closeSheets() {
  opened.set(opened.peek().filter((name) => !SHEETS.has(name)));
}

/** @type {(name: string, isWanted: () => unknown) => void} Keeps a sheet open, whatever closes it. */
export function insistOn(name, isWanted) {
  effect(() => (isWanted() ? isOpen(name) || show(name) : close(name)));
}

/** @type {(name: string, action: () => unknown) => void} */
export function onClose(name, action) {
  derived(() => isOpen(name)).onChange((isNow) => isNow || action());
}

/** Someone who goes from button to button by keyboard is taken to a card, as to a sheet. */
export function followKeyboard(/** @type {string} */ name) {
  const [card, [opener]] = [CARDS.get(name), all("button:focus-visible")];
  if (!card || !opener || card.contains(opener)) return;
  openers.set(name, opener);
  card.tabIndex = -1;
  card.focus();
}

export function managePanels() {
  opened.onChange(drawPanels);
  // No form leaves the page, even while its own code is still on its way.
  addEventListener("submit", (event) => event.preventDefault());
  for (const [name, panel] of [...SHEETS, ...CARDS])
    for (const button of all("[data-close]", panel))
      button.addEventListener("click", () => close(name));
  for (const [name, sheet] of SHEETS) {
    // The browser has ways of its own, such as a phone's Back.
    sheet.addEventListener("close", () => sheet.open || close(name));
    if (mayClose(name) && !sheet.matches(".whole"))
      sheet.addEventListener("pointerdown", ({ target }) => target === sheet && close(name));
  }
  onKey(document, closeOnEscape);
}

/** The browser would close a sheet too, but would say so only after the next keys had come. */
function closeOnEscape(/** @type {KeyboardEvent} */ event) {
  if (event.key !== "Escape") return;
  const name = topSheet() ?? opened.get().find((one) => CARDS.get(one)?.matches(":focus-within"));
  if (!name) return;
  event.preventDefault();
  event.stopPropagation(); // or it would also let go of what is held
  if (CARDS.has(name) || mayClose(name)) close(name);
}

/** @type {(names: string[], before: string[]) => void} */
function drawPanels(names, before) {
  // The topmost first, so that each hands the focus back to the one beneath.
  for (const name of before.toReversed()) if (!names.includes(name)) hide(name);
  for (const name of names) reveal(name);
  // An open sheet covers, and silences, everything outside itself.
  const top = SHEETS.get(topSheet() ?? "") ?? byId("dock");
  if (byId("notices").parentNode !== top) top.append(byId("notices"));
}

/** @param {string} name */
function reveal(name) {
  const [card, sheet] = [CARDS.get(name), SHEETS.get(name)];
  if (card) card.hidden = false;
  if (!sheet || sheet.open) return;
  sheet.showModal();
  // A sheet that scrolls takes the focus itself, where it hardly shows.
  all(".sheet:focus .close")[0]?.focus();
}

/** @param {string} name */
function hide(name) {
  const [card, opener] = [CARDS.get(name), openers.get(name)];
  if (!card) return SHEETS.get(name)?.close();
  passFocus(card, opener?.offsetParent ? opener : "board");
  openers.delete(name);
  card.removeAttribute("tabindex");
  card.hidden = true;
}
