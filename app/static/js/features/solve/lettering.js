/** A word as cells: thin capitals, since few cells have a past that is quick to find. */

import { blankContext } from "../../render/canvas.js";

const [WIDTH, HEIGHT, GAP] = [5, 7, 2];
/** Each is seven rows, and each row is five bits as a digit in base 32. */
const CAPITALS = new Map(
  `Aehhvhhh Buhhuhhu Cehggghe Duhhhhhu Evgguggv Fvgguggg Gehgnhhf Hhhhvhhh Ie44444e J72222ic
   Khikokih Lggggggv Mhrllhhh Nhhpljhh Oehhhhhe Puhhuggg Qehhhlid Ruhhukih Sfgge11u Tv444444
   Uhhhhhhe Vhhhhha4 Whhhllla Xhha4ahh Yhha4444 Zv1248gv 0ehjlphe 14c4444e 2eh1248v 3u11e11u
   426aiv22 5vgu11he 668guhhe 7v124888 8ehhehhe 9ehhf12c -000e000 !4444404 ?eh12404`
    .split(/\s+/)
    .map((entry) => [entry[0], [...entry.slice(1)].map((row) => Number.parseInt(row, 32))]),
);
const DEVICE_FONT = 14; // pixels: the least at which most scripts can be read

/** @type {(word: string) => string} a picture of it, as a pattern file */
export function lettered(word) {
  const letters = [...word.trim().toUpperCase()];
  const isOurs = letters.every((letter) => letter === " " || CAPITALS.has(letter));
  const rows = isOurs ? inCapitals(letters) : inDeviceFont(word.trim());
  return rows.map((row) => row.map((isLive) => (isLive ? "O" : ".")).join("")).join("\n");
}

/** @type {<T>(length: number, entry: (at: number) => T) => T[]} */
const listOf = (length, entry) => Array.from({ length }, (_, at) => entry(at));

/** @type {(letters: string[]) => boolean[][]} */
const inCapitals = (letters) =>
  listOf(HEIGHT, (y) =>
    letters.flatMap((letter) => {
      const row = (CAPITALS.get(letter)?.[y] ?? 0) << GAP;
      return listOf(WIDTH + GAP, (x) => Boolean((row >> (WIDTH + GAP - 1 - x)) & 1));
    }),
  );

/** @type {(word: string) => boolean[][]} for accents, and every other script */
function inDeviceFont(word) {
  const [width, height] = [2 * DEVICE_FONT * (word.length + 1), 2 * DEVICE_FONT];
  const context = blankContext(width, height);
  Object.assign(context, { font: `${DEVICE_FONT}px sans-serif`, textAlign: "left" });
  context.fillText(word, DEVICE_FONT / 2, 1.5 * DEVICE_FONT);
  const { data } = context.getImageData(0, 0, width, height);
  return listOf(height, (y) => listOf(width, (x) => data[4 * (y * width + x) + 3] > 100));
}
