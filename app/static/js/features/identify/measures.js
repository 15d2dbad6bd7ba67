// The figures of "What is this?": a few that are always shown, and finer points for who asks.
/** @import {PeriodMap} from "./rotor.js" */

import { formatted } from "../../core/numbers.js";
import { t, tc, tn } from "../../core/words.js";
import { element, phrase } from "../page/dom.js";
import { chartOf } from "./rotor.js";

/**
 * @typedef {object} Measures
 * @property {number} [heat]
 * @property {number} [volatility]
 * @property {number} [strict_volatility]
 * @property {PeriodMap} [period_map]
 * @property {number} [delay]
 * @property {number} [repeat_time]
 * @property {string} [strictness]
 * @property {{life_like?: string[], isotropic?: string[]}} [rules]
 */

/** @type {Record<string, string>} */
const STRICTNESSES = {
  strict: t("Strict: it cannot be parted into smaller still lifes."),
  pseudo: t("Pseudo: its parts crowd the dead cells between them."),
  quasi: t("Quasi: its parts only share some dead neighbours."),
};

/** As on LifeWiki, with more digits where two would hide that it is not quite none or all. */
function share(/** @type {number} */ part) {
  return part > 0.99 || part < 0.01
    ? formatted(part, { maximumFractionDigits: 20 })
    : formatted(part, { minimumFractionDigits: 2, maximumFractionDigits: 2 });
}

const generations = (/** @type {number} */ count) =>
  tn("{count} generation", "{count} generations", count);

/** @param {string[]} rules */
function range(rules) {
  const [least, greatest] = rules.map((rule) => element("code", { dir: "ltr" }, rule));
  return element(
    "span",
    {},
    ...phrase(tc("a range of rules", "{least} to {greatest}"), { least, greatest }),
  );
}

/**
 * A term and its description, if there is a value to describe.
 * @type {<T>(term: string, value: T | undefined, show: (value: T) => Node | string) => Element[]}
 */
function row(term, value, show) {
  if (value === undefined) return [];
  return [element("div", {}, element("dt", {}, term), element("dd", {}, show(value)))];
}

/** @param {Measures} measures */
export function measuresView({ heat, period_map, ...others }) {
  const rows = [
    ...row(tc("cells that change in a generation, on average", "Heat"), heat, (n) =>
      formatted(n, { maximumFractionDigits: n < 1 ? 4 : 1 }),
    ),
    ...row(tc("share of cells that ever change", "Volatility"), others.volatility, share),
    ...row(t("Strict volatility"), others.strict_volatility, share),
    ...row(tc("generations that a signal takes to pass", "Delay"), others.delay, generations),
    ...row(
      tc("least generations between two signals", "Repeat time"),
      others.repeat_time,
      generations,
    ),
  ];
  return rows.length
    ? [element("dl", {}, ...rows), ...(period_map ? [chartOf(period_map)] : [])]
    : [];
}

/** @param {Measures} measures */
export const finerPoints = ({ strictness, rules }) => [
  ...row(t("Kind of still life"), strictness, (kind) => STRICTNESSES[kind]),
  ...row(t("Runs the same in Life-like rules"), rules?.life_like, range),
  ...row(t("Runs the same in isotropic rules"), rules?.isotropic, range),
];
