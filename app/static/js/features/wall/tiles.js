/** The wall itself: a tile for each pupil, with a live miniature of their board. */
/** @import {TaughtClass, Miniature, Outline, Pupil} from "./class.js" */
/** @import {Projector} from "./projector.js" */

import { t, tn } from "../../core/words.js";
import { listHandouts, showResult } from "../classroom/work.js";
import { byId, fromTemplate } from "../page/dom.js";
import { toast } from "../page/toast.js";

const MOST_PROJECTED = 9;
// Up to this many cells across, each is drawn as a square with a gap, so that they can be counted.
const [COUNTABLE, COUNTABLE_CANVAS] = [48, 384];
// In CSS pixels: a tile's least and greatest width, the height of its words, and the gap.
const [NARROWEST, WIDEST, WORDS, GAP] = [116, 300, 44, 8];
const PRESENCE = { here: t("Here"), idle: t("Idle"), away: t("Away") };
/** @type {Record<string, (count: number) => string>} */
const TALLIES = {
  here: (count) => tn("{count} here", "{count} here", count),
  idle: (count) => tn("{count} idle", "{count} idle", count),
  away: (count) => tn("{count} away", "{count} away", count),
};

class Tile {
  board = "";
  #status = "";

  constructor() {
    this.item = fromTemplate("pupil-tile");
    /** @type {(selector: string) => any} */
    const part = (selector) => this.item.querySelector(selector);
    this.canvas = /** @type {HTMLCanvasElement} */ (part("canvas"));
    this.tick = /** @type {HTMLInputElement} */ (part("input"));
    this.button = /** @type {HTMLElement} */ (part("button"));
    this.name = /** @type {HTMLElement} */ (part("strong"));
    this.result = /** @type {HTMLElement} */ (part(".result"));
    this.caption = /** @type {HTMLElement} */ (part("small"));
  }

  /** @type {(pupil: Pupil, taught: TaughtClass) => void} */
  describe(pupil, taught) {
    const [work, name] = [taught.workOf(pupil), taught.nameOf(pupil)];
    const isElsewhere = pupil.at_handout !== null && pupil.at_handout !== taught.viewed.get();
    this.board = work?.watch_id ?? "";
    this.#status = isElsewhere
      ? t("{presence}, on {handout}", {
          presence: PRESENCE[pupil.presence],
          handout: pupil.at_handout ?? 0,
        })
      : PRESENCE[pupil.presence];
    this.item.dataset.presence = pupil.presence;
    this.name.textContent = name;
    this.tick.ariaLabel = t("Choose {name} for the projector", { name });
    this.tick.disabled = !work;
    this.tick.checked &&= Boolean(work);
    showResult(this.result, work);
  }

  /** @type {(miniature: Miniature | undefined, ink: string) => void} */
  draw(miniature, ink) {
    const count = miniature && BigInt(miniature.population);
    const cells = count === undefined ? "…" : tn("{count} cell", "{count} cells", count);
    this.caption.textContent = `${this.#status} · ${this.board ? cells : t("not opened")}`;
    paint(this.canvas, miniature, ink);
  }
}

/** @type {(canvas: HTMLCanvasElement, miniature: Miniature | undefined, ink: string) => void} */
function paint(canvas, miniature, ink) {
  const { width = COUNTABLE, bits = "" } = miniature ?? {};
  const side = width > COUNTABLE ? 1 : COUNTABLE_CANVAS / width;
  const filled = side - Math.ceil((side - 1) / 10);
  if (canvas.width !== width * side)
    Object.assign(canvas, { width: width * side, height: width * side * 0.75 });
  canvas.classList.toggle("fine", side === 1);
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.clearRect(0, 0, canvas.width, canvas.height);
  context.fillStyle = ink;
  const bytes = atob(bits);
  for (let at = 0; at < bytes.length; at++) {
    for (let byte = bytes.charCodeAt(at), pixel = 8 * at; byte; byte >>= 1, pixel++) {
      if (byte & 1)
        context.fillRect((pixel % width) * side, Math.floor(pixel / width) * side, filled, filled);
    }
  }
}

/** Where the focus goes when a tile does. */
function neighbourOf(/** @type {HTMLElement} */ { nextElementSibling, previousElementSibling }) {
  const item = nextElementSibling ?? previousElementSibling;
  return item?.querySelector("button") ?? byId("open-mine");
}

