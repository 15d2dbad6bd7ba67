/** While a part is held near a glider: its lane, the places where the part works, and snapping. */
/** @import {Cell} from "../../core/geometry.js" */
/** @import {App} from "../../main.js" */
/** @import {Lane, Place} from "./places.js" */

import { areaOf, around, holds, middleOf } from "../../core/geometry.js";
import { LIFE, parseRule } from "../../core/grid.js";
import { derived } from "../../core/value.js";
import { t } from "../../core/words.js";
import { Refusal } from "../../net/http.js";
import { extentOf } from "../../tools/stepped.js";
import { draw } from "../page/dom.js";
import { isOpen } from "../page/panels.js";
import { isAt, lanesFrom, nearest } from "./places.js";

const LOOK_EVERY = 200;
// Cells a side: where lanes are looked for, and where the piece may go before that is done again.
const [SEARCHED, LEEWAY] = [224n, 64n];
// A piece snaps from this far away, in CSS pixels or in cells, whichever is further.
const [PULL, LEAST_PULL] = [28, 2.5];
/** @type {Record<string, string>} */
const EFFECTS = {
  eats: t("Eats the glider"),
  reflects: t("Reflects the glider"),
  converts: t("Converts the glider"),
};

/** @param {App} app */
export function setUp({ session, stage, camera, tools }) {
  const { ghost, selection } = tools;
  /** @type {{piece: unknown, board: string, middle: Cell, period: number, lanes: Lane[]} | null} */
  let known = null;
  let [isAsking, timer] = [false, 0];

  /** The same while one piece is held, wherever it goes. A selection is held once it has moved. */
  const piece = derived(
    () => ghost.load.get() ?? (selection.rect.get() && selection.isFloating && selection.source),
  );

  function boardNow() {
    const frame = session.frame.get();
    return frame?.population ? `${frame.lineage} ${frame.generation}` : "";
  }

  async function look() {
    const { held } = tools;
    // Asking would store the front page's board, though the piece may yet be put away.
    if (!held || !boardNow() || isAsking || session.isWelcome) return;
    if (parseRule(session.status.get().rule).name !== LIFE) return;
    const asked = { piece: piece.get(), board: boardNow(), middle: middleOf(held.extent) };
    if (known && known.piece === asked.piece) {
      const isNear = holds(around(known.middle, LEEWAY, LEEWAY), asked.middle);
      if (isNear && known.board === asked.board) return;
    }
    const load = ghost.load.get();
    const { width, height } = load?.preview ?? selection.source ?? held.extent;
    const route = `lanes?area=${areaOf(around(asked.middle, SEARCHED, SEARCHED))}`;
    const body = JSON.stringify({ ...held.command(), pattern: undefined, ...load?.source });
    isAsking = true;
    try {
      const answer = await session.api.call(route, { method: "POST", body });
      const size = { width: BigInt(width), height: BigInt(height) };
      const lanes = lanesFrom(answer, size, stage.theme.mark);
      known = { ...asked, period: answer.phases.length, lanes };
    } catch (error) {
      known = { ...asked, period: 0, lanes: [] };
      if (!(error instanceof Refusal)) throw error;
    } finally {
      isAsking = false;
      stage.redraw();
    }
  }

  const lanes = () => (known && known.piece === piece.get() ? known.lanes : []);
  const period = () => known?.period ?? 1;
  const hasAge = (/** @type {Place} */ { fitted }) =>
    ((tools.held?.later?.age ?? 0) - fitted.age) % period() === 0;

  /** A part that needs timing has places only while the board stands still. */
  function places() {
    if (period() > 1 && (session.status.get().playing || known?.board !== boardNow())) return [];
    const all = lanes().flatMap((lane) => lane.places);
    return tools.held === ghost ? all : all.filter(hasAge);
  }

  function drawLanes() {
    const { context, theme } = stage;
    context.save();
    context.strokeStyle = context.fillStyle = theme.mark;
    context.lineWidth = Math.max(3 * camera.cellSize, 2 * camera.ratio) / Math.SQRT2;
    context.globalAlpha = 0.14;
    context.beginPath();
    for (const { start, end } of lanes()) {
      const [[x, y], [endX, endY]] = [camera.middleOf(start), camera.middleOf(end)];
      context.moveTo(x, y);
      context.lineTo(endX, endY);
    }
    context.stroke();
    context.globalAlpha = 0.8;
    const size = Math.max(camera.cellSize / 4, 1.5 * camera.ratio);
    for (const place of places()) {
      const [x, y, width, height] = camera.boxOf(extentOf(place.fitted, place));
      context.fillRect(x + (width - size) / 2, y + (height - size) / 2, size, size);
    }
    context.restore();
  }

  function drawEffect() {
    const { held } = tools;
    const place = held && places().find((one) => isAt(one, held.placement) && hasAge(one));
    draw("lane-effect", place ? EFFECTS[place.effect] : "");
    if (!place) return;
    const [x, y, , height] = stage.boxOf(held.extent, 3 * camera.ratio);
    stage.label(EFFECTS[place.effect], x, y + height + 4 * camera.ratio, "#b6f0c2");
  }

  ghost.magnet = selection.magnet = (placement) =>
    nearest(places(), placement, Math.max((PULL * camera.ratio) / camera.cellSize, LEAST_PULL));
  piece.watch((one) => {
    clearInterval(timer);
    if (one) timer = setInterval(look, LOOK_EVERY);
  });
  // Build's preview is loaded later, and would be drawn over them.
  derived(() => isOpen("build")).watch(() => {
    for (const layer of [drawLanes, drawEffect]) {
      stage.layers.delete(layer);
      stage.layers.add(layer);
    }
  });
}
