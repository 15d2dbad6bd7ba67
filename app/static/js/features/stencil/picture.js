/** A picture as shades. The browser reads it, upright, and it never leaves the browser. */
/** @import {Shades} from "./shades.js" */

import { t } from "../../core/words.js";
import { Refusal } from "../../net/http.js";
import { blankContext } from "../../render/canvas.js";
import { FOR_READING, shadesOf } from "./shades.js";

const MOST_MEGAPIXELS = 120;
const FINEST = 1024; // pixels a side that are kept

/** @type {(red: number, green: number, blue: number) => number} */
const darkness = (red, green, blue) => 255 - (299 * red + 587 * green + 114 * blue) / 1000;

/** @type {(file: Blob) => Promise<Shades>} */
export async function shadesOfPicture(file) {
  const image = await opened(file);
  if (image.width * image.height > MOST_MEGAPIXELS * 1e6) {
    const most = MOST_MEGAPIXELS;
    throw new Refusal(t("That picture is too large. The limit is {most} megapixels.", { most }));
  }
  // An <img> would show as much of a damaged file as it could. But it alone can draw an SVG.
  const whole = file.type.includes("svg") ? image : await createImageBitmap(file).catch(refuse);
  const scale = Math.min(FINEST / Math.max(whole.width, whole.height), 1);
  const [width, height] = [whole.width, whole.height].map((side) => Math.round(side * scale) || 1);
  const context = blankContext(width, height, FOR_READING);
  context.imageSmoothingQuality = "high";
  context.drawImage(whole, 0, 0, width, height);
  if (whole instanceof ImageBitmap) whole.close();
  return shadesOf(context, darkness);
}

/** @type {(file: Blob) => Promise<HTMLImageElement>} which has a size before it is decoded */
async function opened(file) {
  const [image, src] = [new Image(), URL.createObjectURL(file)];
  await new Promise((onload, onerror) => Object.assign(image, { onload, onerror, src }))
    .catch(refuse)
    .finally(() => URL.revokeObjectURL(src));
  return image;
}

/** @returns {never} */
function refuse() {
  throw new Refusal(
    t("That picture is damaged, too large, or of a kind that this browser cannot read."),
  );
}
