/**
 * Everything that a person can ask for. The bars, More, the search, the keys, the Keyboard sheet
 * and the tests of every panel are all made from this table, in its order. Each file of
 * groups/ has a part of it.
 */
/** @import {App} from "../../main.js" */
/** @import {Permission} from "../../net/permissions.js" */

import { t, tc } from "../../core/words.js";
import { close, lastCard } from "../page/panels.js";
import { DRAWING } from "./groups/drawing.js";
import { EXPLORING } from "./groups/exploring.js";
import { RUNNING } from "./groups/running.js";
import { SELECTING } from "./groups/selecting.js";
import { SHARING } from "./groups/sharing.js";
import { VIEWING } from "./groups/viewing.js";
import { ICONS } from "./icons.js";
import { showMenu, showSearch } from "./menu.js";

/**
 * Where a command has a button: a group of the bar, a bar for what is held, or a group of More.
 * @typedef {"run" | "tools" | "last" | "selecting" | "selection" | "paste"
 *   | "learn" | "find" | "make" | "view" | "keep"} Place
 *
 * @typedef {object} Command
 * @property {string} name for More, the search and the Keyboard sheet
 * @property {string | ((app: App) => string)} [label] for a bar, if the name is not right there
 * @property {string | ((app: App) => string)} [icon] a path in a square of 24
 * @property {string} [words] what else people call it, in Golly too, or hope to find behind it
 * @property {string[]} [keys] Golly's, where it has them. A command with `when` has first call.
 * @property {Place[]} [places]
 * @property {boolean} [isPrimary]
 * @property {boolean} [isUnlisted] in the search
 * @property {(app: App) => boolean} [isOn] for a button that stays pressed
 * @property {Permission[]} [needs]
 * @property {(app: App) => unknown} [when] whether it applies just now
 * @property {"piece" | "selection"} [actsOn] a piece is a selection or a paste
 * @property {boolean} [leavesFloating] any other command puts a floating selection down first
 * @property {boolean} [once] a double click counts once, as does a press while it is at work
 * @property {string} [opens] the feature whose panel it opens, which is given the search's query
 * @property {(app: App) => unknown} [detail] what that panel is given instead
 * @property {(app: App, query?: string) => unknown} [run] what it does, if it opens no panel
 * @property {{path: string, target?: string}} [link] or the page that it leads to
 */

/** @type {Record<string, Command>} by id */
export const COMMANDS = {
  ...RUNNING,
  ...DRAWING,
  ...SELECTING,
  ...EXPLORING,
  ...VIEWING,
  ...SHARING,

  // Ways out, and ways to the rest
  letGo: {
    name: t("Done selecting, or cancel a paste"),
    keys: ["Escape", "K"],
    words: tc("search words: any number, and keep the names", "deselect remove selection"),
    label: ({ tools }) =>
      tools.held === tools.ghost
        ? tc("a button 7 letters wide", "Cancel")
        : tc("a button 7 letters wide", "Done"),
    icon: ({ tools }) => (tools.held === tools.ghost ? ICONS.cross : ICONS.tick),
    places: ["selection", "paste"],
    run: ({ tools }) => (tools.isBusy ? tools.letGo() : close(lastCard())),
  },
  menu: {
    name: tc("a button 7 letters wide", "More"),
    icon: ICONS.menu,
    isUnlisted: true,
    places: ["last"],
    needs: ["explore"],
    run: showMenu,
  },
  search: {
    name: t("Search commands"),
    keys: ["Ctrl K"],
    isUnlisted: true,
    needs: ["explore"],
    leavesFloating: true,
    run: showSearch,
  },
};
