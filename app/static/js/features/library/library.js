/** Patterns: the library, as a sheet on the board's page. */
/** @import {App} from "../../main.js" */
/** @import {Entry} from "./finding.js" */

import { RATES, stopFor } from "../../core/rates.js";
import { effect, Value } from "../../core/value.js";
import { t } from "../../core/words.js";
import { pace, playUnlessStill } from "../board/opening.js";
import { askToReplace } from "../board/replace.js";
import { bind, byId, focusUnlessTouching } from "../page/dom.js";
import { closeSheets } from "../page/panels.js";
import { hasPage } from "./finding.js";
import { requestIndex, Shelf } from "./shelf.js";

const GREAT_WIDTH = 500;
const TILES_AHEAD = 12;

/** @param {App} app */
export function setUp({ session, transfer }) {
  const { root } = session.setup;
  const credits = new Value(/** @type {Record<string, string>} */ ({}));
  const shelf = new Shelf(root, (entry) => ({
    button: { onclick: () => choose(entry) },
    a: {
      hidden: !hasPage(entry),
      href: `${root}patterns/${entry.id}`,
      "aria-label": t("About {name}", { name: entry.name }),
    },
  }));
  let isComplete = false;

  /**
   * A classic is a part to build with. Anything else is a whole board.
   * @param {Entry} entry
   */
  function choose(entry) {
    const { id, name } = entry;
    if (hasPage(entry)) return transfer.offer({ library: id });
    const add = { label: t("Add to this board"), run: () => transfer.offer({ library: id }) };
    askToReplace(session, name, () => run(id), add);
  }

  /** @param {string} id */
  async function run(id) {
    closeSheets();
    const { error } = await session.send({ type: "load", library: id });
    if (error) return;
    // A great machine hardly seems to move unless light crosses it in a few seconds.
    const width = Number(session.frame.get()?.bounds?.width ?? 0);
    const rate = RATES[stopFor(Math.min(Math.max(width / 4, 480), 10_000))];
    const isPaced = session.labels.get().opening.rate || !session.status.get().rate;
    if (width > GREAT_WIDTH && !isPaced) pace(session, rate);
    playUnlessStill(session);
  }

  async function refresh() {
    if (isComplete) return;
    const index = await requestIndex(root);
    isComplete = index.complete;
    if (!isComplete) setTimeout(refresh, 1000);
    credits.set(index.credits);
    shelf.stock.set(index);
  }

  const nearEnd = new IntersectionObserver(
    (changes) => changes.at(-1)?.isIntersecting && shelf.showMore(),
  );
  effect(() => {
    nearEnd.disconnect();
    const tiles = byId("shelf").children;
    if (shelf.hasMore) nearEnd.observe(tiles[tiles.length - TILES_AHEAD]);
  });
  bind("library-credit", () => credits.get()[shelf.found.get().entries.at(-1)?.family ?? ""] ?? "");

  /** @param {string} [query] */
  return async (query) => {
    if (query) {
      shelf.clearFilters();
      shelf.query.set(query);
    }
    focusUnlessTouching(byId("library-search", HTMLInputElement));
    await refresh();
  };
}
