/** Draws the board for a download, on a second stage that is set up like the screen's. */
/** @import {Frame} from "../../core/frame.js" */
/** @import {Rect} from "../../core/geometry.js" */
/** @import {App} from "../../main.js" */

import { Board, SHADES, Tile } from "../../core/board.js";
import { Camera } from "../../core/camera.js";
import { decodeFrame } from "../../core/frame.js";
import { areaOf, enclosing, overlap } from "../../core/geometry.js";
import { t } from "../../core/words.js";
import { Stage } from "../../render/stage.js";

/** @typedef {{frames: number, loop?: boolean, drawn: boolean}} Take `drawn` starts at the last edit */

// Generations by which a playing board may get ahead of the screen before its film is begun.
const LEAD = 240;
const LARGEST_SELECTED_CELL = 32;
const COUNTED_BEYOND = 10; // cells outside the picture that may be neighbours of those in it

/**
 * A stage that shows the selection, or else what the controls leave clear of the screen.
 * @type {(app: App, largest: number, multiple?: number) => Stage} its sides are multiples of that
 */
export function stageFor({ stage, camera, board, tools }, largest, multiple = 1) {
  const [lens, selected] = [new Camera(), tools.selection.rect.get()];
  lens.lattice = camera.lattice;
  const sides = selected
    ? frameSelection(lens, selected, largest)
    : copyView(lens, camera, largest);
  const [width, height] = sides.map((side) => multiple * Math.max(Math.round(side / multiple), 1));
  lens.resize(width, height, lens.ratio);
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const copy = new Stage(canvas, lens, copyOf(board));
  const grid =
    selected && lens.lattice.skew ? overlap(selected, stage.grid ?? selected) : stage.grid;
  Object.assign(copy, { grid, sparse: stage.sparse, icons: stage.icons, scenery: stage.scenery });
  copy.recolour(stage.theme);
  return copy;
}

/** @type {(lens: Camera, rect: Rect, largest: number) => number[]} gives the picture's sides */
function frameSelection(lens, rect, largest) {
  lens.resize(largest, largest, 1);
  lens.frame(rect, { fill: 1, largest: LARGEST_SELECTED_CELL });
  const tips = lens.lattice.skew * lens.cellSize;
  return lens
    .boxOf(rect)
    .slice(2)
    .map((side) => Math.min(side + tips, largest));
}

/** @type {(lens: Camera, camera: Camera, largest: number) => number[]} */
function copyView(lens, camera, largest) {
  const { left, right, top, bottom } = camera.covered;
  const sides = [
    camera.width - left - right,
    Math.max(camera.height - top - bottom, camera.height / 4),
  ];
  // A dot must stay a whole number of pixels, or be halved until it is one.
  const dot = camera.cellSize * 2 ** camera.zoom;
  const wanted = dot * Math.min(largest / Math.max(...sides), 1);
  const shrink = (wanted < 1 ? 2 ** Math.floor(Math.log2(wanted)) : Math.floor(wanted)) / dot;
  lens.resize(1, 1, camera.ratio * shrink);
  lens.goTo({ ...camera.position, scale: camera.cellSize / camera.ratio });
  lens.pan((shrink * (right - left)) / 2, (shrink * (bottom - top)) / 2);
  return sides.map((side) => side * shrink);
}

/** @param {Board} board */
function copyOf(board) {
  const tiles = board.tiles.map((tile) => tile && Object.assign(new Tile(), structuredClone(tile)));
  return Object.assign(new Board(), board, { tiles });
}

/** @param {App} app what moves the picture with a spaceship, if anything does */
export const chaseOf = ({ viewport, tools }) =>
  tools.selection.rect.get() ? null : viewport.chase.get();

/** @type {(app: App, stage: Stage, frames: number) => Rect} all that the camera will see */
function sweptBy(app, { camera, board: { generation } }, frames) {
  const seen = () => camera.visible(COUNTED_BEYOND * camera.cellSize);
  const [chase, { position }] = [chaseOf(app), camera];
  if (!chase) return seen();
  const views = Array.from({ length: frames + LEAD }, (_, later) => {
    chase(camera, generation, generation + BigInt(later));
    const view = seen();
    camera.goTo(position);
    return view;
  });
  return enclosing(views);
}

/** @type {(app: App, stage: Stage, take: Take, signal: AbortSignal) => Promise<Frame[]>} */
async function fetchFilm(app, stage, { frames: count, loop = false, drawn }, signal) {
  const [{ session }, { zoom }] = [app, stage.camera];
  const area = areaOf(sweptBy(app, stage, count));
  const route = `film?area=${area}&zoom=${zoom}&frames=${count}&loop=${+loop}&drawn=${+drawn}`;
  const film = await (
    await session.api.job(t("Making the file…"), route, { signal })
  ).arrayBuffer();
  const frames = [];
  for (let at = 0, end = 0; at < film.byteLength; at = end) {
    end = at + 4 + new DataView(film).getUint32(at, true);
    frames.push(decodeFrame(film.slice(at + 4, end)));
  }
  return frames;
}

/**
 * Fetches the board's next generations. The first takes over the ages that the screen shows.
 * A drawing that the view has left, or would cut through, is brought into the picture.
 * @type {(app: App, stage: Stage, take: Take, signal: AbortSignal) => Promise<Frame[]>}
 */
export async function filmFor(app, stage, take, signal) {
  const { camera, board } = stage;
  let frames = await fetchFilm(app, stage, take, signal);
  const drawing = take.drawn && !app.tools.selection.rect.get() && frames[0].bounds;
  if (drawing && !camera.shows(drawing)) {
    camera.frame(drawing, { fill: 0.7 });
    frames = await fetchFilm(app, stage, take, signal);
  }
  for (const tile of board.tiles) {
    tile?.bits.fill(0);
    if (tile) Object.assign(tile, { layers: [], restless: SHADES });
  }
  frames[0].fresh = take.drawn || board.window.zoom !== camera.zoom;
  return frames;
}
