/** @import {Cell, Rect} from "../core/geometry.js" */
/** @import {App} from "../main.js" */
/** @import {Rotor} from "./rotor.js" */
import { enclosing, rectFrom } from "../core/geometry.js";
import { grouped } from "../core/numbers.js";
import { batched, byId, element, sentence } from "../ui/dom.js";
import { toast } from "../ui/toast.js";
import { describe } from "./apgcodes.js";
import { rotorView } from "./rotor.js";

/** @typedef {{apgcode: string, direction: string | null, count: number, name?: string}} Emission */

/**
 * @typedef {object} Identity
 * @property {string} kind
 * @property {number} generation
 * @property {number} lineage
 * @property {number[] | null} bounds
 * @property {number} [period]
 * @property {string} [speed]
 * @property {string} [apgcode]
 * @property {string} [name]
 * @property {number} [settles_at]
 * @property {number} [unsettled_after]
 * @property {number} [final_population]
 * @property {Record<string, number>} [census]
 * @property {Emission[]} [emits]
 * @property {Record<string, string>} [links]
 * @property {Record<string, string>} names
 * @property {Record<string, number[][]>} places
 */

const STALE_AFTER = 150;
/** @type {Record<string, string>} */
const WINDS = { N: "north", E: "east", S: "south", W: "west" };
/** @type {Record<string, string>} */
const SITES = { lifewiki: "LifeWiki", catagolue: "Catagolue" };

/** @param {Identity} identity */
function verdictOf(identity) {
  const {
    kind,
    period,
    speed,
    settles_at = 0,
    unsettled_after,
    final_population = 0,
    bounds,
  } = identity;
  if (!bounds) return "Nothing is alive here.";
  const settling =
    settles_at > identity.generation
      ? `settles at generation ${grouped(settles_at)}`
      : "has settled";
  /** @type {Record<string, string>} */
  const verdicts = {
    "still-life": "A still life: it never changes.",
    oscillator: `An oscillator of period ${period}.`,
    spaceship: `A spaceship of period ${period}, moving at ${speed}.`,
    growing: `It keeps growing${period ? `, with period ${period}` : ""}.`,
    settles: `It ${settling}, with ${grouped(final_population)} cells.`,
    dies: `It dies out at generation ${grouped(settles_at)}.`,
  };
  if (identity.emits) return engineVerdict(identity.emits, identity);
  if (unsettled_after) return `Not settled after ${grouped(unsettled_after)} generations.`;
  return verdicts[kind] ?? "It is too large to work out in the time allowed.";
}

/** @type {(emits: Emission[], identity: Identity) => string} */
function engineVerdict(emits, { period = 0, speed }) {
  const allFly = emits.every(({ direction }) => direction);
  const kind = speed ? (allFly ? "rake" : "puffer") : "gun";
  const moving = speed ? `, moving at ${speed}` : "";
  return `A ${kind} of period ${grouped(period)}${moving}. Each period it makes:`;
}

/** @param {Emission} emission */
function emissionRow({ apgcode, direction, count, name }) {
  const flying = direction ? `, flying ${[...direction].map((wind) => WINDS[wind]).join("-")}` : "";
  const label = [element("b", {}, grouped(count)), ` ${name ?? describe(apgcode)}${flying}`];
  return element("li", { title: apgcode }, ...label);
}

/** @param {[string, string]} link */
function anchor([site, href]) {
  return element("a", { href, target: "_blank", rel: "noopener noreferrer" }, SITES[site]);
}

