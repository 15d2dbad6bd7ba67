/** Plays, over the board, what putting down the floating piece would lead to. */
/** @import {Rect} from "../core/geometry.js" */
/** @import {App} from "../main.js" */
import { areaOf, around, middleOf, min } from "../core/geometry.js";
import { request } from "../net/http.js";
import { byId, prefersStillness, sentence } from "../ui/dom.js";

const [FRAMES, EVERY] = [80, 2];
const [MARGIN, LARGEST_SIDE] = [48n, 256n];
const TICK = 90;
// The first frames are held for a moment, so that the piece can be seen where it will go.
const HELD_FOR = 4;

/** @param {App} app */
export function previewer({ session, stage, tools }) {
  const [wanted, slider] = [byId("trial", HTMLInputElement), byId("trial-frame", HTMLInputElement)];
  /** @type {{about: string, area: Rect, strip: HTMLCanvasElement} | null} */
  let film = null;
  let [seen, asked, frame, isSteered, timer] = ["", "", 0, false, 0];
  let asking = new AbortController();

  /** It changes whenever the film would. */
  function situation() {
    const [command, now] = [tools.held?.command(), session.frame.get()];
    const time = session.status.get().playing ? "" : now?.generation;
    return command && wanted.checked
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
    const options = { method: "POST", body: JSON.stringify(held.command()) };
    asking.abort();
    [asked, asking] = [about, new AbortController()];
    const { signal } = asking;
    try {
      const url = `${await session.api.address()}/trial.png?area=${areaOf(area)}&frames=${FRAMES}&every=${EVERY}`;
      const image = await createImageBitmap(
        await (await request(url, { ...options, signal })).blob(),
      );
      [film, frame] = [{ about, area, strip: tinted(image, stage.theme.mark) }, -HELD_FOR];
      byId("build-problem").textContent = "";
    } catch (error) {
      if (!signal.aborted)
        byId("build-problem").textContent = sentence(/** @type {Error} */ (error).message);
    }
  }

  function tick() {
    const about = situation();
    if (about && about === seen && about !== asked) fetchFilm(about);
    seen = about;
    if (film?.about !== about) return;
    if (!isSteered) frame = frame < FRAMES - 1 ? frame + 1 : -HELD_FOR;
    if (frame === -HELD_FOR && session.status.get().playing) asked = "";
    if (!isSteered) slider.value = String(frame);
    stage.redraw();
  }

  function startOrStop() {
    clearInterval(timer);
    [film, asked, slider.hidden] = [null, "", !wanted.checked];
    isSteered = prefersStillness();
    if (wanted.checked) timer = setInterval(tick, TICK);
    stage.redraw();
  }

  slider.max = String(FRAMES - 1);
  slider.addEventListener("input", () => {
    isSteered = true;
  });
  wanted.addEventListener("change", startOrStop);
  stage.layers.add(() => {
    if (!film || film.about !== situation() || !tools.held) return;
    const { context, camera, theme } = stage;
    const [width, height] = [Number(film.area.width), Number(film.area.height)];
    const box = camera.boxOf(film.area);
    context.fillStyle = `${theme.board}d8`;
    context.fillRect(...box);
    context.drawImage(film.strip, 0, slider.valueAsNumber * height, width, height, ...box);
    const [x, y] = stage.boxOf(tools.held.extent, 3 * camera.ratio);
    stage.outline(tools.held.extent, { dashed: true, margin: 3 });
    stage.label(`Preview +${slider.valueAsNumber * EVERY}`, x, y - 24 * camera.ratio, "#ffe7a3");
  });

  /** @param {boolean} on */
  return (on) => {
    wanted.checked = on;
    startOrStop();
  };
}

/** @type {(image: ImageBitmap, colour: string) => HTMLCanvasElement} */
function tinted(image, colour) {
  const canvas = Object.assign(document.createElement("canvas"), {
    width: image.width,
    height: image.height,
  });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.drawImage(image, 0, 0);
  context.globalCompositeOperation = "source-in";
  context.fillStyle = colour;
  context.fillRect(0, 0, canvas.width, canvas.height);
  return canvas;
}
