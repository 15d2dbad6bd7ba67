/** The search, the filters and the tiles of shelf.html, which Patterns and the atlas both have. */
/** @import {Entry} from "./finding.js" */
/** @import {Content} from "../page/dom.js" */

import { speedInWords } from "../../core/speeds.js";
import { derived, Value } from "../../core/value.js";
import { capitalised, t, tc, tn } from "../../core/words.js";
import { libraryPath, request } from "../../net/http.js";
import { bind, bindField, byId, fromTemplate, once, saying } from "../page/dom.js";
import { onKey } from "../page/presses.js";
import { choicesFor, discovererInWords, FILTERS, factsOf, find } from "./finding.js";

/** @typedef {{patterns: Entry[], titles: Record<string, string>}} Stock */

const AT_ONCE = 24;

/** It has no huge integers, and `requestJson` would take long to look for them. */
export const requestIndex = async (/** @type {string} */ root) =>
  (await request(`${root}api/library`)).json();

export class Shelf {
  stock = new Value(/** @type {Stock} */ ({ patterns: [], titles: {} }));
  query = new Value("");
  /** What is chosen in each filter, or "". */
  filters = Object.fromEntries(Object.keys(FILTERS).map((name) => [name, new Value("")]));
  chosen = derived(() =>
    Object.fromEntries(Object.entries(this.filters).map(([name, one]) => [name, one.get()])),
  );
  found = derived(() => find(this.stock.get().patterns, this.query.get(), this.chosen.get()));
  #shown = new Value(AT_ONCE);

  /**
   * @param {string} root
   * @param {(entry: Entry) => Record<string, Content>} ownParts of a tile, which say what it does
   */
  constructor(root, ownParts) {
    /** @param {Entry} entry */
    const tile = (entry) =>
      fromTemplate("pattern-tile", {
        img: { src: `${root}api/library/${libraryPath(entry.id)}/thumbnail.png` },
        strong: entry.name,
        span: entry.about,
        small: factsOf(entry),
        ...ownParts(entry),
      });
    const tileOf = once(tile, "id");
    for (const wish of [this.query, this.chosen]) wish.onChange(() => this.#shown.set(AT_ONCE));
    bind("shelf", () => this.found.get().entries.slice(0, this.#shown.get()).map(tileOf));
    bind("library-empty", () => saying(this.#apology()));
    bind("library-count", () => this.#count());
    this.#bindSearch();
    this.#bindFamilies();
    // The lists have hundreds of choices, which the first tiles need not wait for.
    const lists = Object.keys(FILTERS).filter((name) => name !== "family");
    const fill = () => lists.map((name) => this.#bindList(name));
    byId("library-filters").addEventListener("toggle", fill, { once: true });
    byId("library-reset").addEventListener("click", () => this.clearFilters());
  }

  get hasMore() {
    return this.#shown.get() < this.found.get().entries.length;
  }

  showMore() {
    if (this.hasMore) this.#shown.set(this.#shown.get() + AT_ONCE);
  }

  clearFilters() {
    for (const filter of Object.values(this.filters)) filter.set("");
  }

  #apology() {
    const { entries, areNear } = this.found.get();
    if (entries.length) return areNear && t("No pattern matches that. These have names like it.");
    const isStocked = this.stock.get().patterns.length > 0;
    return isStocked && t("No pattern matches that. Try fewer words, or fewer filters.");
  }

  #count() {
    const [count, total] = [this.found.get().entries.length, this.stock.get().patterns.length];
    if (!total) return "";
    return tn("{count} pattern of {total}", "{count} patterns of {total}", count, { total });
  }

  #bindSearch() {
    bindField("library-search", this.query);
    onKey("library-search", (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      /** @type {HTMLElement | null} */ (byId("shelf").querySelector(".tile"))?.focus();
    });
  }

  #bindFamilies() {
    const { family } = this.filters;
    /** @param {string} name */
    const chip = (name) =>
      fromTemplate("family-chip", {
        input: { value: name, oninput: () => family.set(name) },
        span: name ? this.#titleOf(name) : tc("every kind of pattern", "All"),
      });
    const chipOf = once(chip);
    bind("families", () => {
      const { patterns, titles } = this.stock.get();
      const stocked = new Set(patterns.map((entry) => entry.family));
      const inOrder = new Set([
        ...Object.keys(titles).filter((one) => stocked.has(one)),
        ...stocked,
      ]);
      return ["", ...inOrder].map((name) => {
        bind(chipOf(name).children[0], () => ({ checked: family.get() === name }));
        return chipOf(name);
      });
    });
  }

  /** @param {string} family */
  #titleOf(family) {
    return this.stock.get().titles[family] ?? capitalised(family.replace("folder/", ""));
  }

  /** @param {string} filter */
  #bindList(filter) {
    /** @param {string} value */
    const option = (value) =>
      fromTemplate("filter-choice", { "&": { value, textContent: labelOf(filter, value) } });
    const [optionOf, list] = [once(option), `library-${filter}`];
    const chosen = this.filters[filter];
    bind(list, () => {
      const choices = choicesFor(filter, this.stock.get().patterns);
      return [...new Set(["", ...choices, chosen.get()])].map(optionOf);
    });
    bindField(list, chosen);
  }
}

/** @type {(filter: string, choice: string) => string} */
function labelOf(filter, choice) {
  if (!choice) return tc("a filter that is not set", "Any");
  if (filter === "speed") return speedInWords(choice);
  if (filter === "discoverer") return discovererInWords(choice);
  if (filter !== "size") return choice;
  return tn("Up to {count} cell", "Up to {count} cells", Number(choice));
}
