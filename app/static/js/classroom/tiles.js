/** The wall itself: a tile for each pupil, with a live miniature of their board. */
/** @import {Lectern, Miniature, Outline, Pupil} from "./lectern.js" */
/** @import {Projector} from "./projector.js" */
import { grouped } from "../core/numbers.js";
import { byId } from "../ui/dom.js";
import { toast } from "../ui/toast.js";
import { listHandouts, showResult } from "./common.js";

const MOST_PROJECTED = 9;
// Up to this many cells across, each is drawn as a square with a gap, so that they can be counted.
const [COUNTABLE, COUNTABLE_CANVAS] = [48, 384];
// In CSS pixels: a tile's least and greatest width, the height of its words, and the gap.
const [NARROWEST, WIDEST, WORDS, GAP] = [116, 300, 44, 8];
const PRESENCE = { here: "Here", idle: "Idle", away: "Away" };

class Tile {
  board = "";
  #status = "";

  constructor() {
    const made = byId("pupil-tile", HTMLTemplateElement).content.children[0].cloneNode(true);
    this.item = /** @type {HTMLElement} */ (made);
    /** @type {(selector: string) => any} */
    const part = (selector) => this.item.querySelector(selector);
    this.canvas = /** @type {HTMLCanvasElement} */ (part("canvas"));
    this.tick = /** @type {HTMLInputElement} */ (part("input"));
    this.button = /** @type {HTMLElement} */ (part("button"));
    this.name = /** @type {HTMLElement} */ (part("strong"));
    this.result = /** @type {HTMLElement} */ (part(".result"));
    this.caption = /** @type {HTMLElement} */ (part("small"));
  }

  /** @type {(pupil: Pupil, lectern: Lectern) => void} */
  describe(pupil, lectern) {
    const [work, name] = [lectern.workOf(pupil), lectern.nameOf(pupil)];
    const isElsewhere = pupil.at_handout !== null && pupil.at_handout !== lectern.viewed.get();
    this.board = work?.watch_id ?? "";
    this.#status = PRESENCE[pupil.presence] + (isElsewhere ? `, on ${pupil.at_handout}` : "");
    this.item.dataset.presence = pupil.presence;
    this.name.textContent = name;
    this.tick.ariaLabel = `Choose ${name} for the projector`;
    this.tick.disabled = !work;
    this.tick.checked &&= Boolean(work);
    showResult(this.result, work, "✓ Solved");
  }

  /** @type {(miniature: Miniature | undefined, ink: string) => void} */
  draw(miniature, ink) {
    const count = miniature && BigInt(miniature.population);
    const cells = count === undefined ? "…" : `${grouped(count)} cell${count === 1n ? "" : "s"}`;
    this.caption.textContent = `${this.#status} · ${this.board ? cells : "not opened"}`;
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

/** @type {(lectern: Lectern, projector: Projector) => void} */
export function showTiles(lectern, projector) {
  /** @type {Map<number, Tile>} */
  const tiles = new Map();
  /** @type {Map<string, Miniature>} */
  const miniatures = new Map();
  const viewed = byId("viewed", HTMLSelectElement);
  const readInk = () => getComputedStyle(document.body).getPropertyValue("--young");
  let ink = readInk();
  const draw = (/** @type {Tile} */ tile) => tile.draw(miniatures.get(tile.board), ink);
  const chosen = () => [...tiles].filter(([, tile]) => tile.tick.checked).map(([number]) => number);

  /** @param {number} number */
  function addTile(number) {
    const tile = new Tile();
    tile.button.addEventListener("click", () => projector.help(number));
    tile.tick.addEventListener("change", () => {
      if (chosen().length > MOST_PROJECTED) {
        tile.tick.checked = false;
        toast(`The projector shows up to ${MOST_PROJECTED} boards at once.`);
      }
      showChosen();
    });
    tiles.set(number, tile);
    byId("pupils").append(tile.item);
    return tile;
  }

  function showChosen() {
    byId("project").hidden = !chosen().length;
    byId("project").textContent = `Show ${chosen().length} on the projector`;
  }

  /** @param {Outline} outline */
  function showTally({ pupils, handouts }) {
    const parts = Object.keys(PRESENCE).flatMap((presence) => {
      const count = pupils.filter((pupil) => pupil.presence === presence).length;
      return count || presence === "here" ? `${count} ${presence}` : [];
    });
    const solved = pupils.filter((pupil) => lectern.workOf(pupil)?.solved).length;
    if (handouts[lectern.viewed.get() - 1]?.task)
      parts.push(`${solved} of ${pupils.length} solved`);
    if (lectern.viewed.get() < handouts.length) parts.push(`the class is on ${handouts.length}`);
    byId("tally").textContent = parts.join(" · ");
  }

  lectern.onChange((outline) => {
    for (const [number, tile] of tiles) {
      if (lectern.pupil(number)) continue;
      if (tile.item.contains(document.activeElement)) neighbourOf(tile.item).focus();
      tile.item.remove();
      tiles.delete(number);
    }
    for (const pupil of outline.pupils) {
      const tile = tiles.get(pupil.number) ?? addTile(pupil.number);
      tile.describe(pupil, lectern);
      draw(tile);
    }
    byId("nobody").hidden = tiles.size > 0;
    listHandouts(viewed, outline.handouts, lectern.viewed.get());
    viewed.hidden = outline.handouts.length < 2;
    showTally(outline);
    fitTiles();
    showChosen();
  });
  lectern.miniatures.onChange((changed) => {
    for (const miniature of changed) miniatures.set(miniature.watch_id, miniature);
    const boards = new Set(changed.map((miniature) => miniature.watch_id));
    for (const tile of tiles.values()) if (boards.has(tile.board)) draw(tile);
  });
  addEventListener("resize", fitTiles);
  byId("resize").addEventListener("click", fitTiles);
  viewed.addEventListener("change", () => lectern.viewed.set(Number(viewed.value)));
  byId("project").addEventListener("click", () => {
    // This button is about to go, so the focus needs somewhere else to come back to.
    tiles.get(chosen()[0])?.button.focus();
    projector.show(chosen());
    for (const tile of tiles.values()) tile.tick.checked = false;
    showChosen();
  });
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
    ink = readInk();
    tiles.forEach(draw);
  });
}
