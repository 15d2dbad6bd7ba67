/** The rules that the world panel shows as tiles, and its surprise. */
/** @import {App} from "../../main.js" */

import { t } from "../../core/words.js";
import { requestJson } from "../../net/http.js";
import { playUnlessStill } from "../board/opening.js";
import { askToReplace, loadSample } from "../board/replace.js";
import { AUTO_FIT, BY_HAND } from "../board/viewport.js";
import { byId, element, prefersStillness } from "../page/dom.js";
import { closeSheets } from "../page/panels.js";
import { onPress } from "../page/presses.js";

/** @typedef {{id: string, name: string, rule: string, about: string, rate: number, grows: boolean}} Exhibit */

const USUAL_RATE = 30;

/** @param {string} id */
function thumbnail(id) {
  const src = new URL(`../../../${id}.gif`, import.meta.url).href;
  if (!prefersStillness()) {
    return element("img", { loading: "lazy", alt: "", src });
  }
  // A canvas takes only a GIF's first frame.
  const still = element("canvas", { className: "still", width: 192, height: 144 });
  const image = element("img", {
    src,
    onload: () => still.getContext("2d")?.drawImage(image, 0, 0),
  });
  return still;
}

/**
 * @param {App} app
 * @param {(rule: string) => unknown} useRule puts the board's own cells under a rule
 */
export function galleryOf({ session, viewport }, useRule) {
  const [api, shelf] = [`${session.setup.root}api`, byId("gallery")];
  let isFilled = false;

  /** @type {(name: string, rule: string, source: object, rate: number, grows?: boolean) => void} */
  function choose(name, rule, source, rate, grows = false) {
    async function start() {
      closeSheets();
      if ((await loadSample(session, source)).error) return;
      await session.send({ type: "speed", rate });
      if (grows || viewport.isAutoFitting) viewport.handTo(grows ? AUTO_FIT : BY_HAND);
      playUnlessStill(session);
    }
    const keep = { label: t("Keep my cells"), run: () => useRule(rule) };
    askToReplace(session, name, start, keep);
  }

  /** @param {Exhibit} exhibit */
  function tile({ id, name, rule, about, rate, grows }) {
    return element(
      "button",
      {
        type: "button",
        className: "tile",
        onclick: () => choose(name, rule, { library: id }, rate, grows),
      },
      thumbnail(id),
      element("strong", {}, name),
      element("span", {}, about),
    );
  }

  onPress("surprise", async () => {
    const { rule, pattern } = await requestJson(`${api}/rules/surprise`);
    choose(t("a soup under {rule}", { rule }), rule, { pattern }, USUAL_RATE);
  });
  return async () => {
    if (isFilled) return;
    shelf.replaceChildren(...(await requestJson(`${api}/rules`)).rules.map(tile));
    isFilled = true;
  };
}
