/** @import {Cell, Rect} from "../../core/geometry.js" */
/** @import {App} from "../../main.js" */
/** @import {Measures} from "./measures.js" */
/** @import {Output} from "./verdict.js" */

import { describe } from "../../core/apgcodes.js";
import { covers, enclosing, rectFrom } from "../../core/geometry.js";
import { grouped } from "../../core/numbers.js";
import { batched } from "../../core/timing.js";
import { effect, Latest, Value } from "../../core/value.js";
import { capitalised, sentence, t, tc } from "../../core/words.js";
import { bind, byId, draw, element, fromTemplate, phrase } from "../page/dom.js";
import { onClose } from "../page/panels.js";
import { onPress } from "../page/presses.js";
import { toast } from "../page/toast.js";
import { setUpAppearance } from "./appearance.js";
import { finerPoints, measuresView } from "./measures.js";
import { outputRow, verdictOf } from "./verdict.js";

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
 * @property {string} [library]
 * @property {number} [settles_at]
 * @property {number} [unsettled_after]
 * @property {number} [final_population]
 * @property {Record<string, number>} [census]
 * @property {Output[]} [emits]
 * @property {string[]} [parts]
 * @property {string} [role]
 * @property {Output} [input]
 * @property {Output[]} [outputs]
 * @property {Record<string, string>} [links]
 * @property {Record<string, string>} names
 * @property {Record<string, number[][]>} places
 */

const STALE_AFTER = 150;
/** @type {Record<string, string>} */
const SITES = {
  library: tc("link to a pattern's page in the atlas", "Its page"),
  lifewiki: "LifeWiki",
  catagolue: "Catagolue",
};

/** @param {[string, string]} link a key of `SITES`, and an address */
function anchor([site, href]) {
  return element("a", { href, target: "_blank", rel: "noopener noreferrer" }, SITES[site]);
}

/** Whether anything new may yet appear. */
function hasFuture(/** @type {Identity} */ { kind, generation, settles_at = generation }) {
  return settles_at > generation || kind === "growing" || kind === "unknown";
}

/**
 * What the card says: only words, or an identity as well.
 * @typedef {{words: string, mayAskAgain?: boolean, identity?: Identity & Measures,
 *   isOfWholeBoard?: boolean}} Answer
 */

