/** @import {Cell} from "../core/geometry.js" */
/** @import {App} from "../main.js" */
/** @import {Stage} from "./stage.js" */
import { cellsIn, grown } from "../core/geometry.js";
import { extentOf, parseRule } from "../core/grid.js";

/**
 * @typedef {{lattice: string, weights: number[][] | null, worths: number[], is_triangular: boolean,
 *   outcomes: string[] | null}} Neighbours as in engine/rules/neighbours.py
 */

const SMALLEST_COUNTED_CELL = 13; // CSS pixels

/**
 * Writes each cell's number of neighbours, and rings those about to be born or to die.
 * @param {App} app
 * @param {Stage} [stage] if not the screen's
 */
export function drawCounts(app, stage = app.stage) {
  const { context, camera, theme, board } = stage;
  const { weights, worths, is_triangular, outcomes } = app.session.status.get().neighbours;
  const size = camera.cellSize;
  if (!weights || size < SMALLEST_COUNTED_CELL * camera.ratio || stage.picture.isBlended) return;
  const reach = (weights.length - 1) / 2;
  const area = grown(camera.visible(), BigInt(reach));
  const [width, height] = [Number(area.width), Number(area.height)];
  const known = stage === app.stage ? app.tools.pen : board; // the pen knows what is being drawn
  const { rule } = app.session.status.get();
  const wrapped = wrapping(rule);
  const states = Array.from(cellsIn(area), (cell) => known.stateAt(wrapped(cell)));
  const worth = states.map((state) => worths[state] ?? 0);
  const table = outcomes && bitsOf(outcomes[Number(board.generation & 1n)]);
  const { world } = app.session;
  const first = Number((area.x - world.x + area.y - world.y) & 1n);
  const [left, top] = camera.cornerOf(area);

  /** @type {(at: number, way: number) => number} */
  const countAt = (at, way) => {
    let count = 0;
    for (let dy = -reach; dy <= reach; dy++) {
      const row = weights[reach + way * dy];
      for (let dx = -reach; dx <= reach; dx++)
        count += row[reach + dx] * worth[at + dy * width + dx];
    }
    return count;
  };
  /** @param {number} at */
  const blockAt = (at) =>
    BLOCK.reduce((block, [dx, dy], bit) => block | (worth[at + dy * width + dx] << bit), 0);

  context.save();
  Object.assign(context, { textAlign: "center", textBaseline: "middle", lineWidth: size / 12 });
  context.font = `600 ${size * (reach > 4 ? 0.34 : 0.42)}px ${theme.font}`;
  context.beginPath();
  stage.trace(world);
  context.clip();
  for (let row = reach; row < height - reach; row++) {
    for (let column = reach; column < width - reach; column++) {
      const at = row * width + column;
      const count = countAt(at, is_triangular && (first + row + column) % 2 ? -1 : 1);
      if (!count && !worth[at]) continue;
      const [x, y] = camera.stepOf(column + 0.5, row + 0.5);
      // Under Generations, nothing is born where a cell is still dying.
      const isFree = worths[states[at]] !== undefined;
      const changes = table && isFree && table[blockAt(at)] !== worth[at];
      const isLit = worth[at] > 0;
      context.fillStyle = isLit ? theme.board : changes ? theme.born : `${theme.text}90`;
      context.fillText(String(count), left + x, top + y + size / 40);
      if (!changes) continue;
      context.strokeStyle = isLit ? theme.dying : theme.born;
      context.setLineDash(isLit ? [size / 7, size / 11] : []);
      context.beginPath();
      context.arc(left + x, top + y, size * 0.36, 0, 2 * Math.PI);
      context.stroke();
    }
  }
  context.restore();
}

const BLOCK = [-1, 0, 1].flatMap((dy) => [-1, 0, 1].map((dx) => [dx, dy]));

/**
 * On a plain torus, a neighbour beyond one edge is a cell at the other.
 * @type {(rule: string) => (cell: Cell) => Cell}
 */
function wrapping(rule) {
  const { grid, suffix } = parseRule(rule);
  if (!/^T\d+,\d+$/.test(suffix)) return (cell) => cell;
  const { x, y, width, height } = extentOf(grid);
  /** @type {(at: bigint, start: bigint, side: bigint) => bigint} */
  const within = (at, start, side) => start + ((((at - start) % side) + side) % side);
  return (cell) => ({ x: within(cell.x, x, width), y: within(cell.y, y, height) });
}

/** @param {string} digits hexadecimal */
const bitsOf = (digits) =>
  [...BigInt(`0x${digits}`).toString(2).padStart(512, "0")].reverse().map(Number);
