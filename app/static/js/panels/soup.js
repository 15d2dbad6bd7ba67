/** A soup from the census, opened on the board, with a card that says what to look for. */
/** @import {Rect} from "../core/geometry.js" */
/** @import {App} from "../main.js" */
/** @import {Expedition} from "./expedition.js" */
import { rectFrom } from "../core/geometry.js";
import { grouped, RATES, stopFor } from "../core/numbers.js";
import { jsonOf } from "../net/http.js";
import { closeDialogs } from "../ui/dialogs.js";
import { byId } from "../ui/dom.js";
import { closeCard, show } from "../ui/panels.js";
import { askToReplace } from "./replace.js";

/** @typedef {{soup: number, apgcode?: string, name?: string, generations?: number}} Choice */
/** @typedef {{pattern: string, generation?: number, area?: number[]}} Soup */

const EDITS = ["set", "paste", "move", "fill", "erase", "advance", "rule"];
const LEAD_IN = 60; // generations that are replayed before an object appears
const FORMING_RATE = 15;
const SECONDS_A_LIFE = 20;
const SURROUNDINGS = 12n; // cells

/**
 * @param {App} app
 * @returns {(source: Expedition, choice: Choice) => Promise<void>}
 */
export function soupOpener({ session, stage, camera, viewport }) {
  const [card, replay] = [byId("soup-panel"), byId("soup-replay")];
  /** The run that was last opened here, while it is as it was. Browsing on needs no question. */
  let opened = -1;
  /** @type {Rect | null} */
  let outline = null;
  let asked = 0;

  stage.layers.add(() => outline && stage.outline(outline, { margin: 4, wash: 0.15 }));
  card.addEventListener("close", () => {
    outline = null;
    stage.redraw();
  });
  const forget = () => {
    opened = -1;
    closeCard(card);
  };
  session.on("done", ({ command }) => EDITS.includes(command.type) && forget());
  session.status.onChange(({ run }) => opened >= 0 && run !== opened && forget());

  /** @type {(soup: Soup, title: string, choice: Choice) => Promise<void>} */
  async function load({ pattern, generation = 0, area }, title, { name, generations = 0 }) {
    closeDialogs();
    if ((await session.send({ type: "load", pattern })).error) return;
    if (generation && (await session.send({ type: "goto", generation })).error) return;
    opened = session.status.get().run;
    byId("soup-heading").textContent = title;
    byId("soup-story").textContent = area
      ? `The ${name} appears in the outline at generation ${grouped(generation)}.`
      : `It settles at generation ${grouped(generations)}.`;
    const until = area ? generation : generations;
    Object.assign(replay, { textContent: area ? "Watch it form" : "Run it", hidden: !until });
    replay.onclick = async () => {
      const start = { type: "goto", generation: Math.max(0, generation - LEAD_IN) };
      if ((await session.send(start)).error) return;
      const rate = area ? FORMING_RATE : Math.max(until / SECONDS_A_LIFE, FORMING_RATE);
      session.send({ type: "speed", rate: RATES[stopFor(rate)] });
      session.send({ type: "play", until });
    };
    show("soup");
    outline = area ? rectFrom(area) : null;
    if (outline) lookAt(outline);
    else viewport.autoFit.set(true);
  }

  /** @param {Rect} rect */
  function lookAt({ x, y, width, height }) {
    const [left, top] = [x - SURROUNDINGS, y - SURROUNDINGS];
    const around = rectFrom([left, top, width + 2n * SURROUNDINGS, height + 2n * SURROUNDINGS]);
    viewport.measureControls();
    camera.frame(around, { largest: 12, byHand: true });
  }

  return async (source, choice) => {
    const turn = ++asked;
    const route = source.route("soups/soup", { number: choice.soup, object: choice.apgcode ?? "" });
    const soup = await session.api.jobs.run("Running the soup", source.api, route).then(jsonOf);
    if (turn !== asked || !byId("soups-panel", HTMLDialogElement).open) return;
    const title = `Soup ${grouped(choice.soup)} of “${source.recipe.seed}”`;
    const replace = () => load(soup, title, choice);
    if (opened >= 0) return replace();
    const link = `${session.setup.root}?${new URLSearchParams({ rle: soup.pattern })}`;
    const run = () => {
      open(link, "_blank", "noopener");
      show("soups");
    };
    askToReplace(session, title, replace, { label: "Open in a new tab", run });
  };
}
