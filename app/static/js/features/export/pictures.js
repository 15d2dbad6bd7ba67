/** A PNG, a GIF or a video of the board, as the screen shows it. */
/** @import {Frame} from "../../core/frame.js" */
/** @import {App} from "../../main.js" */
/** @import {Stage} from "../../render/stage.js" */

import { cellsOf } from "../../core/frame.js";
import { covers } from "../../core/geometry.js";
import { pause } from "../../core/timing.js";
import { t } from "../../core/words.js";
import { Refusal } from "../../net/http.js";
import { FlashGuard } from "../../render/flashes.js";
import { Gif } from "./gif.js";
import { chaseOf, filmFor, stageFor } from "./studio.js";
import { Video } from "./video.js";

/**
 * @typedef {{count: number, drawn: boolean}} Wish a `count` of 0 is none
 * @typedef {(app: App, wish: Wish, signal: AbortSignal) => Promise<Blob>} Maker
 */

const [LARGEST_STILL, LARGEST_MOVING] = [2048, 1280]; // pixels a side
const [GIF_FRAMES, VIDEO_FRAMES] = [60, 150];
// Milliseconds. The first frame is held so that a name can be read before it comes alive.
const [HELD, QUICKEST, SLOWEST, SHORTEST_LOOP] = [1000, 50, 300, 1000];

/** @type {Maker} */
export async function png(app, { drawn }, signal) {
  const stage = stageFor(app, LARGEST_STILL);
  const { board, camera } = stage;
  const isKnown =
    board.window.zoom === camera.zoom && covers(cellsOf(board.window), camera.visible());
  if (drawn || !isKnown) board.apply((await filmFor(app, stage, { frames: 1, drawn }, signal))[0]);
  stage.draw();
  return new Promise((made) => stage.canvas.toBlob((file) => made(/** @type {Blob} */ (file))));
}

/** @type {Maker} */
export async function gif(app, { count, drawn }, signal) {
  const stage = stageFor(app, LARGEST_MOVING);
  const take = { frames: count || GIF_FRAMES, loop: !(count || chaseOf(app)), drawn };
  const frames = await filmFor(app, stage, take, signal);
  const isLoop = frames.length !== take.frames;
  const each = Math.min(Math.max(SHORTEST_LOOP / frames.length, QUICKEST), SLOWEST);
  const timing = { first: isLoop ? each : HELD, each };
  return record(app, stage, frames, new Gif(stage.canvas), timing, signal);
}

/** @type {Maker} */
export async function mp4(app, { count, drawn }, signal) {
  const stage = stageFor(app, LARGEST_MOVING, 2);
  const settings = await Video.settingsFor(stage.canvas);
  const frames = await filmFor(app, stage, { frames: count || VIDEO_FRAMES, drawn }, signal);
  const timing = { first: HELD, each: QUICKEST };
  return record(app, stage, frames, new Video(stage.canvas, settings), timing, signal);
}

/**
 * Shows its progress as a job does. The guard is always on, since others will see the file.
 * @param {App} app
 * @param {Stage} stage
 * @param {Frame[]} frames
 * @param {Gif | Video} writer
 * @param {{first: number, each: number}} timing
 * @param {AbortSignal} signal
 */
async function record(app, stage, frames, writer, { first, each }, signal) {
  const { slow } = app.session.api.jobs;
  const stopping = new AbortController();
  const cancel = () => stopping.abort(new Refusal(t("Cancelled.")));
  const job = { label: t("Making the file…"), done: 0, cancel };
  const chase = chaseOf(app);
  stage.flashGuard = new FlashGuard();
  try {
    for (const [at, frame] of frames.entries()) {
      for (const one of [signal, stopping.signal]) one.throwIfAborted();
      chase?.(stage.camera, stage.board.generation, frame.generation);
      stage.board.apply(frame);
      stage.draw(at * each);
      await writer.add(at ? each : first);
      job.done = at / frames.length;
      slow.set([...new Set([...slow.get(), job])]);
      await pause(0);
    }
    return await writer.finish();
  } finally {
    writer.close();
    slow.set(slow.get().filter((other) => other !== job));
    app.stage.redraw(); // labels remember where they were last drawn
  }
}