/** @param {App} app */
export function setUp({ session, stage, camera, tools, viewport }) {
  const panel = byId("identify-panel");
  /** @type {{rects: Rect[], generation: bigint} | null} true only of that generation */
  let marks = null;
  /** @type {number | null} of the board that the card is about */
  let lineage = null;
  let asking = new AbortController();

  stage.layers.add(() => {
    if (!marks || marks.generation !== session.frame.get()?.generation) return;
    for (const rect of marks.rects) stage.outline(rect, { margin: 4, wash: 0.15 });
  });
  // A frame from just before the question may still be on its way when the answer comes.
  const checkSoon = batched(STALE_AFTER, () => {
    if (lineage === null || session.frame.get()?.lineage === lineage) return;
    say("The board has changed since you asked.");
    byId("identify-again").hidden = false;
  });
  session.frame.onChange(() => lineage !== null && checkSoon());
  panel.addEventListener("close", () => {
    say("");
    tools.picker.set(null);
  });
  byId("identify-pick").addEventListener("click", () => {
    say("Tap an object on the board.");
    tools.picker.set(ask);
  });

  /** Replaces all that the card says, and gives up any question that is under way. */
  function say(/** @type {string} */ text) {
    asking.abort();
    [marks, lineage] = [null, null];
    byId("verdict").textContent = text;
    byId("identity-name").textContent = "What is this?";
    byId("apgcode").textContent = "";
    for (const id of ["emits", "rotor", "census", "identity-links"]) byId(id).replaceChildren();
    byId("settle").hidden = true;
    byId("identify-again").hidden = true;
    stage.redraw();
  }

  /** @type {(rects: Rect[], generation: number) => Promise<unknown>} */
  async function showOnBoard(rects, generation) {
    if (BigInt(generation) !== session.frame.get()?.generation || session.expected.playing) {
      if (!session.setup.canEdit)
        return toast(`They are there at generation ${grouped(generation)}.`);
      const { error } = await session.send({ type: "goto", generation: `${generation}` });
      if (error || lineage === null) return;
    }
    byId("settle").hidden = true;
    marks = { rects, generation: BigInt(generation) };
    viewport.measureControls();
    camera.frame(enclosing(rects), { fill: 0.8, largest: 12, byHand: true });
  }

  /** @param {Cell | null} [cell] */
  async function ask(cell) {
    const query = cell ? `?at=${cell.x},${cell.y}` : tools.selection.query();
    say("Running it to find out… Close this to cancel.");
    asking = new AbortController();
    const { signal } = asking;
    try {
      report(await session.api.call(`identity${query}`, { signal }), !query);
    } catch (error) {
      if (signal.aborted) return;
      say(sentence(/** @type {Error} */ (error).message));
      byId("identify-again").hidden = false;
    }
  }

  /** @type {(identity: Identity & Partial<Rotor>, wholeBoard: boolean) => void} */
  function report(identity, wholeBoard) {
    const { name, apgcode = "", census = {}, names, places, generation, bounds } = identity;
    const settledAt = identity.settles_at ?? generation;
    say(verdictOf(identity));
    lineage = identity.lineage;
    checkSoon();
    if (name) byId("identity-name").textContent = name[0].toUpperCase() + name.slice(1);
    byId("apgcode").textContent = apgcode.length < 80 ? apgcode : "";
    byId("emits").append(...(identity.emits ?? []).map(emissionRow));
    if (identity.heat) byId("rotor").append(...rotorView(/** @type {Rotor} */ (identity)));
    byId("identity-links").append(...Object.entries(identity.links ?? {}).map(anchor));
    if (bounds && !wholeBoard)
      marks = { rects: [rectFrom(bounds)], generation: BigInt(generation) };
    // What a part of the board would become by itself is not what it becomes there.
    const disabled = !wholeBoard && settledAt > generation;
    for (const [code, count] of Object.entries(census).sort((a, b) => b[1] - a[1])) {
      const onclick = () => showOnBoard(places[code].map(rectFrom), settledAt);
      const label = [element("b", {}, grouped(count)), ` ${names[code] ?? describe(code)}`];
      const row = { type: "button", className: "chip", title: code, onclick, disabled };
      byId("census").append(element("button", row, ...label));
    }
    const settle = byId("settle");
    settle.hidden = !(wholeBoard && settledAt > generation);
    settle.onclick = () => {
      settle.hidden = true;
      session.send({ type: "play", until: `${settledAt}` });
    };
  }

  return ask;
}
