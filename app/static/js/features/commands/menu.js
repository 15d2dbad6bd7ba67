/** More, and its search for commands. It comes with the page, so that it works with no connection. */
/** @import {App} from "../../main.js" */
/** @import {Find} from "./search.js" */

import { nameOfKey } from "../../core/keys.js";
import { derived, Value } from "../../core/value.js";
import { t } from "../../core/words.js";
import {
  all,
  bind,
  bindField,
  byId,
  drawParts,
  element,
  focusUnlessTouching,
} from "../page/dom.js";
import { show } from "../page/panels.js";
import { onKey } from "../page/presses.js";
import { menuItem } from "./buttons.js";
import { findCommands } from "./search.js";

const field = byId("command-search", HTMLInputElement);
const typed = new Value("");

export function showMenu() {
  typed.set("");
  show("menu");
  focusUnlessTouching(field);
}

export function showSearch() {
  showMenu();
  field.focus();
}

/** @param {App} app */
export function manageMenu(app) {
  const { commands } = app;
  const query = derived(() => typed.get().trim());
  const meant = derived(() => findCommands(commands.table, query.get()));

  /** @returns {Find[]} */
  function offered() {
    const name = t("Look for “{query}” in Patterns", { query: query.get() });
    const isUnknown = query.get() && !meant.get().length;
    const finds = isUnknown ? [{ id: "library", name, query: query.get() }] : meant.get();
    return finds.filter(({ id }) => commands.isAvailable(id));
  }

  /** @param {Find} find */
  function itemFor({ id, name, query }) {
    const item = drawParts(menuItem(app, id, query), { ".name": name });
    const [key] = query ? [] : (commands.table[id].keys ?? []);
    if (key) item.append(element("kbd", { ariaHidden: "true" }, nameOfKey(key)));
    return item;
  }

  bindField(field, typed);
  bind("menu-groups", () => ({ inert: Boolean(query.get()) }));
  bind("commands-found", () => offered().map(itemFor));
  bind("no-commands", () => {
    const [best] = meant.get();
    const isInVain = query.get() && !(best && offered().length);
    return (
      (best && commands.reasonAgainst(best.id)) || (isInVain ? t("No command matches that.") : "")
    );
  });
  onKey("menu-panel", moveOrChoose);
}

/** @param {KeyboardEvent} event */
function moveOrChoose(event) {
  const stops = [field, ...all("#commands-found .tool")];
  const at = stops.indexOf(/** @type {HTMLElement} */ (event.target));
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (at === 0 && event.key === "Enter") stops[1]?.click();
  else if (at >= 0 && step) stops.at((at + step) % stops.length)?.focus();
  else return;
  event.preventDefault();
  event.stopPropagation(); // or the key would also reach the board, now that the menu has closed
}
