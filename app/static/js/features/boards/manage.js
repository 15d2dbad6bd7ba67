/** Renaming, forgetting or deleting one board of the list. */
/** @import {Known} from "../../net/keyring.js" */
/** @import {Session} from "../../net/session.js" */

import { Value } from "../../core/value.js";
import { t } from "../../core/words.js";
import { request, requestJson } from "../../net/http.js";
import { exchangeKeys, forget, remember } from "../../net/keyring.js";
import { copySecret } from "../page/clipboard.js";
import { confirmThen } from "../page/confirm.js";
import { bind, bindField } from "../page/dom.js";
import { show } from "../page/panels.js";
import { onPress, onSubmit } from "../page/presses.js";

export const nameOf = (/** @type {Known} */ board) => board.title || t("Untitled");

/**
 * Gives what opens the sheet for a board.
 * @type {(session: Session, done: () => void) => (board: Known) => void}
 */
export function manageOne(session, done) {
  const { root } = session.setup;
  const board = new Value(/** @type {Known} */ ({ id: "", watchId: "", time: 0 }));
  const title = new Value("");
  const address = () => `${root}api/sessions/${board.get().ownerId ?? board.get().id}`;
  const canEdit = () => board.get().id !== board.get().watchId;

  function drop() {
    const { id, watchId, ownerId } = board.get();
    session.isForgotten ||= watchId === session.link.get()?.watchId;
    forget(id);
    if (ownerId) exchangeKeys(root, [ownerId]);
    done();
  }

  bindField("rename-field", title);
  bind("manage-heading", () => nameOf(board.get()));
  bind("manage-picture", () => ({
    hidden: !board.get().picture,
    src: board.get().picture ?? null,
  }));
  bind("rename-form", () => ({ hidden: !canEdit() }));
  bind("owner-key", () => ({ hidden: !board.get().ownerId }));
  bind("manage-delete", () => ({
    hidden: !(board.get().ownerId || (canEdit() && !board.get().hasOwner)),
  }));
  onSubmit("rename-form", async () => {
    const body = JSON.stringify({ type: "title", title: title.get() });
    const state = await requestJson(`${address()}/commands`, { method: "POST", body });
    remember({ watchId: state.watch_id, title: state.title });
    done();
  });
  onPress("owner-copy", () => copySecret(board.get().ownerId ?? ""));
  onPress("manage-forget", () => {
    if (!board.get().ownerId) return drop();
    confirmThen(
      t("Forget “{title}”?", { title: nameOf(board.get()) }),
      t(
        "This browser holds its owner's key. Unless you have copied that, you will never be able to delete it.",
      ),
      t("Forget"),
      drop,
    );
  });
  onPress("manage-delete", () =>
    confirmThen(
      t("Delete “{title}”?", { title: nameOf(board.get()) }),
      t("It goes for everyone, with its past, and cannot be brought back. Copies stay."),
      t("Delete"),
      () => request(address(), { method: "DELETE" }).then(drop),
    ),
  );
  return (chosen) => {
    board.set(chosen);
    title.set(chosen.title ?? "");
    show("manage");
  };
}
