import { t, tn } from "./words.js";

/**
 * For an object with no common name, what its apgcode says about it.
 * @param {string} code
 */
export function describe(code) {
  const [, family, digits] = /^(xs|xp|xq|ov_p)(\d+)/.exec(code) ?? [];
  const number = Number(digits);
  if (family === "xs")
    return tn("still life of {count} cell", "still life of {count} cells", number);
  if (family === "xp") return t("oscillator of period {period}", { period: number });
  if (family === "xq") return t("spaceship of period {period}", { period: number });
  return t("large object of period {period}", { period: number });
}
