/** From shades of grey to live and dead cells. */

/**
 * How much ink each pixel or cell has, from 0 to 1, row by row. What is inverted has as much as its
 * opacity leaves, so a transparent one has none either way.
 * @typedef {{width: number, height: number, ink: Float32Array, opacity: Float32Array}} Shades
 * @typedef {{width: number, height: number, alive: Uint8Array}} Cells
 */

const LEVELS = 100;

/**
 * @param {CanvasRenderingContext2D} context
 * @param {(red: number, green: number, blue: number) => number} inkOf each from 0 to 255
 * @returns {Shades}
 */
export function shadesOf(context, inkOf) {
  const { width, height } = context.canvas;
  const { data } = context.getImageData(0, 0, width, height);
  const [ink, opacity] = [new Float32Array(width * height), new Float32Array(width * height)];
  for (let at = 0; at < ink.length; at++) {
    opacity[at] = data[4 * at + 3] / 255;
    ink[at] = (opacity[at] * inkOf(data[4 * at], data[4 * at + 1], data[4 * at + 2])) / 255;
  }
  return { width, height, ink, opacity };
}

/** For a canvas whose pixels will be read. */
export const FOR_READING = { willReadFrequently: true };

/** @type {(shades: Shades, width: number, height: number) => Shades} each the mean of those it covers */
export function resized(shades, width, height) {
  /** @type {(at: number, scale: number) => [number, number]} */
  const span = (at, scale) => {
    const first = Math.floor(at * scale);
    return [first, Math.max(Math.floor((at + 1) * scale), first + 1)];
  };
  const [ink, opacity] = [shades.ink, shades.opacity].map((values) =>
    Float32Array.from({ length: width * height }, (_, at) => {
      const [left, right] = span(at % width, shades.width / width);
      const [top, bottom] = span(Math.floor(at / width), shades.height / height);
      let sum = 0;
      for (let y = top; y < bottom; y++)
        for (let x = left; x < right; x++) sum += values[y * shades.width + x];
      return sum / ((right - left) * (bottom - top));
    }),
  );
  return { width, height, ink, opacity };
}

/**
 * The threshold that best parts the light from the dark, by Otsu's method. It makes something of a
 * dim photo, which is all darker than the middle grey.
 * @param {Shades} shades
 */
export function bestThreshold({ ink }) {
  const counts = new Array(LEVELS + 1).fill(0);
  for (const value of ink) counts[Math.round(value * LEVELS)]++;
  const total = counts.reduce((sum, count, level) => sum + count * level, 0);
  let [lighter, sum] = [0, 0];
  const merits = counts.map((count, level) => {
    [lighter, sum] = [lighter + count, sum + count * level];
    const darker = ink.length - lighter;
    return lighter * darker * (sum / lighter - (total - sum) / darker) ** 2 || 0;
  });
  const best = Math.max(...merits);
  return (merits.indexOf(best) + merits.lastIndexOf(best) + 1) / 2 / LEVELS;
}

/**
 * Dithering is Floyd and Steinberg's: a cell passes what it could not show to those still to come.
 * @type {(shades: Shades, how: {threshold: number, dither: boolean, invert: boolean}) => Cells}
 */
export function cellsFrom({ width, height, ink, opacity }, { threshold, dither, invert }) {
  // No ink and full ink stay as they are, and the threshold becomes the middle grey.
  const levels = ink.map((own, at) => {
    const value = opacity[at] && own / opacity[at];
    const level = value < threshold ? value / threshold : 1 + (value - threshold) / (1 - threshold);
    return opacity[at] * (invert ? 1 - level / 2 : level / 2);
  });
  const alive = new Uint8Array(levels.length);
  for (let at = 0; at < levels.length; at++) {
    alive[at] = Number(opacity[at] > 0 && levels[at] > 0.5);
    if (!(dither && opacity[at])) continue;
    const [x, share] = [at % width, (levels[at] - alive[at]) / 16];
    if (x > 0) levels[at + width - 1] += 3 * share;
    levels[at + width] += 5 * share;
    if (x === width - 1) continue;
    levels[at + 1] += 7 * share;
    levels[at + width + 1] += share;
  }
  return { width, height, alive };
}

/** @type {(cells: Cells) => string} It names no rule, and so suits any board. */
export function rleOf({ width, height, alive }) {
  const rows = Array.from({ length: height }, (_, y) =>
    alive
      .subarray(y * width, (y + 1) * width)
      .join("")
      .replace(/0+|1+/g, (run) => `${run.length > 1 ? run.length : ""}${"bo"[Number(run[0])]}`),
  );
  return `x = ${width}, y = ${height}\n${rows.join("$\n")}!`;
}
