/** Plays, over the board, what putting down the floating piece would lead to. */
/** @import {Rect} from "../../core/geometry.js" */
/** @import {App} from "../../main.js" */

import { areaOf, around, middleOf, min, overlap } from "../../core/geometry.js";
import { Latest, Value } from "../../core/value.js";
import { sentence, tc } from "../../core/words.js";
import { posting, request } from "../../net/http.js";
import { blankContext } from "../../render/canvas.js";
import { bind, bindField, byId, prefersStillness } from "../page/dom.js";
import { sentenceFor } from "./verdict.js";

const [FRAMES, EVERY] = [80, 2];
const [MARGIN, LARGEST_SIDE] = [48n, 256n];
const TICK = 90;
// The first frames are held for a moment, so that the piece can be seen where it will go.
const HELD_FOR = 4;

/** @type {(app: App, wanted: Value<boolean>, problem: Value<string>) => void} */
export function previewWhile({ session, stage, tools }, wanted, problem) {
  const slider = byId("trial-frame", HTMLInputElement);
  /** @type {{about: string, area: Rect, strip: HTMLCanvasElement} | null} */
  let film = null;
  let [seen, asked, frame, isSteered, timer] = ["", "", 0, false, 0];
  const [asking, judging, verdict] = [new Latest(), new Latest(), new Value("")];

  /** It changes whenever the film would. */
  function situation() {
    const [command, now] = [tools.held?.command(), session.frame.get()];
    const time = session.status.get().playing ? "" : now?.generation;
    return command && wanted.get()
      ? `${JSON.stringify({ ...command, pattern: String(command.pattern).length })} ${now?.lineage} ${time}`
      : "";
  }

  /** @param {string} about */
  async function fetchFilm(about) {
    const { held } = tools;
    if (!held) return;
    const { extent } = held;
    const sides = [extent.width, extent.height].map((side) =>
      min(side + 2n * MARGIN, LARGEST_SIDE),
    );
    const area = around(middleOf(extent), sides[0], sides[1]);
    const options = posting(held.command());
    asked = about;
    /** @param {AbortSignal} signal */
    async function ask(signal) {
      const url = `${await session.api.address()}/trial.png?area=${areaOf(area)}&frames=${FRAMES}&every=${EVERY}`;
      return createImageBitmap(await (await request(url, { ...options, signal })).blob());
    }
    await asking
      .run(ask, (image) => {
        fetchVerdict(about, options);
        film = { about, area, strip: tinted(image, stage.theme.mark) };
        if (!isSteered) frame = -HELD_FOR;
        problem.set("");
      })
      .catch(({ message }) => problem.set(sentence(message)));
  }

  /** @type {(about: string, options: RequestInit) => Promise<void>} */
  const fetchVerdict = (about, options) =>
    judging
      .run(
        (signal) => session.api.call("verdict", { ...options, signal }),
        (answer) => about === situation() && verdict.set(sentenceFor(answer)),
      )
      .catch(({ message }) => problem.set(sentence(message)));

  function tick() {
    const about = situation();
    if (about !== seen) {
      asked = "";
      verdict.set("");
    }
    if (about && about === seen && about !== asked) fetchFilm(about);
    seen = about;
    if (film?.about !== about) return;
    if (!isSteered) frame = frame < FRAMES - 1 ? frame + 1 : -HELD_FOR;
    if (frame === -HELD_FOR && session.status.get().playing) asked = "";
    slider.value = String(frame);
    stage.redraw();
  }

  function startOrStop() {
    clearInterval(timer);
    [film, asked, slider.hidden] = [null, "", !wanted.get()];
    isSteered = prefersStillness();
    verdict.set("");
    if (wanted.get()) timer = setInterval(tick, TICK);
    stage.redraw();
  }

  slider.max = String(FRAMES - 1);
  slider.addEventListener("input", () => {
    [isSteered, frame] = [true, slider.valueAsNumber];
  });
  bindField("trial", wanted);
  bind("trial-verdict", () => verdict.get());
  wanted.onChange(startOrStop);
  stage.layers.add(() => {
    if (!film || film.about !== situation() || !tools.held) return;
    const { camera, theme } = stage;
    const [width, height] = [Number(film.area.width), Number(film.area.height)];
    const moment = Math.max(frame, 0);
    const { strip } = film;
    stage.fill(film.area, `${theme.board}d8`);
    camera.lattice.project(stage, film.area, (context) =>
      context.drawImage(strip, 0, moment * height, width, height, 0, 0, width, height),
    );
    const lined = stage.gridWidth() && overlap(film.area, session.world);
    if (lined) camera.lattice.drawGrid(stage, lined, theme.grid, stage.gridWidth());
    const [x, y] = stage.boxOf(tools.held.extent, 3 * camera.ratio);
    stage.outline(tools.held.extent, { dashed: true, margin: 3 });
    stage.label(
      tc("so many generations on", "Preview +{generations}", { generations: moment * EVERY }),
      x,
      y - 24 * camera.ratio,
      "#ffe7a3",
    );
  });
}

/** @type {(image: ImageBitmap, colour: string) => HTMLCanvasElement} */
function tinted(image, colour) {
  const context = blankContext(image.width, image.height);
  context.drawImage(image, 0, 0);
  context.globalCompositeOperation = "source-in";
  context.fillStyle = colour;
  context.fillRect(0, 0, image.width, image.height);
  return context.canvas;
}