/** @param {App} app */
export function setUp({ session, stage, camera, tools, viewport }) {
  const answer = new Value(/** @type {Answer} */ ({ words: "" }));
  /** They are true only of that generation. */
  const marks = new Value(/** @type {{rects: Rect[], generation: bigint} | null} */ (null));
  /** Whether the person has already had the board go to where it settles. */
  const hasRun = new Value(false);
  const asking = new Latest();
  const identity = () => answer.get().identity;
  const forgetAppearance = setUpAppearance(session, identity, showOnBoard);

  /** Replaces all that the card says, and gives up any question that is under way. */
  function say(/** @type {Answer} */ latest) {
    asking.cancel();
    forgetAppearance();
    marks.set(null);
    hasRun.set(false);
    answer.set(latest);
  }

  /** @param {Cell | null} [cell] */
  async function ask(cell) {
    const query = cell ? `?at=${cell.x},${cell.y}` : tools.selection.query();
    const [view, moves] = [camera.clear(), camera.moved.get()];
    say({ words: t("Running it to find out… Close this to cancel.") });
    await asking
      .run(
        (signal) => session.api.call(`identity${query}`, { signal }),
        (found) => {
          report(found, !query);
          // The card has grown, and may have come over what it tells of.
          const subject = found.bounds && rectFrom(found.bounds);
          if (subject && covers(view, subject) && camera.moved.get() === moves)
            viewport.keepInView(subject);
        },
      )
      .catch(({ message }) => say({ words: sentence(message), mayAskAgain: true }));
  }

  /** @type {(identity: Identity, isOfWholeBoard: boolean) => void} */
  function report(identity, isOfWholeBoard) {
    const { bounds, generation } = identity;
    say({ words: verdictOf(identity), identity, isOfWholeBoard });
    if (bounds && !isOfWholeBoard)
      marks.set({ rects: [rectFrom(bounds)], generation: BigInt(generation) });
    checkSoon();
  }

  // A frame from just before the question may still be on its way when the answer comes.
  const checkSoon = batched(STALE_AFTER, () => {
    if (identity() && identity()?.lineage !== session.frame.get()?.lineage)
      say({ words: t("The board has changed since you asked."), mayAskAgain: true });
  });

  /** @type {(rects: Rect[], generation: number) => Promise<unknown>} */
  async function showOnBoard(rects, generation) {
    if (BigInt(generation) !== session.frame.get()?.generation || session.expected.playing) {
      if (!session.can("edit"))
        return toast(t("They are there at generation {generation}.", { generation }));
      const { error } = await session.send({ type: "goto", generation: `${generation}` });
      if (error || !identity()) return;
    }
    hasRun.set(true);
    marks.set({ rects, generation: BigInt(generation) });
    viewport.lookAt(enclosing(rects), { fill: 0.8, largest: 12 });
  }

  /** @param {Identity} identity */
  function censusOf({ census = {}, names, places, generation, settles_at = generation }) {
    // What a part of the board would become by itself is not what it becomes there.
    const disabled = !answer.get().isOfWholeBoard && settles_at > generation;
    const commonestFirst = Object.entries(census).sort((a, b) => b[1] - a[1]);
    return commonestFirst.map(([code, number]) => {
      const onclick = () => showOnBoard(places[code].map(rectFrom), settles_at);
      const [count, name] = [element("b", {}, grouped(number)), names[code] ?? describe(code)];
      const chip = { type: "button", className: "chip", title: code, onclick, disabled };
      const button = element(
        "button",
        chip,
        ...phrase(tc("the name is never plural, so × may go between", "{count} {name}"), {
          count,
          name,
        }),
      );
      const href = `${session.setup.root}patterns/${encodeURIComponent(name)}`;
      const link = { "&": { href, "aria-label": t("About {name}", { name }) } };
      return names[code] ? element("div", {}, button, fromTemplate("census-link", link)) : button;
    });
  }

  effect(() => {
    const { words, mayAskAgain, identity, isOfWholeBoard } = answer.get();
    const { name, library, apgcode = "", role, emits, outputs, links = {} } = identity ?? {};
    const points = identity ? finerPoints(identity) : [];
    const canLookAhead = identity && isOfWholeBoard && hasFuture(identity);
    draw("identity-name", name ? capitalised(name) : t("What is this?"));
    draw("verdict", words);
    // It would come between the verdict and the outputs that those words lead to.
    draw("apgcode", apgcode.length < 80 && !outputs?.length ? apgcode : "");
    draw("emits", (emits ?? outputs ?? []).map(outputRow));
    draw("identity-figures", identity ? measuresView(identity) : []);
    // With nothing to take its output, a conduit ends in a wreck, which says nothing about it.
    draw("census", identity && !role ? censusOf(identity) : []);
    draw("finer-points", points);
    draw("appearance", { hidden: !canLookAhead });
    draw("identity-details", { hidden: !(points.length || canLookAhead) });
    const page = library ? { library: `${session.setup.root}patterns/${library}` } : {};
    draw("identity-links", Object.entries({ ...page, ...links }).map(anchor));
    draw("identify-again", { hidden: !mayAskAgain });
  });
  bind("settle", () => {
    const { generation = 0, settles_at = 0, role } = identity() ?? {};
    const isWorthRunning = answer.get().isOfWholeBoard && settles_at > generation && !role;
    return { hidden: hasRun.get() || !isWorthRunning };
  });
  bind("identify-pick", () => ({ "aria-pressed": tools.picker.get() === ask }));
  // On a phone they open below the edge of the card.
  const details = byId("identity-details");
  details.addEventListener("toggle", () => details.scrollIntoView({ block: "nearest" }));
  marks.onChange(() => stage.redraw());
  stage.layers.add(() => {
    const { rects = [], generation } = marks.get() ?? {};
    if (generation !== session.frame.get()?.generation) return;
    for (const rect of rects) stage.outline(rect, { margin: 4, wash: 0.15 });
  });

  session.frame.onChange(() => identity() && checkSoon());
  onPress("settle", () => {
    hasRun.set(true);
    session.send({ type: "play", until: `${identity()?.settles_at}` });
  });
  onPress("identify-pick", () => {
    say({ words: t("Tap an object on the board.") });
    tools.picker.set(ask);
  });
  onClose("identify", () => {
    say({ words: "" });
    tools.picker.set(null);
  });
  return ask;
}
