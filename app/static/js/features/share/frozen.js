/** Share's link that holds the pattern itself. */
/** @import {Session} from "../../net/session.js" */

import { joined, t } from "../../core/words.js";
import { Refusal } from "../../net/http.js";

/**
 * @typedef {{query: string, generation?: string | number | bigint}} Frozen
 * @typedef {{page: string, embed: string, code?: string, meaning: string}} Offer paths of a link
 */

/**
 * The board as it is now, or why it cannot be had. A link's own board always has its start.
 * @type {(session: Session) => Promise<Frozen | Refusal>}
 */
export async function freeze(session) {
  const start = session.patternQuery;
  if (!start) {
    return session.api.call("link").catch((error) => {
      if (error instanceof Refusal) return error;
      throw error;
    });
  }
  const { query, generation } = await session.send({ type: "freeze" }, { quiet: true });
  return query ? { query, generation } : { query: start };
}

/** @type {(frozen: Frozen) => Offer} */
export function frozenOffer({ query, generation }) {
  const meaning =
    generation === undefined
      ? t("A frozen copy of the pattern as it began.")
      : t("A frozen copy of the pattern at generation {generation}.", {
          generation: BigInt(generation),
        });
  const consequence = t(
    "The link itself holds it, so it needs no stored board, and later changes here do not reach it.",
  );
  return { page: `?${query}`, embed: `embed?${query}`, meaning: joined(meaning, consequence) };
}
