/** More, and its search for commands. It comes with the page, so that it works with no connection. */
/** @import {Actions} from "./actions.js" */
import { matcherFor } from "../core/search.js";
import { COMMANDS } from "./commands.js";
import { closeDialogs } from "./dialogs.js";
import { all, byId, element } from "./dom.js";
import { show } from "./panels.js";

const field = byId("command-search", HTMLInputElement);
const list = byId("commands-found");

export function showMenu() {
  field.value = "";
  field.dispatchEvent(new Event("input"));
  show("menu");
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
  const matches = /[\p{L}\p{N}]/u.test(query) ? matcherFor(query) : () => false;
  const found = Object.entries(COMMANDS)
    .filter(([, { name, words = "" }]) => matches(`${name} ${words}`))
    .sort(([, a], [, b]) => Number(matches(b.name)) - Number(matches(a.name)))
    .map(([action]) => action);
  const links = all("#menu-groups a").filter((link) => matches(link.textContent ?? ""));
  list.replaceChildren(
    ...found.filter((action) => action in actions && isOffered(action)).map(buttonFor),
    ...links.map((link) => link.cloneNode(true)),
  );
  const isBarred =
    document.body.dataset.access === "watch" && found.some((action) => !(action in actions));
  const why = isBarred
    ? "This link only watches. Make a copy to do that."
    : "No command matches that.";
  byId("no-commands").textContent = query && !list.childElementCount ? why : "";
  byId("menu-groups").inert = Boolean(query);
}

/** A page that hides a command's buttons, as a pupil's does with Share, does not offer it here. */
function isOffered(/** @type {string} */ action) {
  const buttons = all(`:is(#bar, #menu-groups) [data-action=${action}]`);
  const isShown = buttons.some((button) => getComputedStyle(button).display !== "none");
  return action !== "search" && (isShown || !buttons.length);
}

/** @param {string} action */
function buttonFor(action) {
  const { name, keys: [key] = [] } = COMMANDS[action];
  const icon = document.querySelector(`.tool[data-action=${action}] .icon`)?.cloneNode(true);
  const button = element(
    "button",
    { type: "button", className: "tool" },
    icon ?? element("span", { className: "icon" }),
    element("span", {}, name),
    key ? element("kbd", { ariaHidden: "true" }, key) : "",
  );
  button.dataset.action = action;
  button.querySelector("[id]")?.removeAttribute("id");
  return button;
}