/** As large as lets the whole class be seen without scrolling, if that can be done at all. */
function fitTiles() {
  const list = byId("pupils");
  const { top, width } = list.getBoundingClientRect();
  const widthIn = (/** @type {number} */ columns) => (width + GAP) / columns - GAP;
  const heightIn = (/** @type {number} */ columns) =>
    Math.ceil(list.childElementCount / columns) * (0.75 * widthIn(columns) + WORDS + GAP);
  let columns = Math.max(Math.ceil(width / WIDEST), 1);
  while (heightIn(columns) > innerHeight - top - scrollY && widthIn(columns + 1) >= NARROWEST)
    columns++;
  list.style.setProperty("--columns", String(columns));
}

/** @type {(taught: TaughtClass, projector: Projector) => void} */
export function showTiles(taught, projector) {
  /** @type {Map<number, Tile>} */
  const tiles = new Map();
  /** @type {Map<string, Miniature>} */
  const miniatures = new Map();
  const viewed = byId("viewed", HTMLSelectElement);
  const readInk = () => getComputedStyle(document.body).getPropertyValue("--young");
  let ink = readInk();
  const redraw = (/** @type {Tile} */ tile) => tile.draw(miniatures.get(tile.board), ink);
  const chosen = () => [...tiles].filter(([, tile]) => tile.tick.checked).map(([number]) => number);

  /** @param {number} number */
  function addTile(number) {
    const tile = new Tile();
    tile.button.addEventListener("click", () => projector.help(number));
    tile.tick.addEventListener("change", () => {
      if (chosen().length > MOST_PROJECTED) {
        tile.tick.checked = false;
        toast(t("The projector shows up to {most} boards at once.", { most: MOST_PROJECTED }));
      }
      showChosen();
    });
    tiles.set(number, tile);
    byId("pupils").append(tile.item);
    return tile;
  }

  function showChosen() {
    byId("project").hidden = !chosen().length;
    byId("project").textContent = tn(
      "Show {count} on the projector",
      "Show {count} on the projector",
      chosen().length,
    );
  }

  /** @param {Outline} outline */
  function showTally({ pupils, handouts }) {
    const parts = Object.entries(TALLIES).flatMap(([presence, words]) => {
      const count = pupils.filter((pupil) => pupil.presence === presence).length;
      return count || presence === "here" ? words(count) : [];
    });
    const solved = pupils.filter((pupil) => taught.workOf(pupil)?.solved).length;
    if (handouts[taught.viewed.get() - 1]?.task)
      parts.push(t("{solved} of {total} solved", { solved, total: pupils.length }));
    if (taught.viewed.get() < handouts.length)
      parts.push(t("the class is on {handout}", { handout: handouts.length }));
    byId("tally").textContent = parts.join(" · ");
  }

  taught.onChange((outline) => {
    for (const [number, tile] of tiles) {
      if (taught.pupil(number)) continue;
      if (tile.item.contains(document.activeElement)) neighbourOf(tile.item).focus();
      tile.item.remove();
      tiles.delete(number);
    }
    for (const pupil of outline.pupils) {
      const tile = tiles.get(pupil.number) ?? addTile(pupil.number);
      tile.describe(pupil, taught);
      redraw(tile);
    }
    byId("nobody").hidden = tiles.size > 0;
    listHandouts(viewed, outline.handouts, taught.viewed.get());
    viewed.hidden = outline.handouts.length < 2;
    showTally(outline);
    fitTiles();
    showChosen();
  });
  taught.miniatures.onChange((changed) => {
    for (const miniature of changed) miniatures.set(miniature.watch_id, miniature);
    const boards = new Set(changed.map((miniature) => miniature.watch_id));
    for (const tile of tiles.values()) if (boards.has(tile.board)) redraw(tile);
  });
  addEventListener("resize", fitTiles);
  byId("resize").addEventListener("click", fitTiles);
  viewed.addEventListener("change", () => taught.viewed.set(Number(viewed.value)));
  byId("project").addEventListener("click", () => {
    // This button is about to go, so the focus needs somewhere else to come back to.
    tiles.get(chosen()[0])?.button.focus();
    projector.show(chosen());
    for (const tile of tiles.values()) tile.tick.checked = false;
    showChosen();
  });
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
    ink = readInk();
    tiles.forEach(redraw);
  });
}
