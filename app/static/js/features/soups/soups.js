/** "Explore soups": the controls of a search, and its census as it fills in. */
/** @import {App} from "../../main.js" */
/** @import {Find, Lifespan} from "./search.js" */

import { describe } from "../../core/apgcodes.js";
import { grouped } from "../../core/numbers.js";
import { capitalised, sentence, t, tn } from "../../core/words.js";
import { remembered } from "../../net/storage.js";
import { byId, draw, element } from "../page/dom.js";
import { onClose } from "../page/panels.js";
import { onSubmit } from "../page/presses.js";
import { SoupSearch } from "./search.js";
import { soupOpener } from "./soup.js";

const TILES_AT_ONCE = 60;
const STILL_AFTER_TOUCH = 1500;

/** @param {App} app */
export function setUp(app) {
  const { session } = app;
  const api = `${session.setup.root}api`;
  const results = byId("soups-results");
  const seed = byId("soups-seed", HTMLInputElement);
  const symmetry = byId("soups-symmetry", HTMLSelectElement);
  const lastSeed = remembered("seed", "", { perTab: true }); // it finds the same things again
  const openSoup = soupOpener(app);
  /** @type {SoupSearch | null} */
  let search = null;
  /** @type {Map<string, HTMLElement>} by apgcode or soup, so that each is made once */
  const buttons = new Map();
  /** @type {(() => unknown)[]} how to ask again for each that failed to load */
  const lostPictures = [];
  let [shown, stillUntil] = [TILES_AT_ONCE, 0];

  function recipe() {
    const { rule, has_file } = session.status.get();
    const holder = has_file && session.link.get()?.watchId; // a rule file may be this board's alone
    const chosen = { rule: rule.split(":")[0], seed: seed.value, symmetry: symmetry.value };
    return holder ? { ...chosen, session: holder } : chosen;
  }
  const isCurrent = () => JSON.stringify(search?.recipe) === JSON.stringify(recipe());

  function begin() {
    lastSeed.set(seed.value);
    search = new SoupSearch(api, recipe());
    search.state.onChange(render);
    buttons.clear();
    [shown, stillUntil] = [TILES_AT_ONCE, 0];
  }

  /** @type {(key: string, make: () => HTMLElement) => HTMLElement} */
  function buttonFor(key, make) {
    const button = buttons.get(key) ?? make();
    buttons.set(key, button);
    return button;
  }

  /** @type {(source: SoupSearch, find: Find) => HTMLElement} */
  function tile(source, { apgcode, soup, name = describe(apgcode) }) {
    const onclick = () => openSoup(source, { soup, apgcode, name });
    const src = `${api}/soups/objects/${apgcode}.png`;
    const onerror = () => lostPictures.push(() => picture.setAttribute("src", src));
    const picture = element("img", { loading: "lazy", alt: "", src, onerror });
    return element(
      "button",
      { type: "button", className: "tile", title: apgcode, onclick },
      picture,
      element("strong", {}, capitalised(name)),
      element("span", {}),
      element("small", {}, apgcode),
    );
  }

  /** @type {(source: SoupSearch, lifespan: Lifespan) => HTMLElement} */
  function chip(source, { soup, generations }) {
    const onclick = () => openSoup(source, { soup, generations });
    const title = t("Soup {number}", { number: soup });
    const properties = { type: "button", className: "chip", title, onclick };
    return element("button", properties, grouped(generations));
  }

  function render() {
    const { isRunning = false, problem = "" } = search?.state.get() ?? {};
    const resumes = search?.soups && isCurrent();
    byId("soups-rule").textContent = recipe().rule;
    byId("soups-run").textContent = isRunning ? t("Stop") : resumes ? t("Continue") : t("Search");
    byId("soups-problem").textContent = problem && sentence(problem);
    seed.disabled = symmetry.disabled = isRunning;
    results.hidden = !(isRunning || search?.soups);
    if (search) renderResults(search, isRunning);
    if (!problem) for (const retry of lostPictures.splice(0)) retry();
  }

  /** @type {(source: SoupSearch, isRunning: boolean) => void} */
  function renderResults(source, isRunning) {
    byId("soups-tally").textContent = tallyOf(source, isRunning);
    // Nothing moves from under a finger, a pointer or the keyboard's focus.
    const isHeld =
      Date.now() < stillUntil || results.querySelector(".tile:focus-visible, .chip:focus-visible");
    if (!(isRunning && isHeld)) reorder(source);
    for (const { apgcode, count } of source.finds.values()) {
      const number = buttons.get(apgcode)?.querySelector("span");
      if (number) number.textContent = tn("{count} found", "{count} found", count);
    }
  }

  /** @param {SoupSearch} source */
  function reorder(source) {
    const rarest = source.rarestFirst.slice(0, shown);
    const tiles = rarest.map((find) => buttonFor(find.apgcode, () => tile(source, find)));
    const chips = source.longest.map((one) => buttonFor(`${one.soup}`, () => chip(source, one)));
    draw(byId("soups-census"), tiles);
    draw(byId("soups-longest"), chips);
    const rest = source.finds.size - tiles.length;
    byId("soups-more").hidden = !rest;
    byId("soups-more").textContent = tn(
      "Show the {count} commoner object",
      "Show the {count} commoner objects",
      rest,
    );
  }

  seed.value = lastSeed.get() || Math.random().toString(36).slice(2, 8);
  onSubmit("soups-form", () => {
    if (search?.state.get().isRunning) return search.stop();
    if (!isCurrent()) begin();
    byId("soups-run").focus(); // the fields are about to be disabled
    search?.run();
  });
  byId("soups-form").addEventListener("input", render);
  byId("soups-more").addEventListener("click", () => {
    [shown, stillUntil] = [Infinity, 0];
    render();
  });
  for (const type of ["pointerdown", "pointermove", "wheel"]) {
    results.addEventListener(type, () => (stillUntil = Date.now() + STILL_AFTER_TOUCH), {
      passive: true,
    });
  }
  onClose("soups", () => search?.stop());

  return render;
}

/** @type {(search: SoupSearch, isRunning: boolean) => string} */
function tallyOf({ soups, finds, unsettled, recipe }, isRunning) {
  if (!soups) return t("Starting… A server's first search takes a while to get ready.");
  const facts = { soups: tn("{count} soup", "{count} soups", soups), rule: recipe.rule };
  const found = isRunning
    ? tn(
        "{soups} under {rule} left {count} kind of object so far.",
        "{soups} under {rule} left {count} kinds of object so far.",
        finds.size,
        facts,
      )
    : tn(
        "{soups} under {rule} left {count} kind of object.",
        "{soups} under {rule} left {count} kinds of object.",
        finds.size,
        facts,
      );
  const leftOut = tn(
    "{count} did not settle, and is left out.",
    "{count} did not settle, and are left out.",
    unsettled,
  );
  return unsettled ? `${found} ${leftOut}` : found;
}
