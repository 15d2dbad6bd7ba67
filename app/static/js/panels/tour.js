/** The guided tour. Its words are in templates/parts/tour.html, one section a step. */
/** @import {Rect} from "../core/geometry.js" */
/** @import {App} from "../main.js" */
/** @import {Stage} from "../render/stage.js" */
import { rectFrom } from "../core/geometry.js";
import { requestJson } from "../net/http.js";
import { all, byId } from "../ui/dom.js";

const SMALLEST_COUNTED_CELL = 16;
const AROUND = [-1n, 0n, 1n].flatMap((dx) => [-1n, 0n, 1n].map((dy) => [dx, dy]));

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
    /** @type {HTMLElement} */ for (const box of switches)
      box.parentElement.hidden = !used.includes(box);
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
      caption(
        stage,
        rectFrom(gun),
        `${letter} = ${Number(switches[index].checked)}`,
        switches[index].checked,
      );
    });
    stage.outline(output, { dashed: true, wash: lit ? 0.2 : 0 });
    caption(
      stage,
      { ...output, x: output.x + output.width + 2n, y: output.y + output.height },
      `Out = ${Number(lit)}`,
      lit,
    );
    if (byId("gate-output").textContent !== String(Number(lit)))
      byId("gate-output").textContent = String(Number(lit));
  });
  return () => goTo(0);
}

/** @param {Rect} rect */
function* cellsIn({ x, y, width, height }) {
  for (let row = y; row < y + height; row++) {
    for (let column = x; column < x + width; column++) yield { x: column, y: row };
  }
}

/** @type {(stage: Stage, above: Rect, text: string, on: boolean) => void} */
function caption(stage, above, text, on) {
  const [x, y] = stage.camera.pointOf(above);
  stage.label(text, x, y - 24 * stage.camera.ratio, on ? "#ffc45c" : "#b8bec9");
}

/**
 * Writes each cell's number of neighbours, and rings those about to be born or to die.
 * @param {App} app
 */
function drawCounts({ stage, camera, tools }) {
  const { context, theme } = stage;
  const size = camera.cellSize;
  const alive = new Set();
  const counts = new Map();
  for (const cell of cellsIn(camera.visible(size))) {
    if (!tools.pen.isAlive(cell)) continue;
    alive.add(`${cell.x},${cell.y}`);
    for (const [dx, dy] of AROUND) {
      const key = `${cell.x + dx},${cell.y + dy}`;
      counts.set(key, (counts.get(key) ?? 0) + (dx || dy ? 1 : 0));
    }
  }
  Object.assign(context, { textAlign: "center", textBaseline: "middle", lineWidth: size / 12 });
  context.font = `600 ${size * 0.42}px ${theme.font}`;
  for (const [key, count] of counts) {
    const [x, y] = key.split(",").map(BigInt);
    const [left, top] = camera.pointOf({ x, y }).map((at) => at + size / 2);
    const isAlive = alive.has(key);
    const changes = isAlive ? count < 2 || count > 3 : count === 3;
    context.fillStyle = isAlive ? theme.board : changes ? theme.born : `${theme.text}90`;
    context.fillText(String(count), left, top + size / 40);
    if (!changes) continue;
    context.strokeStyle = isAlive ? theme.dying : theme.born;
    context.setLineDash(isAlive ? [size / 7, size / 11] : []);
    context.beginPath();
    context.arc(left, top, size * 0.36, 0, 2 * Math.PI);
    context.stroke();
  }
  context.setLineDash([]);
}
