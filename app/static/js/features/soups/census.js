/** @import {Find, Lifespan, SoupSearch} from "./search.js" */
/** @import {soupOpener} from "./soup.js" */

import { describe } from "../../core/apgcodes.js";
import { grouped } from "../../core/numbers.js";
import { speedInWords } from "../../core/speeds.js";
import { Value } from "../../core/value.js";
import { capitalised, joined, t, tn } from "../../core/words.js";
import { byId, draw, drawParts, fromTemplate, once } from "../page/dom.js";
import { onPress } from "../page/presses.js";

const TILES_AT_ONCE = 60;
const STILL_AFTER_TOUCH = 1500;

/** What a search has found. Nothing in it moves from under a finger, a pointer or the focus. */
export class Census {
  #most = new Value(TILES_AT_ONCE);
  #stillUntil = 0;
  /** @type {(() => unknown)[]} how to ask again for each that failed to load */
  #lostPictures = [];

  /**
   * @param {string} root
   * @param {Value<boolean>} onlyShips
   * @param {ReturnType<typeof soupOpener>} openSoup
   */
  constructor(root, onlyShips, openSoup) {
    this.root = root;
    this.onlyShips = onlyShips;
    this.openSoup = openSoup;
    const hold = () => (this.#stillUntil = Date.now() + STILL_AFTER_TOUCH);
    for (const type of ["pointerdown", "pointermove", "wheel"])
      byId("soups-results").addEventListener(type, hold, { passive: true });
    onPress("soups-more", () => this.#most.set(Infinity));
  }

  get #isHeld() {
    const focused = byId("soups-results").querySelector(":is(.linked > *, .chip):focus-visible");
    return Date.now() < this.#stillUntil || Boolean(focused);
  }

  /** Draws it, now and after each round. */
  follow(/** @type {SoupSearch} */ source) {
    this.#most.set(TILES_AT_ONCE);
    this.#stillUntil = 0;
    const tileOf = once((/** @type {Find} */ find) => this.#tile(source, find), "apgcode");
    const chipOf = once((/** @type {Lifespan} */ span) => this.#chip(source, span), "soup");
    /** @type {Find[]} */
    let shown = [];
    const arrange = () => {
      const finds = source.rarestFirst.filter(({ speed }) => speed || !this.onlyShips.peek());
      shown = finds.slice(0, this.#most.peek());
      const rest = finds.length - shown.length;
      const more = tn(
        "Show the {count} commoner object",
        "Show the {count} commoner objects",
        rest,
      );
      draw("soups-census", shown.map(tileOf));
      draw("soups-longest", source.longest.map(chipOf));
      draw("soups-more", { hidden: !rest, textContent: more });
      draw("soups-none", { hidden: !this.onlyShips.peek() || finds.length > 0 });
      count();
    };
    const count = () => {
      // Translators: how many times an object was found.
      for (const find of shown)
        drawParts(tileOf(find), { span: tn("{count} found", "{count} found", find.count) });
    };
    source.state.watch(({ isRunning, problem }) => {
      draw("soups-tally", tallyOf(source, isRunning));
      if (isRunning && this.#isHeld) count();
      else arrange();
      if (!problem) for (const retry of this.#lostPictures.splice(0)) retry();
    });
    this.#most.onChange(arrange);
    this.onlyShips.onChange(arrange);
  }

  /** @type {(source: SoupSearch, find: Find) => HTMLElement} */
  #tile(source, { apgcode, soup, library, speed, name = describe(apgcode) }) {
    const src = `${source.api}/soups/objects/${apgcode}.png`;
    const onerror = (/** @type {{target: Element}} */ { target }) =>
      this.#lostPictures.push(() => target.setAttribute("src", src));
    return fromTemplate("find-tile", {
      button: {
        title: apgcode,
        onclick: () => this.openSoup(source, { soup, apgcode, name, speed }),
      },
      img: { src, onerror },
      strong: capitalised(name),
      ".speed": speedInWords(speed ?? ""),
      small: apgcode,
      a: {
        hidden: !library,
        href: `${this.root}patterns/${library ?? ""}`,
        "aria-label": t("About {name}", { name }),
      },
    });
  }

  /** @type {(source: SoupSearch, lifespan: Lifespan) => HTMLElement} */
  #chip(source, { soup, generations }) {
    const onclick = () => this.openSoup(source, { soup, generations });
    const title = t("Soup {number}", { number: soup });
    return fromTemplate("soup-chip", {
      "&": { title, onclick, textContent: grouped(generations) },
    });
  }
}

/** @type {(search: SoupSearch, isRunning: boolean) => string} */
function tallyOf({ soups, finds, unsettled, recipe }, isRunning) {
  if (!soups) return t("Starting… A server's first search takes a while to get ready.");
  const ran = tn("Ran {count} soup under {rule}.", "Ran {count} soups under {rule}.", soups, {
    rule: recipe.rule,
  });
  const found = isRunning
    ? tn(
        "That left {count} kind of object so far.",
        "That left {count} kinds of object so far.",
        finds.size,
      )
    : tn("That left {count} kind of object.", "That left {count} kinds of object.", finds.size);
  const leftOut = tn(
    "{count} soup did not settle, and is left out.",
    "{count} soups did not settle, and are left out.",
    unsettled,
  );
  return joined(ran, found, unsettled && leftOut);
}
