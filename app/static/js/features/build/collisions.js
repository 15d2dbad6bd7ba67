/** Every collision of two pieces, grouped by what it leaves. Choosing one sets it up. */
/** @import {App} from "../../main.js" */
/** @import {Preview} from "../../tools/ghost.js" */
/** @import {Census} from "./census.js" */

import { Latest, Value } from "../../core/value.js";
import { capitalised, sentence, t, tc, tn } from "../../core/words.js";
import { jsonOf, posting, Refusal } from "../../net/http.js";
import { imageOf } from "../../tools/ghost.js";
import { bind, element } from "../page/dom.js";
import { close, onClose, show } from "../page/panels.js";
import { inWords } from "./census.js";

/**
 * @typedef {{census: Census | null, ways: number, preview: Preview, age: number,
 *   effect: string | null, shift: [number, number],
 *   pair: {pattern: string, preview: Preview} | null}} Outcome
 */

/** @type {Record<string, string>} */
const EFFECTS = {
  eats: tc("a part, on a glider", "Works: eats it"),
  reflects: tc("a part, on a glider", "Works: reflects it"),
  converts: tc("a part, on a glider", "Works: converts it"),
};

/** @type {(app: App, arrange: (outcome: Outcome) => unknown) => () => Promise<void>} */
export function collisionsSheet({ session, stage, tools }, arrange) {
  const state = new Value({ words: "", outcomes: /** @type {Outcome[]} */ ([]) });
  const asking = new Latest();

  /** @param {Outcome} outcome */
  function tile(outcome) {
    const { census, ways, preview, effect } = outcome;
    const name = census?.length
      ? inWords(census)
      : census
        ? tc("what a collision leaves", "Nothing")
        : t("Does not settle");
    const onclick = () => {
      close("collisions");
      arrange(outcome);
    };
    return element(
      "button",
      {
        type: "button",
        className: "tile",
        title: census?.map((one) => one.apgcode).join(" ") ?? "",
        onclick,
      },
      preview.width ? imageOf(preview, stage.theme.mark) : element("canvas"),
      element("strong", {}, capitalised(name)),
      ...(effect ? [element("span", {}, `✓ ${EFFECTS[effect]}`)] : []),
      // Translators: collisions that have this outcome.
      element("small", {}, tn("{count} way", "{count} ways", ways)),
    );
  }

  bind("collisions-count", () => state.get().words);
  bind("outcomes", () => state.get().outcomes.map(tile));
  onClose("collisions", () => asking.cancel());

  return async () => {
    const { held } = tools;
    if (!held || (held.stepping && !(await held.stepping))) return;
    if (session.expected.playing) session.send({ type: "pause" });
    const options = posting(held.command());
    const words = t("Trying every lane and timing…");
    state.set({ words, outcomes: [] });
    show("collisions");
    try {
      await asking.run(
        (signal) => session.api.job(words, "collisions", { ...options, signal }).then(jsonOf),
        (answer) => state.set({ words: summaryOf(answer), outcomes: answer.outcomes }),
      );
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      state.set({ words: sentence(error.message), outcomes: [] });
    }
  };
}

/** @param {{outcomes: Outcome[], complete: boolean}} answer */
function summaryOf({ outcomes, complete }) {
  const ways = outcomes.reduce((sum, outcome) => sum + outcome.ways, 0);
  return complete
    ? tn(
        "They can collide in {count} way. Choose what to leave.",
        "They can collide in {count} ways. Choose what to leave.",
        ways,
      )
    : tn(
        "Time ran out after {count} collision, so there may be more outcomes than these.",
        "Time ran out after {count} collisions, so there may be more outcomes than these.",
        ways,
      );
}
