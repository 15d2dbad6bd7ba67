/** The wall itself: a tile for each pupil, with a live miniature of their board. */
/** @import {TaughtClass, Miniature, Outline, Pupil} from "./class.js" */
/** @import {Projector} from "./projector.js" */

import { effect, Value } from "../../core/value.js";
import { dotted, numbered, t, tc, tn } from "../../core/words.js";
import { bindHandouts, openNumbers, resultOf } from "../classroom/work.js";
import { all, bind, bindList, byId, draw, saying } from "../page/dom.js";
import { onEveryPress, onPress } from "../page/presses.js";
import { toast } from "../page/toast.js";
import { WHEREVER } from "./class.js";
import { paint } from "./miniature.js";

const MOST_PROJECTED = 9;
// In CSS pixels: a tile's least and greatest width, the height of its words, and the gap.
const [NARROWEST, WIDEST, WORDS, GAP] = [116, 300, 44, 8];
const PRESENCE = {
  here: tc("a pupil's presence", "Here"),
  idle: tc("a pupil's presence", "Idle"),
  away: tc("a pupil's presence", "Away"),
};
/** @type {Record<string, (count: number) => string>} */
const TALLIES = {
  here: (count) => tn("{count} here", "{count} here", count),
  // Translators: pupils.
  idle: (count) => tn("{count} idle", "{count} idle", count),
  // Translators: pupils.
  away: (count) => tn("{count} away", "{count} away", count),
};

/** As large as lets the whole class be seen without scrolling, if that can be done at all. */
function fitTiles() {
  const list = byId("pupils");
  const { top, width } = list.getBoundingClientRect();
  const widthIn = (/** @type {number} */ columns) => (width + GAP) / columns - GAP;
  const heightIn = (/** @type {number} */ columns) =>
    Math.ceil(list.childElementCount / columns) * (0.75 * widthIn(columns) + WORDS + GAP);
  let columns = Math.max(Math.ceil(width / WIDEST), 1);
  while (heightIn(columns) > innerHeight - top - scrollY && widthIn(columns + 1) >= NARROWEST)
    columns++;
  draw(list, { style: { "--columns": columns } });
}

/** @type {(taught: TaughtClass, projector: Projector) => void} */
export function showTiles(taught, projector) {
  const pupils = () => taught.outline.get().pupils;
  const miniatureOf = (/** @type {Pupil} */ pupil) =>
    taught.miniatures.get().get(taught.workOf(pupil)?.watch_id ?? "");
  const ticked = new Value(/** @type {number[]} */ ([]));
  const chosen = () =>
    pupils()
      .filter((pupil) => taught.workOf(pupil) && ticked.get().includes(pupil.number))
      .map(({ number }) => number);

  /** @param {number} number */
  function toggle(number) {
    const others = chosen().filter((other) => other !== number);
    const isFull = others.length >= MOST_PROJECTED;
    if (isFull)
      toast(
        tn(
          "The projector shows up to {count} board at once.",
          "The projector shows up to {count} boards at once.",
          MOST_PROJECTED,
        ),
      );
    ticked.set(isFull || chosen().includes(number) ? others : [...others, number]);
  }

  /** @param {Pupil} pupil */
  function tile(pupil) {
    const [{ number, presence }, work, name] = [pupil, taught.workOf(pupil), taught.nameOf(pupil)];
    const cells = work
      ? taught.answerOf(work) || describeCells(miniatureOf(pupil))
      : tc("a pupil's work on a step", "not opened");
    // Whoever is here is helped where they are, whichever handout the wall shows.
    const onclick = () => projector.help(number, pupil.at_handout ?? work?.handout ?? pupil.place);
    return {
      "&": { "data-presence": presence },
      button: { id: `pupil-${number}`, onclick },
      strong: name,
      ".result": resultOf(work),
      small: dotted(describePresence(pupil, taught.viewed.get()), cells),
      input: {
        ariaLabel: t("Choose {name} for the projector", { name }),
        disabled: !work,
        checked: ticked.get().includes(number) && Boolean(work),
        onchange: () => toggle(number),
      },
    };
  }

  taught.outline.onChange((_, before) => keepFocus(before.pupils, taught));
  bindList("pupils", () => pupils().map((pupil) => [pupil.number, tile(pupil)]));
  paintMiniatures(() => pupils().map(miniatureOf));
  bind("nobody", () => ({ hidden: pupils().length > 0 }));
  bind("tally", () => tallyOf(taught));
  bind("project", () => {
    const count = chosen().length;
    // Translators: pupils' boards.
    const words = tn("Show {count} on the projector", "Show {count} on the projector", count);
    return saying(count > 0 && words);
  });
  bindHandouts(
    "viewed",
    () => viewsOf(taught.outline.get()),
    () => taught.viewed.get(),
    (handout) => taught.viewed.set(handout),
  );
  onPress("project", () => {
    // This button is about to go, so the focus needs somewhere else to come back to.
    byId(`pupil-${chosen()[0]}`).focus();
    projector.show(chosen());
    ticked.set([]);
  });

  for (const value of [taught.outline, taught.viewed, taught.layout]) value.onChange(fitTiles);
  addEventListener("resize", fitTiles);
  onEveryPress("resize", fitTiles);
}

