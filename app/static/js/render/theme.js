import { OLDEST, SHADES } from "../core/board.js";

/** @typedef {[name: string, dark: string, light: string]} Swatch */
/** @typedef {ReturnType<typeof readTheme>} Theme */
/** @typedef {{palette: string, colouring: string, counts: boolean}} Look */
/** @typedef {{look: Look, colours: Record<"dark" | "light", Record<string, string>>}} Styled */

export const DARK = matchMedia("(prefers-color-scheme: dark)");

/** @type {(hex: string) => number[]} */
const channels = (hex) => [1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16));

/** @type {(from: number[], to: number[], part: number) => number[]} */
const mix = (from, to, part) => from.map((value, index) => value + part * (to[index] - value));

/**
 * The canvas's colours. Until the server has named the palette's, they are the style sheet's.
 * @param {Partial<Styled>} styled
 * @param {{palette?: Swatch[] | null, has_file?: boolean}} rule its `palette`, if it has many states
 */
export function readTheme({ look, colours }, { palette, has_file }) {
  const style = getComputedStyle(document.documentElement);
  const given = colours?.[DARK.matches ? "dark" : "light"];
  const colouring = look?.colouring;
  const colour = (/** @type {string} */ name) =>
    given?.[name] ?? style.getPropertyValue(`--${name}`).trim();
  const first = given && colouring !== "age" ? "plain" : "young";
  const [board, young, grown, old, trail] = ["board", first, "grown", "old", "trail"].map((name) =>
    channels(colour(name)),
  );
  const rgba = new Uint8ClampedArray(4 * SHADES);
  for (let shade = 0; shade < SHADES; shade++) {
    const tinted = mix(grown, old, (shade - 2) / (OLDEST - 2));
    const alive = colouring === "age" && shade > 1 ? tinted : young;
    const fading = mix(board, trail, (SHADES - shade) / (SHADES - OLDEST - 1) / 2);
    const dead = colouring === "trails" && shade ? fading : board;
    rgba.set([...(shade && shade <= OLDEST ? alive : dead), 255], 4 * shade);
  }
  const isDark = board[1] < young[1];
  const states = (palette ?? []).map(([, dark, light], state) =>
    state ? (isDark ? dark : light) : colour("board"),
  );
  const byState = Uint8ClampedArray.from(states.flatMap((hex) => [...channels(hex), 255]));
  /** @type {GlobalCompositeOperation} Draws a picture's cells, but not its background. */
  const cellsOnly = isDark ? "lighten" : "darken";
  return {
    /** Pixels, for each state if there are many, or else for each shade. */
    shades: new Uint32Array((palette ? byState : rgba).buffer),
    /** A rule file's state 1 is no more alive than the others, so zoomed out they are all alike. */
    fromAfar: new Uint32Array((palette && !has_file ? byState : rgba).buffer),
    hasTrails: colouring === "trails",
    states,
    cellsOnly,
    board: colour("board"),
    beyond: colour("beyond"),
    grid: colour("grid"),
    ink: colour(first),
    mark: colour("mark"),
    text: colour("text"),
    born: colour("born"),
    dying: colour("dying"),
    font: style.fontFamily,
  };
}
