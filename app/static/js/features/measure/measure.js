/** The selection's position, size and population. It is loaded with the first selection. */
/** @import {App} from "../../main.js" */

import { areaOf } from "../../core/geometry.js";
import { grouped } from "../../core/numbers.js";
import { batched } from "../../core/timing.js";
import { Value } from "../../core/value.js";
import { tc } from "../../core/words.js";
import { cellsWithin, MOST_COUNTED_HERE } from "../../tools/extent.js";
import { bind, saying } from "../page/dom.js";

const REFRESH = 300;

/** @param {App} app */
export function setUp(app) {
  const { session, tools } = app;
  const { selection } = tools;
  /** The population that was last found, and in which area. */
  const counted = new Value({ area: "", population: "…" });
  let isCounting = false;

  const countSoon = batched(REFRESH, async () => {
    const { source } = selection;
    // Merely looking must not store the front page's board.
    if (!source || (!session.link.get() && source.width * source.height > MOST_COUNTED_HERE))
      return;
    if (isCounting) return countSoon();
    isCounting = true;
    const found = await cellsWithin(app, source).catch(() => null);
    isCounting = false;
    counted.set({ area: `${areaOf(source)}`, population: found ? grouped(found.population) : "…" });
  });

  bind("measures", () => {
    const [rect, source] = [selection.rect.get(), selection.source];
    if (!rect || !source) return saying("");
    const population = counted.get().area === `${areaOf(source)}` ? counted.get().population : "…";
    const size = `${grouped(rect.width)}×${grouped(rect.height)}`;
    return saying(
      tc("a selection's place, size and live cells", "x {x}, y {y} · {size} · {population} alive", {
        x: rect.x,
        y: rect.y,
        size,
        population,
      }),
    );
  });
  session.frame.onChange(countSoon);
  selection.rect.watch(countSoon);
}
