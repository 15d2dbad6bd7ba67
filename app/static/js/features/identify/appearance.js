// The part of "What is this?" that finds when an object first appears in the board's run.
/** @import {Rect} from "../../core/geometry.js" */
/** @import {App} from "../../main.js" */
/** @import {Identity} from "./identify.js" */

import { rectFrom } from "../../core/geometry.js";
import { Latest, Value } from "../../core/value.js";
import { sentence, t } from "../../core/words.js";
import { bind, bindField, byId } from "../page/dom.js";
import { onPress, onSubmit } from "../page/presses.js";

/** @typedef {{generation: number, area: number[] | null, until: number}} Appearance */

const MOST_GENERATIONS = 1_000_000;

/**
 * Returns a function that forgets the last question.
 * @param {App["session"]} session
 * @param {() => Identity | undefined} identity
 * @param {(rects: Rect[], generation: number) => unknown} show
 */
export function setUpAppearance(session, identity, show) {
  const sought = new Value("");
  const answer = new Value(/** @type {{words: string, found?: Appearance}} */ ({ words: "" }));
  const asking = new Latest();

  /** Nothing new appears once a board has settled. */
  function query() {
    const { generation = 0, settles_at, period = 0 } = identity() ?? {};
    const fields = new URLSearchParams({ of: sought.get().trim() });
    if (settles_at)
      fields.set("generations", `${Math.min(settles_at - generation + period, MOST_GENERATIONS)}`);
    return fields;
  }

  /** @param {Appearance} found */
  function report(found) {
    const words = found.area
      ? t("It first appears at generation {generation}.", { generation: found.generation })
      : t("It does not appear up to generation {generation}.", { generation: found.until });
    answer.set({ words, found });
  }

  bindField("appearance-name", sought);
  bind("appearance-words", () => answer.get().words);
  answer.onChange(() => {
    if (answer.get().words)
      requestAnimationFrame(() => byId("appearance").scrollIntoView({ block: "nearest" }));
  });
  bind("appearance-show", () => ({ hidden: !answer.get().found?.area }));
  onSubmit("appearance", () => {
    answer.set({ words: t("Looking…") });
    asking
      .run((signal) => session.api.call(`appearance?${query()}`, { signal }), report)
      .catch(({ message }) => answer.set({ words: sentence(message) }));
  });
  onPress("appearance-show", () => {
    const { found } = answer.get();
    return found?.area && show([rectFrom(found.area)], found.generation);
  });
  return () => {
    asking.cancel();
    answer.set({ words: "" });
  };
}
