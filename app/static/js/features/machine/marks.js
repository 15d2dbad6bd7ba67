/** What is pointed out on a computer, where all that matters is a few cells among thousands. */
/** @import {Rect} from "../../core/geometry.js" */
/** @import {Program, Running} from "../../core/notes.js" */
/** @import {Stage} from "../../render/stage.js" */

import { around, min, rectFrom } from "../../core/geometry.js";
import { tc } from "../../core/words.js";

const [PARTS_FROM, GLIDERS_FROM] = [1 / 12, 1 / 2]; // CSS pixels a cell at which they can be seen
const [BLOCK_COLOUR, SIGNAL_COLOUR] = ["#7fd1ff", "#ffc45c"];

/** @type {(stage: Stage, program: Program, running: Running) => void} */
export function markComputer(stage, program, { signals, variables, boat }) {
  const scale = stage.camera.cellSize / stage.camera.ratio;
  const gliders = scale < GLIDERS_FROM ? signals.filter(({ heading }) => heading[0]) : [];
  for (const [at, { x, y }] of gliders.entries()) {
    const glider = around({ x: BigInt(x), y: BigInt(y) }, 2n, 2n);
    stage.outline(glider, { wash: 0.6, margin: 4 });
    if (!at)
      name(stage, glider, tc("a label on the board: the Life object", "glider"), SIGNAL_COLOUR);
  }
  if (scale < PARTS_FROM) return;
  if (boat)
    point(
      stage,
      rectFrom([...boat, 3, 3]),
      tc("a label on the board: the Life object", "boat"),
      SIGNAL_COLOUR,
    );
  for (const [variable, x, y] of program.variables) {
    const blockAt = (/** @type {bigint} */ value) =>
      placed(program, BigInt(x) + value, BigInt(y) - value);
    const [zero, value] = [blockAt(0n), variables[variable]];
    if (scale >= GLIDERS_FROM) markDiagonal(stage, zero, blockAt(1n));
    if (value) point(stage, blockAt(BigInt(value)), `${variable} = ${value}`, BLOCK_COLOUR);
  }
}

/** @type {(program: Program, x: bigint, y: bigint) => Rect} where a block of its own is now */
function placed(program, x, y) {
  const [one, other] = [0n, 2n].map((side) => {
    let [across, down] = [program.flip ? -x - side : x + side, y + side];
    for (let turn = 0; turn < program.turns; turn++) [across, down] = [-down, across];
    return [BigInt(program.x) + across, BigInt(program.y) + down];
  });
  return rectFrom([min(one[0], other[0]), min(one[1], other[1]), 2, 2]);
}

/** @type {(stage: Stage, zero: Rect, one: Rect) => void} the way that a block slides */
function markDiagonal(stage, zero, one) {
  const { context, camera } = stage;
  const [left, top, side] = camera.boxOf(zero);
  const [x, y] = [left + side / 2, top + side / 2];
  const length = Math.abs(x) + camera.width;
  context.save();
  context.strokeStyle = stage.theme.mark;
  context.lineWidth = camera.ratio;
  context.globalAlpha = 0.5;
  context.beginPath();
  context.moveTo(x, y);
  context.lineTo(x + length * Number(one.x - zero.x), y + length * Number(one.y - zero.y));
  context.stroke();
  context.restore();
  stage.outline(zero, { dashed: true, margin: 2 });
  stage.label("0", left - 26 * camera.ratio, y - 10 * camera.ratio, BLOCK_COLOUR);
}

/** @type {(stage: Stage, rect: Rect, text: string, colour: string) => void} */
function point(stage, rect, text, colour) {
  stage.outline(rect, { margin: 4 });
  name(stage, rect, text, colour);
}

/** @type {(stage: Stage, rect: Rect, text: string, colour: string) => void} */
function name(stage, rect, text, colour) {
  const [left, top, width, height] = stage.boxOf(rect, 8 * stage.camera.ratio);
  stage.label(text, left + width, top + height / 2 - 10 * stage.camera.ratio, colour);
}
