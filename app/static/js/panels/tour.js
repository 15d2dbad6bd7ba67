/** The guided tour. Its words are in templates/parts/tour.html, one section a step. */
/** @import {Cell} from "../core/geometry.js" */
/** @import {App} from "../main.js" */
/** @import {Stage} from "../render/stage.js" */
import { cellsIn, rectFrom } from "../core/geometry.js";
import { requestJson } from "../net/http.js";
import { drawCounts } from "../render/counts.js";
import { all, byId } from "../ui/dom.js";

const SMALLEST_COUNTED_CELL = 16;

/** @param {App} app */
export function setUp(app) {
  const { session, stage, camera, viewport } = app;
  const steps = all("#tour-panel section");
  const switches = /** @type {HTMLInputElement[]} */ (all("#switches input"));
  const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
  const layouts = requestJson(`${session.setup.root}api/library`);
  /** @type {{inputs: Record<string, number[]>, output: number[]} | undefined} */
  let gate;
  let current = 0;

  async function stageBoard() {
    const { pattern, library, gate: name, rate, view, run } = steps[current].dataset;
    gate = (await layouts).gates[name ?? ""];
    const used = switches.slice(0, Object.keys(gate?.inputs ?? {}).length);
    for (const label of all("#switches label")) {
      label.hidden = !used.some((box) => label.contains(box));
    }
    byId("switches").hidden = !gate;
    const setting = used.map((box) => Number(box.checked)).join("");
    const source = pattern ? { pattern } : { library: library ?? `gates/${name}/${setting}` };
    viewport.autoFit.set(false);
    viewport.framing = view ? rectFrom(view.split(",")) : null;
    session.send({ type: "speed", rate: Number(rate ?? 4) });
    await session.send({ type: "load", ...source });
    viewport.autoFit.set(!view && !gate);
    if (run !== undefined && !still) session.send({ type: "play" });
  }

  /** @param {number} index */
  function goTo(index) {
    current = index;
    for (const step of steps) step.hidden = step !== steps[index];
    byId("tour-count").textContent = `${index + 1} of ${steps.length}`;
    byId("tour-back", HTMLButtonElement).disabled = index === 0;
    byId("tour-next").hidden = index === steps.length - 1;
    stageBoard();
  }

  byId("tour-back").addEventListener("click", () => goTo(current - 1));
  byId("tour-next").addEventListener("click", () => goTo(current + 1));
  byId("switches").addEventListener("change", stageBoard);
  // The tour's board goes when its socket does, so a new socket needs it laid out again.
  let staged = session.who > 0;
  session.on("connected", () => {
    if (staged) stageBoard();
    staged = true;
  });

  stage.layers.add(() => {
    const counts = steps[current].dataset.counts !== undefined;
    if (counts && camera.cellSize >= SMALLEST_COUNTED_CELL * camera.ratio) drawCounts(app);
    if (!gate) return;
    const output = rectFrom(gate.output);
    const lit = [...cellsIn(output)].some((cell) => app.board.isAlive(cell));
    Object.entries(gate.inputs).forEach(([letter, gun], index) => {
      caption(stage, rectFrom(gun), letter, switches[index].checked);
    });
    stage.outline(output, { dashed: true, wash: lit ? 0.2 : 0 });
    caption(stage, { x: output.x + output.width + 2n, y: output.y + output.height }, "Out", lit);
    const [readout, value] = [byId("gate-output"), String(Number(lit))];
    if (readout.textContent !== value) readout.textContent = value;
  });
  return () => goTo(0);
}

/** @type {(stage: Stage, above: Cell, name: string, on: boolean) => void} */
function caption(stage, above, name, on) {
  const [x, y] = stage.camera.pointOf(above);
  const text = `${name} = ${Number(on)}`;
  stage.label(text, x, y - 24 * stage.camera.ratio, on ? "#ffc45c" : "#b8bec9");
}
