/** @import {Cell, Rect} from "../core/geometry.js" */
/** @import {App} from "../main.js" */
import { enclosing, rectFrom } from "../core/geometry.js";
import { grouped } from "../core/numbers.js";
import { byId, element, sentence } from "../ui/dom.js";

/**
 * @typedef {object} Identity
 * @property {string} kind
 * @property {number} generation
 * @property {number[] | null} bounds
 * @property {number} [period]
 * @property {string} [speed]
 * @property {string} [apgcode]
 * @property {string} [name]
 * @property {number} [settles_at]
 * @property {number} [unsettled_after]
 * @property {Record<string, number>} [census]
 * @property {Record<string, string>} names
 * @property {Record<string, number[][]>} places
 */

/** @param {Identity} identity */
function verdictOf({ kind, period, speed, settles_at = 0, unsettled_after, bounds }) {
  if (!bounds) return "Nothing is alive here.";
  /** @type {Record<string, string>} */
  const verdicts = {
    "still-life": "A still life: it never changes.",
    oscillator: `An oscillator of period ${period}.`,
    spaceship: `A spaceship of period ${period}, moving at ${speed}.`,
    growing: `It keeps growing${period ? `, with period ${period}` : ""}.`,
    settles: `It settles at generation ${grouped(settles_at)}.`,
    dies: `It dies out at generation ${grouped(settles_at)}.`,
  };
  if (unsettled_after) return `Not settled after ${grouped(unsettled_after)} generations.`;
  return verdicts[kind] ?? "It is too large to work out in the time allowed.";
}

/**
 * For an object with no common name, what its apgcode says about it.
 * @param {string} code
 */
function describe(code) {
  const [, family, number] = /^(xs|xp|xq|ov_p)(\d+)/.exec(code) ?? [];
  if (family === "xs") return `still life of ${number} cells`;
  return `${{ xp: "oscillator", xq: "spaceship" }[family] ?? "large object"} of period ${number}`;
}

/** @param {App} app */
export function setUp({ session, stage, camera, tools, viewport }) {
  /** @type {Rect[]} */
  let marked = [];
  let asking = new AbortController();
  const mark = (/** @type {Rect[]} */ rects) => {
    marked = rects;
    stage.redraw();
  };
  stage.layers.add(() => {
    for (const rect of marked) stage.outline(rect, { margin: 4, wash: 0.15 });
  });
  session.status.onChange(({ playing }) => playing && mark([]));
  byId("identify-panel").addEventListener("close", () => {
    tools.picker = null;
    asking.abort();
    mark([]);
  });
  byId("identify-pick").addEventListener("click", () => {
    say("Tap an object on the board.");
    tools.picker = ask;
  });

  /** @param {string} text */
  function say(text) {
    byId("verdict").textContent = text;
    byId("identity-name").textContent = "What is this?";
    byId("apgcode").textContent = "";
    byId("census").replaceChildren();
    byId("settle").hidden = true;
    mark([]);
  }

  /** @type {(identity: Identity, code: string) => Promise<void>} */
  async function showOnBoard({ places, settles_at, generation }, code) {
    const rects = places[code].map(rectFrom);
    byId("settle").hidden = true;
    if (session.setup.canEdit)
      await session.send({ type: "goto", generation: `${settles_at ?? generation}` });
    viewport.measureControls();
    camera.frame(enclosing(rects), { fill: 0.8, largest: 12, byHand: true });
    mark(rects);
  }

  /** @param {Cell | null} [cell] */
  async function ask(cell) {
    asking.abort();
    asking = new AbortController();
    const { signal } = asking;
    const query = cell ? `?at=${cell.x},${cell.y}` : tools.selection.query();
    say("Running it to find out… Close this to cancel.");
    try {
      const identity = await session.call(`identity${query}`, { signal });
      report(identity, !query);
    } catch (error) {
      if (!signal.aborted) say(sentence(/** @type {Error} */ (error).message));
    }
  }

  /** @type {(identity: Identity, wholeBoard: boolean) => void} */
  function report(identity, wholeBoard) {
    const { name, apgcode = "", census = {}, names, settles_at, generation, bounds } = identity;
    say(verdictOf(identity));
    if (name) byId("identity-name").textContent = name[0].toUpperCase() + name.slice(1);
    byId("apgcode").textContent = apgcode.length < 80 ? apgcode : "";
    if (bounds && !wholeBoard) mark([rectFrom(bounds)]);
    for (const [code, count] of Object.entries(census).sort((a, b) => b[1] - a[1])) {
      const onclick = () => showOnBoard(identity, code);
      const label = [element("b", {}, grouped(count)), ` ${names[code] ?? describe(code)}`];
      byId("census").append(
        element("button", { type: "button", className: "chip", title: code, onclick }, ...label),
      );
    }
    const settle = byId("settle");
    settle.hidden = !(wholeBoard && settles_at && settles_at > generation);
    settle.onclick = () => {
      settle.hidden = true;
      session.send({ type: "play", until: `${settles_at}` });
    };
  }

  return ask;
}
