import { sentence } from "../../core/words.js";
import { Refusal } from "../../net/http.js";
import { byId, element, hideLater } from "./dom.js";

const SHORTEST = 3500;
const PER_CHARACTER = 50;

export const hideToast = () => byId("toast").replaceChildren();
// Trying again outdates what was said of the last try.
addEventListener("submit", hideToast, { capture: true });

/**
 * Shows a short message in place of the last one. Returns a way to withdraw it early.
 * @param {string} text
 * @param {{label: string, run: () => unknown, lasting?: boolean}} [action]
 */
export function toast(text, action) {
  const box = byId("toast");
  const words = element("span", {}, sentence(text));
  box.replaceChildren(words);
  if (action) {
    const onclick = () => {
      hideToast();
      action.run();
    };
    box.append(element("button", { type: "button", onclick }, action.label));
  }
  const factor = action?.lasting ? 6 : action ? 2 : 1;
  hideLater(box, SHORTEST * factor + PER_CHARACTER * text.length, hideToast);
  return () => words.isConnected && hideToast();
}

/** @param {string} text which is no longer true, in case it is showing */
export function withdrawToast(text) {
  if (byId("toast").textContent === sentence(text)) hideToast();
}

/** So that code need catch a refusal only where it has more to do than to say so. */
export function manageToasts() {
  addEventListener("unhandledrejection", (event) => {
    if (!(event.reason instanceof Refusal)) return;
    event.preventDefault();
    toast(event.reason.message);
  });
}
