/** What this visitor may do. Commands, views and tools all ask here, through `session.can`. */
/** @import {Setup} from "./session.js" */

import { t } from "../core/words.js";
import { isPresenting } from "./presenting.js";

/**
 * @typedef {"edit" | "watch" | "none"} Level what the server lets our link do
 * @typedef {ReturnType<typeof permissionsFor>} Permissions
 * @typedef {keyof Permissions} Permission
 */

/**
 * @param {Setup} setup
 * @param {{level: Level, isPresenting: boolean, hasTask: boolean, isReplaying: boolean}} standing
 */
export function permissionsFor({ role, inClass }, { level, isPresenting, hasTask, isReplaying }) {
  const isUsualPage = ["welcome", "pattern", "session"].includes(role);
  return {
    /** Change the board, and run it. */
    edit: level === "edit",
    /** Go beyond the basics, which are all that the tour, a puzzle, an embed and a replay have. */
    explore: !["tour", "embed", "puzzle"].includes(role) && !isReplaying,
    /** Go to other boards, and keep a list of them. */
    leave: isUsualPage,
    /** Bring others to this board, or copy it. */
    share: isUsualPage && level !== "none" && !isReplaying,
    /** Be shown what would let a room full of onlookers edit. */
    secrets: !isPresenting,
    /** Take patterns from the library. */
    library: !hasTask,
    /** Be led by someone else's view. A class's embed is how pupils see their teacher's. */
    follow: role !== "embed" || inClass,
  };
}

/**
 * Why something is not allowed, or nothing if this visitor need not know that it exists.
 * @type {(permissions: Permissions, needs: Permission[]) => string}
 */
export function whyNot(permissions, needs) {
  const lacking = needs.filter((name) => !permissions[name]);
  if (lacking.includes("edit"))
    return permissions.share ? t("This link only watches. Make a copy to do that.") : "";
  return lacking.includes("library") ? t("Patterns is closed during a task.") : "";
}
