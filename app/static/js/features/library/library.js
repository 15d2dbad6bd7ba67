/** @import {App} from "../../main.js" */
import { RATES, stopFor } from "../../core/numbers.js";
import { matcherFor } from "../../core/search.js";
import { capitalised, t } from "../../core/words.js";
import { libraryPath, requestJson } from "../../net/http.js";
import { playUnlessStill } from "../board/opening.js";
import { askToReplace } from "../board/replace.js";
import { byId, element, focusUnlessTouching, fromTemplate } from "../page/dom.js";
import { closeSheets } from "../page/panels.js";

/**
 * @typedef {object} Entry
 * @property {string} id
 * @property {string} name
 * @property {string} family
 * @property {string} about
 * @property {string[]} aliases
 * @property {string | null} discoverer
 * @property {number | null} year
 * @property {{kind?: string, period?: number, speed?: string, settles_at?: number, rule?: string}} facts
 */

const AT_ONCE = 24;
const GREAT_WIDTH = 500;

/** @param {string} family */
function titleOf(family) {
  if (family === "golly") return t("Golly's collection");
  const words = family.replace("folder/", "").replace("-", " ");
  return capitalised(words);
}

/** @param {Entry} entry */
function factsOf({ facts, discoverer, year }) {
  const { kind, period, speed, settles_at, rule } = facts;
  const when = { generation: settles_at ?? 0 };
  const end =
    settles_at &&
    (kind === "dies" ? t("Dies at {generation}", when) : t("Settles at {generation}", when));
  const credit = [discoverer, year].filter(Boolean).join(", ");
  return [speed ?? (period && t("Period {period}", { period })), end, rule, credit]
    .filter(Boolean)
    .join(" · ");
}

/** @param {App} app */
export function setUp({ session, transfer }) {
  const api = `${session.setup.root}api/library`;
  const [search, shelf] = [byId("library-search", HTMLInputElement), byId("shelf")];
  /** @type {{complete: boolean, patterns: Entry[], credits: Record<string, string>}} */
  let index = { complete: false, patterns: [], credits: {} };
  /** @type {Entry[]} */
  let unshown = [];
  let family = "";

  /**
   * A classic is a part to build with. Anything else is a whole board.
   * @param {Entry} entry
   */
  function choose({ id, name, family }) {
    if (!id.includes("/") && family !== "machines") return transfer.offer({ library: id });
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
    if (width > GREAT_WIDTH && !isPaced) session.send({ type: "speed", rate });
    playUnlessStill(session);
  }

  /** @param {Entry} entry */
  const tile = (entry) =>
    fromTemplate("pattern-tile", {
      "&": { onclick: () => choose(entry) },
      img: { src: `${api}/${libraryPath(entry.id)}/thumbnail.png` },
      strong: entry.name,
      span: entry.about,
      small: factsOf(entry),
    });

  const nearEnd = new IntersectionObserver(
    (changes) => changes.at(-1)?.isIntersecting && showMore(),
  );
  function showMore() {
    nearEnd.disconnect();
    shelf.append(...unshown.splice(0, AT_ONCE).map(tile));
    if (unshown.length) nearEnd.observe(shelf.children[shelf.children.length - AT_ONCE / 2]);
  }

  function filter() {
    const matches = matcherFor(search.value);
    const namesOf = (/** @type {Entry} */ { name, aliases }) => `${name} ${aliases}`;
    const found = index.patterns.filter(
      (entry) =>
        (!family || entry.family === family) &&
        matches(`${namesOf(entry)} ${entry.id} ${entry.family} ${entry.about} ${factsOf(entry)}`),
    );
    unshown = found.sort((a, b) => Number(matches(namesOf(b))) - Number(matches(namesOf(a))));
    byId("library-empty").hidden = found.length > 0;
    byId("library-credit").textContent = index.credits[found.at(-1)?.family ?? ""] ?? "";
    shelf.replaceChildren();
    showMore();
  }

  /** @param {string} name */
  function chip(name) {
    const onchange = () => {
      family = name;
      filter();
    };
    const radio = element("input", {
      type: "radio",
      name: "family",
      checked: name === family,
      onchange,
    });
    return element("label", { className: "chip" }, radio, name ? titleOf(name) : t("All"));
  }

  search.addEventListener("input", filter);
  search.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    shelf.querySelector("button")?.focus();
  });
  async function refresh() {
    if (index.complete) return;
    const known = index.patterns.length;
    index = await requestJson(api);
    if (!index.complete) setTimeout(refresh, 1000);
    if (index.patterns.length === known) return; // or the focus would be lost every second
    const families = new Set(index.patterns.map((entry) => entry.family));
    byId("families").replaceChildren(...["", ...families].map(chip));
    filter();
  }

  /** @param {string} [query] */
  return async (query) => {
    if (query) {
      search.value = query;
      byId("families").querySelector("input")?.click();
      filter();
    }
    focusUnlessTouching(search);
    await refresh();
  };
}
