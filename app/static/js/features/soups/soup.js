/** A soup from the census, opened on the board, with a card that says what to look for. */
/** @import {Rect} from "../../core/geometry.js" */
/** @import {App} from "../../main.js" */
/** @import {SoupSearch} from "./search.js" */

import { grown, rectFrom } from "../../core/geometry.js";
import { RATES, stopFor } from "../../core/numbers.js";
import { Latest } from "../../core/value.js";
import { t } from "../../core/words.js";
import { jsonOf } from "../../net/http.js";
import { askToReplace, loadSample } from "../board/replace.js";
import { AUTO_FIT } from "../board/viewport.js";
import { byId } from "../page/dom.js";
import { close, closeSheets, isOpen, onClose, show } from "../page/panels.js";

/** @typedef {{soup: number, apgcode?: string, name?: string, generations?: number}} Choice */
/** @typedef {{pattern: string, generation?: number, area?: number[]}} Soup */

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
  const replay = byId("soup-replay");
  /** The run that was last opened here, while it is as it was. */
  let opened = -1;
  /** @type {Rect | null} */
  let outline = null;
  const asking = new Latest();

  stage.layers.add(() => outline && stage.outline(outline, { margin: 4, wash: 0.15 }));
  onClose("soup", () => {
    outline = null;
    stage.redraw();
  });
  const forget = () => {
    opened = -1;
    close("soup");
  };
  session.on("done", ({ command }) => EDITS.includes(command.type) && forget());
  session.status.onChange(({ run }) => opened >= 0 && run !== opened && forget());

  /** @type {(soup: Soup, title: string, choice: Choice) => Promise<void>} */
  async function load({ pattern, generation = 0, area }, title, { name = "", generations = 0 }) {
    closeSheets();
    if ((await loadSample(session, { pattern })).error) return;
    if (generation && (await session.send({ type: "goto", generation })).error) return;
    opened = session.status.get().run;
    byId("soup-heading").textContent = title;
    byId("soup-story").textContent = area
      ? t("The {name} appears in the outline at generation {generation}.", { name, generation })
      : t("It settles at generation {generation}.", { generation: generations });
    const until = area ? generation : generations;
    Object.assign(replay, { textContent: area ? t("Watch it form") : t("Run it"), hidden: !until });
    replay.onclick = async () => {
      const start = { type: "goto", generation: Math.max(0, generation - LEAD_IN) };
      if ((await session.send(start)).error) return;
      const rate = area ? FORMING_RATE : Math.max(until / SECONDS_A_LIFE, FORMING_RATE);
      session.send({ type: "speed", rate: RATES[stopFor(rate)] });
      session.send({ type: "play", until });
    };
    show("soup");
    outline = area ? rectFrom(area) : null;
    if (outline) viewport.lookAt(grown(outline, SURROUNDINGS), { largest: 12 });
    else viewport.handTo(AUTO_FIT);
  }

  /** @type {(source: SoupSearch, choice: Choice, soup: Soup) => unknown} */
  function offer(source, choice, soup) {
    const title = t("Soup {number} of “{seed}”", { number: choice.soup, seed: source.recipe.seed });
    const replace = () => load(soup, title, choice);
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
