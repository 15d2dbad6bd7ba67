import { OLDEST, SHADES } from "../core/board.js";

/** @typedef {ReturnType<typeof readTheme>} Theme */

/** @type {(hex: string) => number[]} */
const channels = (hex) => [1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16));

/**
 * The canvas's colours, taken from the style sheet.
 * @param {string} colouring "age", "plain" or "trails"
 */
export function readTheme(colouring) {
  const style = getComputedStyle(document.documentElement);
  const colour = (/** @type {string} */ name) => style.getPropertyValue(`--${name}`).trim();
  const [young, grown, old, trail] = ["young", "grown", "old", "trail"].map((name) =>
    channels(colour(name)),
  );
  const rgba = new Uint8ClampedArray(4 * SHADES);
  for (let shade = 1; shade < SHADES; shade++) {
    const warmth = (shade - 2) / (OLDEST - 2);
    const tinted = grown.map((value, index) => value + warmth * (old[index] - value));
    const alive = colouring === "age" && shade > 1 ? tinted : young;
    const fading = (130 * (SHADES - shade)) / (SHADES - OLDEST - 1);
    const trailing = colouring === "trails" ? fading : 0;
    rgba.set(shade <= OLDEST ? [...alive, 255] : [...trail, trailing], 4 * shade);
  }
  return {
    shades: new Uint32Array(rgba.buffer),
    board: colour("board"),
    beyond: colour("beyond"),
    grid: colour("grid"),
    ink: colour("young"),
    mark: colour("mark"),
    text: colour("text"),
    born: colour("born"),
    dying: colour("dying"),
    font: style.fontFamily,
  };
}