/** @type {(pupil: Pupil, viewed: number) => string} */
function describePresence({ presence, at_handout, place }, viewed) {
  if (viewed !== WHEREVER && (at_handout ?? viewed) === viewed) return PRESENCE[presence];
  return tc("{handout} is a handout's number", "{presence}, on {handout}", {
    presence: PRESENCE[presence],
    handout: place,
  });
}

/** @type {(outline: Outline) => [number, string][]} */
function viewsOf({ handouts, pace }) {
  /** @type {[number, string][]} */
  const views = handouts.map(({ title, withdrawn }, at) => [
    at + 1,
    numbered(at + 1, withdrawn ? t("{title} (withdrawn)", { title }) : title),
  ]);
  return pace === "pupil" ? [[WHEREVER, t("Where each pupil is")], ...views] : views;
}

/** @param {Miniature | undefined} miniature */
const describeCells = (miniature) =>
  miniature ? tn("{count} cell", "{count} cells", BigInt(miniature.population)) : "…";

/** @param {TaughtClass} taught */
function tallyOf(taught) {
  const { pupils, handouts, pace } = taught.outline.get();
  const parts = Object.entries(TALLIES).flatMap(([presence, words]) => {
    const count = pupils.filter((pupil) => pupil.presence === presence).length;
    return count || presence === "here" ? words(count) : [];
  });
  const solved = pupils.filter((pupil) => taught.workOf(pupil)?.solved).length;
  if (taught.handout?.task)
    parts.push(t("{solved} of {total} solved", { solved, total: pupils.length }));
  const handout = openNumbers(handouts).at(-1) ?? 0;
  if (pace === "teacher" && taught.viewed.get() !== handout)
    parts.push(tc("{handout} is a handout's number", "the class is on {handout}", { handout }));
  return parts.join(" · ");
}

/** @param {() => (Miniature | undefined)[]} miniatures one for each tile */
function paintMiniatures(miniatures) {
  const readInk = () => getComputedStyle(document.body).getPropertyValue("--young");
  const ink = new Value(readInk());
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => ink.set(readInk()));
  /** @type {WeakMap<HTMLElement, [Miniature | undefined, string]>} */
  const painted = new WeakMap();
  effect(() => {
    const canvases = /** @type {HTMLCanvasElement[]} */ (all("#pupils canvas"));
    for (const [at, miniature] of miniatures().entries()) {
      const [last, lastInk] = painted.get(canvases[at]) ?? [];
      if (last !== miniature || lastInk !== ink.get()) paint(canvases[at], miniature, ink.get());
      painted.set(canvases[at], [miniature, ink.get()]);
    }
  });
}

/** @type {(before: Pupil[], taught: TaughtClass) => void} A tile that goes hands on the focus. */
function keepFocus(before, taught) {
  const at = before.findIndex(({ number }) => byId(`pupil-${number}`).closest("li:focus-within"));
  if (at < 0 || taught.pupil(before[at].number)) return;
  const nearest = [...before.slice(at), ...before.slice(0, at).reverse()];
  const heir = nearest.find(({ number }) => taught.pupil(number));
  byId(heir ? `pupil-${heir.number}` : "open-mine").focus();
}
