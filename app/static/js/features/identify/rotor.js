// The part of "What is this?" that maps an oscillator: each cell's own period.

import { Value } from "../../core/value.js";
import { t, tc, tn } from "../../core/words.js";
import { bind, element } from "../page/dom.js";

/**
 * @typedef {{rows: string[], periods: Record<string, number>}} PeriodMap
 * @typedef {{shape: string, colour: string}} Look
 */

// Each shape is a path from the top left of its cell, which is 10 units wide.
const CELL = 10;
const STILL = { shape: "m2 2h6v6h-6z", colour: "var(--quiet)" };
const SHAPES = [
  "m.5 5a4.5 4.5 0 0 0 9 0a4.5 4.5 0 0 0-9 0z",
  "m5 .5 4.5 9h-9z",
  "m3.5 .5h3v3h3v3h-3v3h-3v-3h-3v-3h3z",
  "m5 0 5 5-5 5-5-5z",
  "m.5 .5h9l-9 9h9z",
];
const COLOURS = ["var(--old)", "var(--mark)", "var(--born)", "var(--text)"];

/** @type {(tag: string, attributes: Record<string, string>, ...children: Node[]) => Element} */
function drawn(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/**
 * Shapes and colours come round again at different times, so twenty periods all look different.
 * @type {(period: number, rank: number) => Look}
 */
function lookOf(period, rank) {
  if (period === 1) return STILL;
  return { shape: SHAPES[rank % SHAPES.length], colour: COLOURS[rank % COLOURS.length] };
}

/** @type {(cells: number[][], look: Look) => Element} */
function marks(cells, { shape, colour }) {
  const d = cells.map(([x, y]) => `M${CELL * x} ${CELL * y}${shape}`).join("");
  return drawn("path", { d, fill: colour });
}

/** @type {(rows: string[], letter: string) => number[][]} */
function cellsWith(rows, letter) {
  return rows.flatMap((row, y) => [...row].flatMap((one, x) => (one === letter ? [[x, y]] : [])));
}

/**
 * A picture and its legend. An entry shows its cells alone, for when shapes are too small to tell.
 * @param {PeriodMap} map
 */
export function chartOf({ rows, periods }) {
  const viewBox = `0 0 ${CELL * rows[0].length} ${CELL * rows.length}`;
  const picture = drawn("svg", { viewBox, role: "img", "aria-label": t("Each cell's period") });
  const legend = element("div", { className: "chips" });
  const alone = new Value(/** @type {number | null} */ (null));
  const longestFirst = Object.entries(periods).sort((a, b) => b[1] - a[1]);
  for (const [rank, [letter, period]] of longestFirst.entries()) {
    const [cells, look] = [cellsWith(rows, letter), lookOf(period, rank)];
    const layer = picture.appendChild(marks(cells, look));
    const key = drawn("svg", { viewBox: `0 0 ${CELL} ${CELL}` }, marks([[0, 0]], look));
    key.ariaHidden = "true";
    const label =
      period === 1 ? tc("cells that never change", "Still") : t("Period {period}", { period });
    const count = tn("{count} cell", "{count} cells", cells.length);
    const words = element("span", {}, `${label} `, element("small", {}, count));
    const entry = element("button", { type: "button", className: "chip" }, key, words);
    entry.onclick = () => alone.set(alone.get() === period ? null : period);
    bind(entry, () => ({ "aria-pressed": alone.get() === period }));
    bind(layer, () => ({ class: [null, period].includes(alone.get()) ? "" : "faint" }));
    legend.append(entry);
  }
  return element("div", { id: "period-map" }, picture, legend);
}
