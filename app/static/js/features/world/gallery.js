/** The rules that the world panel shows as tiles, and its surprise. */
/** @import {App} from "../../main.js" */

import { parseRule } from "../../core/grid.js";
import { Value } from "../../core/value.js";
import { t, tc } from "../../core/words.js";
import { requestJson } from "../../net/http.js";
import { pace, playUnlessStill } from "../board/opening.js";
import { askToReplace, loadSample } from "../board/replace.js";
import { AUTO_FIT, BY_HAND } from "../board/viewport.js";
import { bindList, prefersStillness } from "../page/dom.js";
import { closeSheets } from "../page/panels.js";
import { onPress } from "../page/presses.js";

/** @typedef {{id: string, name: string, rule: string, about: string, rate: number, grows: boolean}} Exhibit */

const USUAL_RATE = 30;

/** @param {string} id */
function thumbnail(id) {
  const [src, isStill] = [new URL(`../../../${id}.gif`, import.meta.url).href, prefersStillness()];
  /** A canvas takes only a GIF's first frame. */
  const onload = (/** @type {{target: any}} */ { target }) =>
    isStill && target.nextSibling.getContext("2d").drawImage(target, 0, 0);
  return {
    img: { hidden: isStill, loading: isStill ? "eager" : "lazy", onload, src },
    canvas: { hidden: !isStill },
  };
}

/**
 * @param {App} app
 * @param {(rule: string) => unknown} useRule puts the board's own cells under a rule
 */
export function galleryOf({ session, viewport }, useRule) {
  const api = `${session.setup.root}api`;
  const exhibits = new Value(/** @type {Exhibit[]} */ ([]));

  /** @type {(name: string, rule: string, source: object, rate: number, grows?: boolean) => void} */
  function choose(name, rule, source, rate, grows = false) {
    async function start() {
      // Nobody has been asked about an empty board, so its shape and size stay.
      const grid = session.contents ? "" : parseRule(session.status.get().rule).suffix;
      closeSheets();
      if ((await loadSample(session, source)).error) return;
      if (grid)
        await session.send({ type: "rule", rule: `${parseRule(rule).name}:${grid}`, crop: true });
      await pace(session, rate);
      if (grows || viewport.isAutoFitting) viewport.handTo(grows ? AUTO_FIT : BY_HAND);
      playUnlessStill(session);
    }
    const keep = { label: t("Keep my cells"), run: () => useRule(rule) };
    askToReplace(session, name, start, keep);
  }

  bindList("gallery", () =>
    exhibits.get().map(({ id, name, rule, about, rate, grows }) => {
      const onclick = () => choose(name, rule, { library: id }, rate, grows);
      return [id, { "&": { onclick }, ...thumbnail(id), strong: name, span: about }];
    }),
  );
  onPress("surprise", async () => {
    const { rule, pattern } = await requestJson(`${api}/rules/surprise`);
    choose(
      tc("subject of: … will replace what is here", "A soup under {rule}", { rule }),
      rule,
      { pattern },
      USUAL_RATE,
    );
  });
  return async () => {
    if (!exhibits.get().length) exhibits.set((await requestJson(`${api}/rules`)).rules);
  };
}
