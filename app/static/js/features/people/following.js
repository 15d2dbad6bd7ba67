/**
 * Whose view we follow. A leader's call brings everyone along. When a leader drops out, or we do,
 * whoever leads next is only carrying on, and does not bring back those who had looked elsewhere.
 */
/** @import {App} from "../../main.js" */

import { Value } from "../../core/value.js";
import { t, tn } from "../../core/words.js";
import { BY_HAND } from "../board/viewport.js";
import { bind, saying } from "../page/dom.js";
import { onPress } from "../page/presses.js";

const UNLED = { leader: /** @type {number | null} */ (null), calls: 0 };

/** @param {App} app */
export function followLeaders({ session, presence, viewport }) {
  /** Whom we can go back to following. */
  const guide = new Value(/** @type {number | null} */ (null));
  let [last, staysAway] = [UNLED, false];

  function noteDropOut() {
    if (last.leader) staysAway = presence.followed !== last.leader;
    last = UNLED;
  }

  /** @param {number | null} who */
  function stopFollowing(who) {
    if (who && presence.followed === who) viewport.handTo(BY_HAND);
    if (guide.get() === who) guide.set(null);
  }

  session.on("connected", noteDropOut);
  presence.roster.onChange(({ people, leader, calls }) => {
    const isHere = (/** @type {number | null} */ who) => people.some((one) => one.who === who);
    const before = last.leader;
    if (before && !isHere(before)) noteDropOut();
    if (!isHere(guide.get())) stopFollowing(guide.get());
    if (before && !leader) {
      stopFollowing(before);
      if (before !== session.who && presence.isLeading.get()) presence.callEveryone();
    }
    const isCall = leader && calls !== last.calls && session.can("follow");
    if (isCall && leader === session.who) stopFollowing(guide.get());
    else if (isCall && !staysAway) presence.follow(leader);
    else if (isCall && !presence.followed) guide.set(leader);
    if (leader) staysAway = false;
    last = { leader, calls };
  });
  viewport.steering.onChange(() => presence.followed && guide.set(presence.followed));

  const count = () => presence.roster.get().count;
  const name = () => presence.nameOf(guide.get());
  const hasGuide = () => session.setup.role !== "embed" && guide.get() !== null;
  bind("people-button", () => ({ hidden: count() < 2 }));
  // Translators: people at a board, or pupils in a class.
  bind("people-count", () => tn("{count} here", "{count} here", count()));
  bind("following", () => ({ hidden: !(hasGuide() && presence.followed) }));
  bind("following-text", () => t("Following {name}", { name: name() }));
  bind("follow", () =>
    saying(hasGuide() && !presence.followed && t("Follow {name} again", { name: name() })),
  );
  onPress("unfollow", () => viewport.handTo(BY_HAND));
  onPress("follow", () => presence.follow(guide.get() ?? 0));
}
