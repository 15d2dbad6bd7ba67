/** The selection's position, size and population. It is loaded with the first selection. */
/** @import {Rect} from "../core/geometry.js" */
/** @import {App} from "../main.js" */
import { cellsOf } from "../core/frame.js";
import { areaOf, cellsIn, covers, enclosing, rectFrom } from "../core/geometry.js";
import { grouped } from "../core/numbers.js";
import { batched, byId } from "../ui/dom.js";

const MOST_COUNTED_HERE = 40_000n;
const REFRESH = 300;

/**
 * The live cells in an area. The server is asked only for what this page cannot see for itself.
 * @type {(app: App, rect: Rect) => Promise<{population: number | bigint, bounds: Rect | null}>}
 */
export async function measure({ session, board }, rect) {
  const isInView = !board.window.zoom && covers(cellsOf(board.window), rect);
  if (isInView && rect.width * rect.height <= MOST_COUNTED_HERE) {
    const mask = session.status.get().marks ? 1 : 255;
    const live = [...cellsIn(rect)].filter((cell) => board.stateAt(cell) & mask);
    const squares = live.map((cell) => ({ ...cell, width: 1n, height: 1n }));
    return { population: live.length, bounds: live.length ? enclosing(squares) : null };
  }
  const { population, bounds } = await session.api.call(`extent?area=${areaOf(rect)}`);
  return { population, bounds: bounds && rectFrom(bounds) };
}

/** @param {App} app */
export function setUp(app) {
  const { session, tools } = app;
  const { selection } = tools;
  let [count, countedIn, isCounting] = ["", "", false];

  function show() {
    const [rect, source] = [selection.rect.get(), selection.source];
    byId("measures").hidden = !rect;
    if (!rect || !source) return;
    const known = countedIn === `${areaOf(source)}` ? count : "…";
    const [x, y, width, height] = [rect.x, rect.y, rect.width, rect.height].map(grouped);
    byId("measures").textContent = `x ${x}, y ${y} · ${width}×${height} · ${known} alive`;
  }

  const countSoon = batched(REFRESH, async () => {
    const { source } = selection;
    // Merely looking must not store the front page's board.
    if (!source || (!session.link.get() && source.width * source.height > MOST_COUNTED_HERE))
      return;
    if (isCounting) return countSoon();
    isCounting = true;
    const found = await measure(app, source).catch(() => null);
    [count, countedIn, isCounting] = [
      found ? grouped(found.population) : "…",
      `${areaOf(source)}`,
      false,
    ];
    show();
  });

  session.frame.onChange(countSoon);
  selection.rect.watch(() => {
    show();
    countSoon();
  });
}
