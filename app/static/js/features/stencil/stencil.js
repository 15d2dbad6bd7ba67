/** Words and pictures, made into a piece to place. Only its cells go to the server. */
/** @import {App} from "../../main.js" */
/** @import {Cells, Shades} from "./shades.js" */

import { derived, effect, Latest, Value } from "../../core/value.js";
import { t, tn } from "../../core/words.js";
import { Refusal } from "../../net/http.js";
import { blankContext, contextOf } from "../../render/canvas.js";
import { bind, bindField, byId, draw } from "../page/dom.js";
import { isOpen } from "../page/panels.js";
import { onPress } from "../page/presses.js";
import { shadesOfPicture } from "./picture.js";
import { bestThreshold, cellsFrom, resized, rleOf } from "./shades.js";
import { shadesOfWords } from "./words.js";

// In cells: the height of a capital letter, and a picture's longer side.
const WORDS = { min: 5, max: 64, usual: 10 };
const PICTURE = { min: 8, max: 512, usual: 96 };
const LARGEST_CELL = 12; // CSS pixels

/** @param {App} app */
export function setUp({ session, stage, transfer }) {
  const text = new Value("");
  const picture = new Value(/** @type {Shades | null} */ (null));
  // As their sliders have them. The threshold's goes from few live cells to many, in hundredths.
  const [size, fullness] = [new Value(`${WORDS.usual}`), new Value("50")];
  const [dither, invert] = [new Value(false), new Value(false)];
  const reading = new Latest();

  /** Words and each picture begin with the settings that suit them. */
  function startFrom(/** @type {Shades | null} */ shades) {
    const { min, max, usual } = shades ? PICTURE : WORDS;
    const { width, height } = session.world;
    const own = shades ? Math.max(shades.width, shades.height) : usual;
    picture.set(shades);
    draw("stencil-size", { min, max });
    size.set(`${Math.max(Math.min(usual, own, Number(width), Number(height)), min)}`);
    fullness.set(
      `${Math.min(Math.max(Math.round(100 - 100 * (shades ? bestThreshold(shades) : 0.5)), 1), 99)}`,
    );
    dither.set(false);
    invert.set(false);
  }

  const read = (/** @type {Blob} */ file) =>
    reading.run(
      () => shadesOfPicture(file),
      (shades) => {
        text.set("");
        startFrom(shades);
      },
    );

  /** Or else what to say. */
  const shades = derived(() => {
    const [whole, words, cells] = [picture.get(), text.get().trim(), Number(size.get())];
    if (whole) return fitted(whole, cells);
    if (!words) return t("You can also drop or paste a picture. It stays on this device.");
    try {
      return shadesOfWords(words, cells, stage.theme.font);
    } catch (error) {
      if (error instanceof Refusal) return error.message;
      throw error;
    }
  });
  const cells = derived(() => {
    const [source, threshold] = [shades.get(), 1 - Number(fullness.get()) / 100];
    const how = { threshold, dither: dither.get(), invert: invert.get() };
    return typeof source === "string" ? null : cellsFrom(source, how);
  });
  const population = derived(() => cells.get()?.alive.reduce((sum, one) => sum + one, 0) ?? 0);

  startFrom(null);
  const fields = { text, size, threshold: fullness, dither, invert };
  for (const [name, value] of Object.entries(fields)) bindField(`stencil-${name}`, value);
  text.onChange((words) => {
    if (words) reading.cancel();
    if (words && picture.get()) startFrom(null);
  });
  bind("stencil-about", () => {
    const { width = 0, height = 0 } = cells.get() ?? {};
    if (!width) return String(shades.get());
    return tn(
      "{width}×{height}, with {count} live cell",
      "{width}×{height}, with {count} live cells",
      population.get(),
      { width, height },
    );
  });
  bind("stencil-add", () => ({ disabled: !population.get() }));
  effect(() => isOpen("stencil") && drawPreview(cells.get(), stage.recoloured.get().ink));

  const picker = byId("stencil-file", HTMLInputElement);
  /** @param {string | null} capture which camera, if one is to take it */
  function pick(capture) {
    if (capture) picker.setAttribute("capture", capture);
    else picker.removeAttribute("capture");
    picker.click();
  }
  picker.addEventListener("change", () => {
    const [file] = picker.files ?? [];
    picker.value = "";
    if (file) read(file);
  });
  draw("stencil-camera", { hidden: !matchMedia("(pointer: coarse)").matches });
  onPress("stencil-choose", () => pick(null));
  onPress("stencil-camera", () => pick("environment"));
  onPress("stencil-add", async () => {
    const piece = cells.get();
    // The front page's pattern is nobody's, and would only get in the way.
    if (!piece || (session.isWelcome && (await session.send({ type: "clear" })).error)) return;
    await transfer.offer({ pattern: rleOf(piece) }, { floats: true });
  });

  /** @param {Blob | "picture"} [wanted] a picture that has been dropped or pasted, or one to choose */
  return (wanted) => {
    if (wanted instanceof Blob) return read(wanted);
    return byId(wanted === "picture" ? "stencil-choose" : "stencil-text").focus();
  };
}

/** @type {(shades: Shades, side: number) => Shades} with its longer side so many cells */
function fitted(shades, side) {
  const scale = side / Math.max(shades.width, shades.height);
  const [width, height] = [shades.width, shades.height].map((one) => Math.round(one * scale) || 1);
  return resized(shades, width, height);
}

/** @type {(cells: Cells | null, colour: string) => void} */
function drawPreview(cells, colour) {
  const canvas = byId("stencil-preview", HTMLCanvasElement);
  const [across, down] = [canvas.clientWidth, canvas.clientHeight].map((n) => n * devicePixelRatio);
  Object.assign(canvas, { width: across, height: down });
  if (!cells) return;
  const { width, height, alive } = cells;
  const dots = blankContext(width, height);
  dots.fillStyle = colour;
  for (const [at, one] of alive.entries())
    if (one) dots.fillRect(at % width, Math.floor(at / width), 1, 1);
  const room = Math.min(across / width, down / height, LARGEST_CELL * devicePixelRatio);
  const scale = room < 2 ? room : Math.floor(room);
  const context = contextOf(canvas);
  context.imageSmoothingEnabled = scale < 2;
  const [left, top] = [across - width * scale, down - height * scale].map((spare) => spare >> 1);
  context.drawImage(dots.canvas, left, top, width * scale, height * scale);
}
