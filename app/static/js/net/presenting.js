/**
 * Presenting belongs to the tab, and goes on at every board that it visits until it is stopped.
 * Meanwhile the address bar shows only watch links, and the tab keeps their editing ones.
 */
/** @import {Setup} from "./session.js" */
import { derived } from "../core/value.js";
import { remembered } from "./storage.js";

/** The editing link for each watch link, or null when not presenting. */
const links = remembered("presentation", /** @type {Record<string, string> | null} */ (null), {
  perTab: true,
});
// Back may wake a page that went to sleep before the presentation began.
addEventListener("pageshow", ({ persisted }) => persisted && links.reload());

export const isPresenting = derived(() => links.get() !== null);
export const startPresenting = () => links.set(links.peek() ?? {});
export const stopPresenting = () => links.set(null);

/**
 * The address to show for a board, or to go to it by.
 * @type {(root: string, link: {id: string, watchId: string}) => string}
 */
export function addressOf(root, { id, watchId }) {
  if (!isPresenting.get()) return `${root}s/${id}`;
  if (id !== watchId) links.set({ ...links.peek(), [watchId]: id });
  return `${root}s/${watchId}`;
}

/**
 * Gives a presenter's page the editing link that its address does not have.
 * @type {(setup: Setup) => Setup}
 */
export function asPresenter(setup) {
  const id = links.peek()?.[setup.id ?? ""];
  return setup.role === "session" && id ? { ...setup, id, canEdit: true } : setup;
}
