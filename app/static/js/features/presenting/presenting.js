/** The address bar, and what a presenter's page shows the room. */
/** @import {App} from "../../main.js" */

import { derived, effect } from "../../core/value.js";
import { t, tn } from "../../core/words.js";
import { known, recover } from "../../net/keyring.js";
import { addressOf, isPresenting } from "../../net/presenting.js";
import { bind, saying } from "../page/dom.js";
import { toast } from "../page/toast.js";

/** @param {App} app */
export function managePresenting({ session, presence, viewport }) {
  const { root, role } = session.setup;
  if (["embed", "pupil", "teacher"].includes(role)) return;

  effect(() => {
    const link = session.link.get();
    const path = link && addressOf(root, link);
    if (path && path !== location.pathname) history.replaceState(null, "", path + location.hash);
  });

  const watchId = () => isPresenting.get() && session.link.get()?.watchId;
  bind("projector", () => ({ hidden: !(isPresenting.get() && session.can("leave")) }));
  bind("projector-code", () => ({
    hidden: !watchId(),
    src: watchId() ? `${root}api/sessions/${watchId()}/qr.svg` : null,
  }));
  bind("projector-count", () => {
    const joined = presence.roster.get().count - 1;
    // Translators: people who are watching.
    const words = joined ? tn("{count} joined", "{count} joined", joined) : t("Scan to watch");
    return saying(watchId() && words);
  });
  isPresenting.onChange(() => viewport.keepInView());
  derived(() => Boolean(watchId()) && session.can("edit")).watch((leads) =>
    presence.isLeading.set(leads),
  );
  if (!session.can("edit")) offerToEdit(root, session.link.get()?.watchId ?? "");
}

/** @type {(root: string, watchId: string) => Promise<void>} if we hold a link that still does */
async function offerToEdit(root, watchId) {
  const board = known(watchId);
  const state = board && (board.ownerId || board.id !== watchId) && (await recover(root, watchId));
  if (!state) return;
  const run = () => location.assign(addressOf(root, { id: state.id, watchId }));
  toast(t("This link only watches, but you can edit this board."), { label: t("Edit"), run });
}
