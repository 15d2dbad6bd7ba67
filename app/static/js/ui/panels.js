/** @import {Value} from "../core/value.js" */
/** @import {App} from "../main.js" */

import { Refusal } from "../net/http.js";
import { closeDialogs, manageDialogs, openDialog } from "./dialogs.js";
import { all, byId } from "./dom.js";

/** @typedef {(detail?: any) => unknown} Refresh */

const ROOM_FOR_TWO_CARDS = 800; // CSS pixels

/** @type {Map<string, Refresh>} */
const ready = new Map();
/** @type {Map<string, number>} */
const failures = new Map();
/** @type {Map<string, () => unknown>} what to do for each panel that is shown but not filled */
const unfilled = new Map();
/** @type {Map<HTMLElement, HTMLElement>} for each card that took the focus, what had it before */
const openers = new Map();

/**
 * Shows a panel. Its code, js/panels/NAME.js, is set up the first time. That module's `setUp(app)`
 * returns what to do each time it is shown.
 * @type {(app: App, name: string, detail?: unknown) => Promise<void>}
 */
export async function openPanel(app, name, detail) {
  if (!ready.has(name)) {
    const { setUp } = await moduleOf(name);
    if (!ready.has(name)) ready.set(name, setUp(app));
  }
  show(name);
  followKeyboard(byId(`${name}-panel`));
  const fill = async () => {
    unfilled.set(name, fill);
    await ready.get(name)?.(detail);
    unfilled.delete(name);
  };
  await fill();
}

/**
 * Sets up js/panels/NAME.js, which has no panel of its own, once a value first calls for it.
 * @type {<T>(app: App, name: string, value: Value<T>, isNeeded: (value: T) => unknown) => void}
 */
export function whenNeeded(app, name, value, isNeeded) {
  let isAsked = false;
  value.watch(async (latest) => {
    if (isAsked || !isNeeded(latest)) return;
    isAsked = true;
    const module = await moduleOf(name).catch(() => null);
    isAsked = module !== null;
    module?.setUp(app);
  });
}

/** @type {(name: string) => Promise<any>} js/panels/NAME.js */
export async function moduleOf(name) {
  const failed = failures.get(name) ?? 0;
  try {
    // A browser remembers that an address failed, and never asks for it again.
    return await import(`../panels/${name}.js${failed ? `?${failed}` : ""}`);
  } catch {
    failures.set(name, failed + 1);
    throw new Refusal("there is no connection, so that cannot be opened yet");
  }
}

/**
 * A panel is a dialog, which takes the place of any other, or a card in the dock.
 * @param {string} name
 */
export function show(name) {
  const panel = byId(`${name}-panel`);
  closeDialogs();
  if (panel instanceof HTMLDialogElement) return openDialog(name);
  const others = all(".card:not([hidden], #tour-panel)").filter((card) => card !== panel);
  if (innerHeight < ROOM_FOR_TWO_CARDS) others.forEach(closeCard);
  panel.hidden = false;
}

/** Someone who goes from button to button by keyboard is taken to a card, as to a dialog. */
function followKeyboard(/** @type {HTMLElement} */ panel) {
  const [opener] = all("button:focus-visible");
  if (!opener || !panel.matches(".card") || panel.contains(opener)) return;
  openers.set(panel, opener);
  panel.tabIndex = -1;
  panel.focus();
}

/** @param {HTMLElement} card */
export function closeCard(card) {
  if (card.contains(document.activeElement)) {
    const opener = openers.get(card);
    (opener?.offsetParent ? opener : byId("board")).focus();
  }
  openers.delete(card);
  card.removeAttribute("tabindex");
  card.hidden = true;
  card.dispatchEvent(new Event("close"));
}

/** Of those that a person opens. The tour and a machine's card come with their board. */
export const lastCard = () => all(".card:not([hidden], #tour-panel, #machine-panel)").at(-1);

export function closeLastCard() {
  const card = lastCard();
  if (card) closeCard(card);
}

/** @param {App} app */
export function managePanels({ session }) {
  manageDialogs();
  for (const card of all(".card:not(#tour-panel)")) {
    card.querySelector("[data-close]")?.addEventListener("click", () => closeCard(card));
    card.addEventListener("keydown", (event) => {
      if (event.key !== "Escape" || event.target === byId("goto")) return;
      event.stopPropagation(); // or it would also let go of what is held
      closeCard(card);
    });
  }
  session.on("connected", () => {
    for (const [name, fill] of unfilled) if (byId(`${name}-panel`).getClientRects().length) fill();
  });
}
