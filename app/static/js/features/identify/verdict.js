// What an identity comes to in words: one or two sentences, and what the pattern sends out.
/** @import {Identity} from "./identify.js" */

import { describe } from "../../core/apgcodes.js";
import { grouped } from "../../core/numbers.js";
import { speedInWords } from "../../core/speeds.js";
import { WINDS } from "../../core/winds.js";
import { joined, t, tc, tn } from "../../core/words.js";
import { element, phrase } from "../page/dom.js";

/** @typedef {{apgcode?: string, direction?: string | null, count?: number, name?: string}} Output */

/** @type {Record<string, string>} */
const ROLES = {
  eater: t("An eater: it destroys what flies into it, and mends itself."),
  reflector: t("A reflector: it sends gliders off along another path, and mends itself."),
  conduit: t("A conduit: it passes a signal on, to another place or in another form."),
};

/** @param {Identity} identity */
export function verdictOf(identity) {
  const {
    kind,
    period,
    speed,
    settles_at = 0,
    unsettled_after,
    final_population = 0,
    bounds,
  } = identity;
  if (!bounds) return t("Nothing is alive here.");
  const facts = { period: period ?? 0, speed: speedInWords(speed), generation: settles_at };
  /** @type {Record<string, string>} */
  const verdicts = {
    "still-life": stillVerdict(identity),
    oscillator: t("An oscillator of period {period}.", facts),
    spaceship: t("A spaceship of period {period}, moving at {speed}.", facts),
    growing: period ? t("It keeps growing, with period {period}.", facts) : t("It keeps growing."),
    settles:
      settles_at > identity.generation
        ? tn(
            "It settles at generation {generation}, with {count} cell.",
            "It settles at generation {generation}, with {count} cells.",
            final_population,
            facts,
          )
        : tn(
            "It has settled, with {count} cell.",
            "It has settled, with {count} cells.",
            final_population,
          ),
    dies: t("It dies out at generation {generation}.", facts),
  };
  if (identity.role) return joined(verdicts[identity.apgcode ? kind : ""], roleVerdict(identity));
  if (identity.emits) return engineVerdict(identity.emits, identity);
  if (unsettled_after)
    return tn(
      "Not settled after {count} generation.",
      "Not settled after {count} generations.",
      unsettled_after,
    );
  return verdicts[kind] ?? t("It is too large to work out in the time allowed.");
}

/** @param {Identity} identity */
function stillVerdict({ parts, role }) {
  if (role) return t("A still life.");
  return parts
    ? t("A still life: it never changes. Each of its parts could live alone.")
    : t("A still life: it never changes.");
}

/** @param {Identity} identity */
function roleVerdict({ role = "", input }) {
  if (!input) return ROLES[role];
  const { name = "" } = input;
  if (role === "eater")
    return tc(
      "{name} is an object's name, with no article",
      "An eater: it swallows the {name}, and is left as it was.",
      { name },
    );
  return role === "reflector"
    ? tc(
        "{name} is an object's name, with no article",
        "A reflector: it turns the {name}, and is left as it was. Out comes:",
        { name },
      )
    : tc(
        "{name} is an object's name, with no article",
        "A conduit: it takes in the {name}, and is left as it was. Out comes:",
        { name },
      );
}

/** @type {(emits: Output[], identity: Identity) => string} */
function engineVerdict(emits, { period = 0, speed: spelt }) {
  const speed = speedInWords(spelt);
  if (!speed) return t("A gun of period {period}. Each period it makes:", { period });
  return emits.every(({ direction }) => direction)
    ? t("A rake of period {period}, moving at {speed}. Each period it makes:", { period, speed })
    : t("A puffer of period {period}, moving at {speed}. Each period it makes:", { period, speed });
}

/** @param {Output} output */
export function outputRow({ apgcode = "", direction, count = 1, name = describe(apgcode) }) {
  const words = direction
    ? tc("the name is never plural, so × may go between", "{count} {name}, flying {direction}")
    : tc("the name is never plural, so × may go between", "{count} {name}");
  const label = phrase(words, {
    count: element("b", {}, grouped(count)),
    name,
    direction: WINDS[direction ?? ""],
  });
  return element("li", { title: apgcode }, ...label);
}
