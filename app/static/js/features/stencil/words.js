/** Words as shades, in whichever of its fonts the browser finds for their script. */
/** @import {Shades} from "./shades.js" */

import { directionOf, t } from "../../core/words.js";
import { Refusal } from "../../net/http.js";
import { blankContext } from "../../render/canvas.js";
import { FOR_READING, resized, shadesOf } from "./shades.js";

const FINE = 4; // pixels to a cell
const [LONGEST, MOST_CELLS] = [2000, 250_000];
const [MARGIN, BETWEEN_LINES] = [1, 3]; // cells

const cellsFor = (/** @type {number} */ pixels) => Math.ceil(pixels / FINE - 0.25);

/** @type {(text: string, size: number, family: string) => Shades} with capitals `size` cells high */
export function shadesOfWords(text, size, family) {
  const context = blankContext(1, 1, FOR_READING);
  context.font = `700 100px ${family}`;
  const capital = context.measureText("H").actualBoundingBoxAscent / 100;
  const style = { font: `700 ${(size * FINE) / capital}px ${family}`, letterSpacing: `${FINE}px` };
  Object.assign(context, style, { textAlign: "left" });
  const lines = text.split("\n").map((line) => {
    const direction = directionOf(line);
    context.direction = direction;
    const box = context.measureText(line);
    const [above, below] = [box.actualBoundingBoxAscent, box.actualBoundingBoxDescent].map(
      cellsFor,
    );
    const left = box.actualBoundingBoxLeft;
    return {
      line,
      direction,
      left,
      across: cellsFor(left + box.actualBoundingBoxRight),
      above,
      below,
    };
  });
  const width = lines.reduce((most, { across }) => Math.max(most, across), 0) + 2 * MARGIN;
  const height = lines.reduce(
    (sum, { above, below }) => sum + above + below + BETWEEN_LINES,
    2 * MARGIN - BETWEEN_LINES,
  );
  if (Math.max(width, height) > LONGEST || width * height > MOST_CELLS)
    throw new Refusal(t("That is too much for one piece. Use fewer words, or a smaller size."));

  // White on black, so that an emoji's colours are alive and its dark lines are not.
  Object.assign(context.canvas, { width: width * FINE, height: height * FINE });
  context.fillRect(0, 0, width * FINE, height * FINE);
  Object.assign(context, style, { textAlign: "left", fillStyle: "#fff" });
  let top = MARGIN;
  for (const { line, direction, left, across, above, below } of lines) {
    context.direction = direction;
    context.fillText(line, ((width - across) >> 1) * FINE + left, (top + above) * FINE);
    top += above + below + BETWEEN_LINES;
  }
  return resized(shadesOf(context, Math.max), width, height);
}
