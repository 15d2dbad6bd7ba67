/** Rules as people type them, far enough to tick one neighbour count without touching the rest. */

/** @typedef {{B: string[], S: string[], rest: string}} Halves each a list such as ["2-a", "3"] */

const HALF = "(?:\\d[-aceijkmnopqrtwyz]*)*";
// As in engine/rules/lifelike.py. After the halves may come a number of states, or marks.
const SPELLINGS = [
  `b(?<B>${HALF})(?:[/_]s?|s|(?=[hv]?(?::|$)))(?<S>${HALF})`,
  `s(?<S>${HALF})(?:[/_]b?|b|(?=[hv]?(?::|$)))(?<B>${HALF})`,
  `(?<B>${HALF})[/_]s(?<S>${HALF})`,
  `(?<S>${HALF})[/_]b?(?<B>${HALF})`,
].map(
  (spelling) => new RegExp(`^${spelling}(?<rest>(?:/[cg]?\\d+)?[hv]?(?:history|super)?(?::.*)?)$`),
);

/** @type {(text: string) => Halves | null} null for a rule that is not written as two halves */
export function halvesOf(text) {
  const plain = text
    .replace(/\s/g, "")
    .toLowerCase()
    .replace(/^life(?=history|super|:|$)/, "b3/s23");
  const groups = SPELLINGS.map((spelling) => spelling.exec(plain)).find(Boolean)?.groups;
  if (!groups) return null;
  const [B, S] = [groups.B, groups.S].map((half) => [...(half.match(/\d\D*/g) ?? [])]);
  return {
    B,
    S,
    rest: groups.rest.toUpperCase().replace("HISTORY", "History").replace("SUPER", "Super"),
  };
}

/** @type {(halves: Halves, half: "B" | "S", count: string, on: boolean) => string} */
export function withCount(halves, half, count, on) {
  const others = halves[half].filter((term) => term[0] !== count);
  const changed = { ...halves };
  changed[half] = (on ? [...others, count] : others).sort();
  return `B${changed.B.join("")}/S${changed.S.join("")}${changed.rest}`;
}
