/**
 * One search through numbered soups, and all that it has found. The server keeps nothing: we ask
 * for a short round at a time, so stopping is hanging up, and a lost round is asked for again.
 */

import { pause } from "../../core/timing.js";
import { Value } from "../../core/value.js";
import { t } from "../../core/words.js";
import { requestJson } from "../../net/http.js";

/** @typedef {{rule: string, seed: string, symmetry: string, session?: string}} Recipe */
/** @typedef {{apgcode: string, count: number, soup: number, name?: string, library?: string, speed?: string}} Find */
/** @typedef {{soup: number, generations: number}} Lifespan */
/** @typedef {{soups: number, objects: Find[], longest: Lifespan[], unsettled: number[]}} Round */

// What one press of the button may take.
const MOST_SOUPS = 100_000;
const MOST_MILLISECONDS = 120_000;
const LONGEST_KEPT = 5;
const PASSING = ["too_often", "server_full", "busy", "starting", "restarting", "storage_failed"];
const PAUSE_AFTER_FAILURE = 1500;
const EXPLOSIVE = t("Most soups never settle under this rule, so there is little to count.");

export class SoupSearch {
  soups = 0;
  unsettled = 0;
  /** @type {Map<string, Find>} */
  finds = new Map();
  /** @type {Lifespan[]} */
  longest = [];
  /** It is set again after every round. */
  state = new Value({ isRunning: false, problem: "" });
  #stopping = new AbortController();

  /**
   * @param {string} api
   * @param {Recipe} recipe
   */
  constructor(api, recipe) {
    this.api = api;
    this.recipe = recipe;
  }

  get rarestFirst() {
    return [...this.finds.values()].sort((a, b) => a.count - b.count || a.soup - b.soup);
  }

  /** @type {(path: string, query: object) => string} */
  route(path, query) {
    return `${path}?${new URLSearchParams({ ...this.recipe, ...query })}`;
  }

  async run() {
    this.#stopping = new AbortController();
    const { signal } = this.#stopping;
    const [last, deadline] = [this.soups + MOST_SOUPS, Date.now() + MOST_MILLISECONDS];
    this.state.set({ isRunning: true, problem: "" });
    while (!signal.aborted && this.soups < last && Date.now() < deadline) {
      const outlasting = this.longest[LONGEST_KEPT - 1]?.generations ?? 0;
      const query = { first: this.soups, count: last - this.soups, outlasting };
      const address = `${this.api}/${this.route("soups", query)}`;
      const round = await requestJson(address, { signal }).catch((why) => why);
      if (signal.aborted) return;
      if (!(round instanceof Error)) this.#add(round);
      else if (mayPass(round)) await this.#waitOut(round.message);
      else return this.stop(round.message);
      if (this.#isExplosive) return this.stop(EXPLOSIVE);
    }
    if (!signal.aborted) this.stop();
  }

  stop(problem = "") {
    this.#stopping.abort();
    this.state.set({ isRunning: false, problem });
  }

  get #isExplosive() {
    return this.unsettled >= 12 && this.unsettled >= 0.75 * this.soups;
  }

  /** @param {Round} round */
  #add({ soups, objects, longest, unsettled }) {
    this.soups += soups;
    this.unsettled += unsettled.length;
    for (const find of objects) {
      const known = this.finds.get(find.apgcode);
      if (known) known.count += find.count;
      else this.finds.set(find.apgcode, find);
    }
    this.longest = [...this.longest, ...longest]
      .sort((a, b) => b.generations - a.generations)
      .slice(0, LONGEST_KEPT);
    this.state.set({ isRunning: true, problem: "" });
  }

  /** @param {string} problem */
  #waitOut(problem) {
    this.state.set({
      isRunning: true,
      problem: t("Waiting: {reason}", { reason: problem }),
    });
    return pause(PAUSE_AFTER_FAILURE);
  }
}

/** Without a code, no whole answer came from the server. */
function mayPass(/** @type {Error & {code?: string}} */ { code }) {
  return !code || PASSING.includes(code);
}
