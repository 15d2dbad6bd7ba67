/** A soup from the census, opened on the board, with a card that says what to look for. */
/** @import {App} from "../../main.js" */
/** @import {SoupSearch} from "./search.js" */

import { grown, rectFrom } from "../../core/geometry.js";
import { RATES, stopFor } from "../../core/rates.js";
import { speedInWords } from "../../core/speeds.js";
import { derived, Latest, Value } from "../../core/value.js";
import { capitalised, t, tc } from "../../core/words.js";
import { jsonOf } from "../../net/http.js";
import { pace } from "../board/opening.js";
import { askToReplace, loadSample } from "../board/replace.js";
import { AUTO_FIT } from "../board/viewport.js";
import { copyAndSay } from "../page/clipboard.js";
import { draw } from "../page/dom.js";
import { close, closeSheets, isOpen, show } from "../page/panels.js";
import { onPress } from "../page/presses.js";

/** @typedef {{soup: number, apgcode?: string, name?: string, speed?: string, generations?: number}} Choice */
/** @typedef {{pattern: string, generation?: number, area?: number[]}} Soup */
/** @typedef {{soup: Soup, title: string, choice: Choice}} Shown */

const EDITS = ["set", "paste", "move", "fill", "erase", "advance", "rule"];
const LEAD_IN = 60; // generations that are replayed before an object appears
const FORMING_RATE = 15;
const SECONDS_A_LIFE = 20;
const SURROUNDINGS = 12n; // cells

/**
 * @param {App} app
 * @returns {(source: SoupSearch, choice: Choice) => Promise<void>}
 */
export function soupOpener({ session, stage, viewport }) {
  /** What was last opened here, and in which run, while the board is as it was. */
  const opened = new Value(/** @type {(Shown & {run: number}) | null} */ (null));
  const outline = derived(() => {
    const area = opened.get()?.soup.area;
    return area && isOpen("soup") ? rectFrom(area) : null;
  });
  const asking = new Latest();

  stage.layers.add(() => {
    const rect = outline.peek();
    if (rect) stage.outline(rect, { margin: 4, wash: 0.15 });
  });
  outline.onChange(() => stage.redraw());
  const forget = () => {
    opened.set(null);
    close("soup");
  };
  session.on("done", ({ command }) => EDITS.includes(command.type) && forget());
  session.status.onChange(({ run }) => run !== (opened.get()?.run ?? run) && forget());

  opened.watch((shown) => {
    if (!shown) return;
    draw("soup-heading", shown.title);
    draw("soup-story", storyOf(shown));
    const textContent = shown.soup.area ? t("Watch it form") : t("Run it");
    draw("soup-replay", { textContent, hidden: !endOf(shown) });
  });
  onPress("soup-replay", async () => {
    const shown = opened.get();
    if (!shown) return;
    const [until, { generation = 0, area }] = [endOf(shown), shown.soup];
    const start = { type: "goto", generation: Math.max(0, generation - LEAD_IN) };
    if ((await session.send(start)).error) return;
    const rate = area ? FORMING_RATE : Math.max(until / SECONDS_A_LIFE, FORMING_RATE);
    pace(session, RATES[stopFor(rate)]);
    session.send({ type: "play", until });
  });
  onPress("soup-copy", async () => {
    const shown = opened.get();
    if (shown) await copyAndSay(postOf(shown), t("Copied for a forum."));
  });

  /** @param {Shown} shown */
  async function load(shown) {
    const { pattern, generation, area } = shown.soup;
    closeSheets();
    if ((await loadSample(session, { pattern })).error) return;
    if (generation && (await session.send({ type: "goto", generation })).error) return;
    opened.set({ ...shown, run: session.status.get().run });
    show("soup");
    if (area) viewport.lookAt(grown(rectFrom(area), SURROUNDINGS), { largest: 12 });
    else viewport.handTo(AUTO_FIT);
  }

  /** @type {(source: SoupSearch, choice: Choice, soup: Soup) => unknown} */
  function offer(source, choice, soup) {
    const title = t("Soup {number} of “{seed}”", { number: choice.soup, seed: source.recipe.seed });
    const replace = () => load({ soup, title, choice });
    const link = `${session.setup.root}?${new URLSearchParams({ rle: soup.pattern })}`;
    const run = () => {
      open(link, "_blank", "noopener");
      show("soups");
    };
    return askToReplace(session, title, replace, { label: t("Open in a new tab"), run });
  }

  return (source, choice) => {
    const route = source.route("soups/soup", { number: choice.soup, object: choice.apgcode ?? "" });
    const ask = () => session.api.jobs.run(t("Running the soup…"), source.api, route).then(jsonOf);
    return asking.run(ask, (soup) => isOpen("soups") && offer(source, choice, soup));
  };
}

/** The generation that there is to watch for. */
const endOf = (/** @type {Shown} */ { soup, choice }) =>
  (soup.area ? soup.generation : choice.generations) ?? 0;

/** @param {Shown} shown */
function storyOf(shown) {
  const facts = { name: shown.choice.name ?? "", generation: endOf(shown) };
  return shown.soup.area
    ? tc(
        "{name} is an object's name, with no article",
        "The {name} appears in the outline at generation {generation}.",
        facts,
      )
    : t("It settles at generation {generation}.", facts);
}

/** @param {Shown} shown */
function postOf(shown) {
  const { name, speed, apgcode } = shown.choice;
  const what = [name && capitalised(name), speedInWords(speed ?? ""), apgcode]
    .filter(Boolean)
    .join(", ");
  const facts = { soup: shown.title, generation: endOf(shown) };
  const when = apgcode
    ? t("{soup} makes it at generation {generation}.", facts)
    : t("{soup} settles at generation {generation}.", facts);
  return [what, when, `[code]\n${shown.soup.pattern}[/code]\n`].filter(Boolean).join("\n");
}
