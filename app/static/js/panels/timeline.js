/** @import {App} from "../main.js" */
import { max, min } from "../core/geometry.js";
import { grouped, parseGeneration } from "../core/numbers.js";
import { batched, byId, onSubmit } from "../ui/dom.js";
import { toast } from "../ui/toast.js";

const REFRESH = 400;
const MOST_STOPS = 1_000_000n;
// The graph's viewBox.
const [WIDTH, HEIGHT] = [1000, 100];

/** @param {App} app */
export function setUp({ session }) {
  const [panel, scrubber] = [byId("timeline-panel"), byId("scrubber", HTMLInputElement)];
  let [start, span] = [0n, 0n];
  /** @type {bigint | null} where the scrubber has moved on to while a jump was under way */
  let wanted = null;
  let seeking = false;
  const present = () => session.frame.get()?.generation ?? 0n;
  const stops = () => min(max(span, 1n), MOST_STOPS);
  const isHeld = () => seeking || scrubber.matches(":active");

  async function refresh() {
    const history = await session.call("history");
    if (isHeld()) return refreshSoon();
    [start, span] = [BigInt(history.start), BigInt(history.end) - BigInt(history.start)];
    const xOf = (/** @type {number} */ at) =>
      (WIDTH * Number(BigInt(at) - start)) / Number(span || 1n);
    /** @type {[number, number][]} */
    const samples = history.populations;
    const peak = Math.max(1, ...samples.map(([, count]) => Number(count)));
    const yOf = (/** @type {number} */ count) => HEIGHT * (1 - (0.9 * Number(count)) / peak);
    const points = samples.map(([at, count]) => `${xOf(at)},${yOf(count)}`);
    // The last sample holds to the edge, or a board that has not run would seem to die out.
    points.push(`${WIDTH},${yOf(samples.at(-1)?.[1] ?? 0)}`);
    byId("graph-area").setAttribute("points", `0,${HEIGHT} ${points.join(" ")} ${WIDTH},${HEIGHT}`);
    const marks = history.edits.map((/** @type {number} */ at) => `M${xOf(at)} ${HEIGHT}v-30`);
    byId("graph-edits").setAttribute("d", marks.join(""));
    byId("graph-start").textContent = grouped(start);
    byId("graph-end").textContent = grouped(start + span);
    scrubber.max = String(stops());
    showPresent();
  }

  const refreshSoon = batched(REFRESH, () => panel.hidden || refresh());

  function showPresent() {
    if (isHeld()) return;
    scrubber.value = String(((present() - start) * stops()) / (span || 1n));
    scrubber.ariaValueText = `Generation ${present()}`;
  }

  scrubber.addEventListener("input", async () => {
    wanted = start + (span * BigInt(scrubber.value)) / stops();
    if (seeking) return;
    seeking = true;
    while (wanted !== null) {
      const generation = String(wanted);
      wanted = null;
      const patience = new Promise((resolve) => setTimeout(resolve, 300));
      await Promise.race([session.send({ type: "goto", generation }), patience]);
    }
    seeking = false;
  });

  onSubmit("goto-form", () => {
    const generation = parseGeneration(byId("goto", HTMLInputElement).value, present());
    if (generation === null) toast("Type a generation such as 1,000,000, 1e6, 2^40 or +100.");
    else session.send({ type: "goto", generation: String(generation) });
  });
  session.frame.onChange(() => {
    if (!panel.hidden) showPresent();
    refreshSoon();
  });
  return refresh;
}
