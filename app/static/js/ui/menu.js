/** More, and its search for commands. It comes with the page, so that it works with no connection. */
/** @import {Actions} from "./actions.js" */
/** @import {Find} from "./finding.js" */
import { matcherFor } from "../core/search.js";
import { closeDialogs } from "./dialogs.js";
import { all, byId, element, focusUnlessTouching } from "./dom.js";
import { findCommands } from "./finding.js";
import { show } from "./panels.js";

const field = byId("command-search", HTMLInputElement);
const list = byId("commands-found");

export function showMenu() {
  field.value = "";
  field.dispatchEvent(new Event("input"));
  show("menu");
  focusUnlessTouching(field);
}

export function showSearch() {
  showMenu();
  field.focus();
}

/** @param {Actions} actions those that this visitor may use */
export function manageMenu(actions) {
  field.addEventListener("input", () => search(actions));
  byId("menu-panel").addEventListener("keydown", (event) => {
    const stops = [field, ...all(".tool", list)];
    const at = stops.indexOf(/** @type {HTMLElement} */ (event.target));
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape") closeDialogs();
    else if (at === 0 && event.key === "Enter") stops[1]?.click();
    else if (at >= 0 && step) stops.at((at + step) % stops.length)?.focus();
    else return;
    event.preventDefault();
    event.stopPropagation(); // or the key would also reach the board, now that the menu has closed
  });
}

/** @param {Actions} actions */
function search(actions) {
  const query = field.value.trim();
  const found = findCommands(query);
  const matches = matcherFor(query);
  const links = all("#menu-groups a").filter((link) => query && matches(link.textContent ?? ""));
  const isUnknown = query && !found.length && !links.length;
  if (isUnknown) found.push({ action: "library", name: `Look for “${query}” in Patterns`, query });
  list.replaceChildren(
    ...found.filter(({ action }) => action in actions && isOffered(action)).map(buttonFor),
    ...links.map((link) => link.cloneNode(true)),
  );
  const isBarred =
    document.body.dataset.access === "watch" &&
    !isUnknown &&
    found.length &&
    !(found[0].action in actions);
  byId("no-commands").textContent = isBarred
    ? "This link only watches. Make a copy to do that."
    : isUnknown || (query && !list.childElementCount)
      ? "No command matches that."
      : "";
  byId("menu-groups").inert = Boolean(query);
}

/** A page that hides a command's buttons, as a pupil's does with Share, does not offer it here. */
function isOffered(/** @type {string} */ action) {
  const buttons = all(`:is(#bar, #menu-groups, #share-panel) [data-action=${action}]`);
  const isShown = buttons.some((button) => getComputedStyle(button).display !== "none");
  return action !== "search" && (isShown || !buttons.length);
}

/** @param {Find} find */
function buttonFor({ action, name, keys: [key] = [], query }) {
  const icon = document.querySelector(`.tool[data-action=${action}] .icon`)?.cloneNode(true);
  const button = element(
    "button",
    { type: "button", className: "tool" },
    icon ?? element("span", { className: "icon" }),
    element("span", {}, name),
    key ? element("kbd", { ariaHidden: "true" }, key) : "",
  );
  Object.assign(button.dataset, { action }, query && { query });
  button.querySelector("[id]")?.removeAttribute("id");
  return button;
}
