/** @import {App} from "../../main.js" */

import { max, min } from "../../core/geometry.js";
import { grouped, parseGeneration } from "../../core/numbers.js";
import { batched, oneAtATime, pause } from "../../core/timing.js";
import { effect, Value } from "../../core/value.js";
import { t, tc } from "../../core/words.js";
import { byId, draw } from "../page/dom.js";
import { isOpen } from "../page/panels.js";
import { dropFocus, onKey, onSubmit } from "../page/presses.js";
import { toast } from "../page/toast.js";

/**
 * @typedef {object} History
 * @property {number} start
 * @property {number} end
 * @property {[number, number][]} populations
 * @property {[number, number][]} gaps
 * @property {number[]} edits
 * @property {boolean} filling
 */

const [REFRESH, PATIENCE] = [400, 300]; // milliseconds
const LAST_GENERATION = 2n ** 60n;
const EXAMPLES = { million: 1e6, short: "1e6", power: "2^40", relative: "+100" };
const MOST_STOPS = 1_000_000n;
// The graph's viewBox.
const [WIDTH, HEIGHT] = [1000, 100];

/** @param {History} history */
function drawGraph({ start, end, populations, gaps, edits, filling }) {
  const span = Number(BigInt(end) - BigInt(start));
  const xOf = (/** @type {number} */ at) =>
    (WIDTH * Number(BigInt(at) - BigInt(start))) / (span || 1);
  const [peakAt, peak] = populations.reduce((a, b) => (b[1] > a[1] ? b : a), [start, 0]);
  const yOf = (/** @type {number} */ count) =>
    HEIGHT * (1 - (0.9 * Number(count)) / Number(peak || 1));
  // A board that has not run has one sample, which holds from edge to edge.
  const level = span ? "" : `V${yOf(peak)}H${WIDTH}`;
  const outline = populations.map(([at, count]) => {
    const [x, y] = [xOf(at), yOf(count)];
    const isAfterGap = gaps.some(([from, to]) => to === at && from < at);
    return isAfterGap ? `V${HEIGHT}H${x}V${y}` : `L${x} ${y}`;
  });
  draw("graph-area", { d: `M0 ${HEIGHT}${level || outline.join("")}V${HEIGHT}Z` });
  const dashes = gaps.map(([from, to]) => `M${xOf(from)} ${HEIGHT / 2}H${xOf(to)}`);
  draw("graph-gaps", { d: dashes.join("") });
  draw("graph-edits", { d: edits.map((at) => `M${xOf(at)} ${HEIGHT}v-30`).join("") });
  draw("graph-start", grouped(start));
  draw("graph-end", grouped(end));
  const unknown = filling
    ? t("Working out the population…")
    : t("Population, unknown where dashed");
  const known = span
    ? tc("at a generation", "Highest sample {peak}, at {generation}", { peak, generation: peakAt })
    : t("Population {peak}, not run yet", { peak });
  draw("graph-caption", gaps.length ? unknown : known);
}

/** @param {App} app */
export function setUp({ session }) {
  const scrubber = byId("scrubber", HTMLInputElement);
  const history = new Value(/** @type {History | null} */ (null));
  /** Where the scrubber has been moved to, until the board has been sent there. */
  const wanted = new Value(/** @type {bigint | null} */ (null));
  const present = () => session.frame.get()?.generation ?? 0n;
  const start = () => BigInt(history.get()?.start ?? 0);
  const span = () => BigInt(history.get()?.end ?? 0) - start();
  const stops = () => min(max(span(), 1n), MOST_STOPS);
  const isHeld = () => wanted.get() !== null || scrubber.matches(":active");

  async function refresh() {
    const latest = await session.api.call("history");
    if (isHeld() || latest.filling) refreshSoon();
    if (!isHeld()) history.set(latest);
  }

  // If it fails, the connection's banner says why, and the next frame has it try again.
  const refreshSoon = batched(REFRESH, () => !isOpen("timeline") || refresh().catch(() => {}));

  /** One jump at a time, but a long one is overtaken. */
  const seek = oneAtATime(async () => {
    for (let sent = null; sent !== wanted.get(); ) {
      sent = wanted.get();
      await Promise.race([session.send({ type: "goto", generation: `${sent}` }), pause(PATIENCE)]);
    }
    wanted.set(null);
  });

  history.onChange((latest) => latest && drawGraph(latest));
  effect(() => {
    const generation = isOpen("timeline") ? present() : null;
    if (generation === null || isHeld()) return;
    draw(scrubber, {
      max: String(stops()),
      value: String(((generation - start()) * stops()) / (span() || 1n)),
      ariaValueText: t("Generation {generation}", { generation }),
    });
  });
  scrubber.addEventListener("input", () => {
    wanted.set(start() + (span() * BigInt(scrubber.value)) / stops());
    seek();
  });

  /** @param {string} typed */
  function goTo(typed) {
    const generation = parseGeneration(typed, present());
    if (generation === null)
      return toast(
        t("Type a generation such as {million}, {short}, {power} or {relative}.", EXAMPLES),
      );
    if (generation > LAST_GENERATION)
      return toast(
        t("The last generation is {power}, about {short}.", {
          power: "2^60",
          short: `${grouped(1.15)}e18`,
        }),
      );
    session.send({ type: "goto", generation: String(max(generation, -1n)) });
    if (document.activeElement === byId("goto")) dropFocus();
  }

  onKey("goto", (event) => {
    if (event.key !== "Escape") return;
    event.stopPropagation(); // it gives the keys back, and leaves the card open
    dropFocus();
  });
  onSubmit("goto-form", () => goTo(byId("goto", HTMLInputElement).value));
  session.frame.onChange(refreshSoon);
  /** @param {string} [generation] */
  return async (generation) => {
    if (!generation) return refresh();
    goTo(generation);
    refreshSoon();
  };
}
