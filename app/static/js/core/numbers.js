/** Numbers and times as people read and type them. */

import { region } from "./locale.js";

export const grouped = new Intl.NumberFormat(region).format;

/** @type {(number: number | bigint, options: Intl.NumberFormatOptions) => string} */
export const formatted = (number, options) => new Intl.NumberFormat(region, options).format(number);

/** For a field, in which it is read back as it is. */
export const ungrouped = (/** @type {number | bigint} */ number) =>
  formatted(number, { useGrouping: false, maximumFractionDigits: 20 });

/** @param {number} milliseconds since 1970 */
export const describeTime = (milliseconds) =>
  new Date(milliseconds).toLocaleString(region, { dateStyle: "medium", timeStyle: "short" });

/** @type {Record<string, string>} */
const PLAIN_SIGNS = { "−": "-", "،": ",", "、": ",", "؛": ";", "؟": "?", "。": ".", "’": "'" };

/** @type {(typed: string) => string} with ASCII for Arabic and full-width digits and signs */
export const plain = (typed) =>
  typed
    .replace(/[\uff01-\uff5e]/g, (wide) => wide.normalize("NFKC"))
    .replace(/[٠-٩۰-۹]/g, (digit) => `${digit.charCodeAt(0) % 16}`)
    .replace(/[−،、؛؟。’]/g, (sign) => PLAIN_SIGNS[sign])
    .replace(/\p{Bidi_Control}/gu, "");

// In threes, or as in India. What parts them is the same throughout.
const GROUPS = /^[1-9]\d{0,2}(\D)(?:(?:\d{3}\1)*|(?:\d{2}\1)*)\d{3}$/;

/**
 * Reads a number as a region writes it, and gives it as JavaScript does. A point is taken for a
 * decimal one anywhere, as on a keypad, unless it could be parting thousands.
 * @type {(typed: string, locale: string) => string | null}
 */
function canonical(typed, locale) {
  const sample = (1234567.5).toLocaleString(locale, { numberingSystem: "latn" });
  const [group, decimal] = [sample.at(-6), sample.at(-2)];
  const [, sign, digits = ""] = /^([-+]?)\s*(.*)$/s.exec(plain(typed).trim()) ?? [];
  const hasKeypadPoint = !digits.includes(",") && !GROUPS.test(digits);
  const point = decimal === "." || hasKeypadPoint ? /[.٫]/ : /[,٫]/;
  const [whole, fraction, ...rest] = digits.split(point);
  const parting = GROUPS.exec(whole)?.[1];
  const isGrouped = parting && (parting === group || /[\s_'٬]/.test(parting));
  const units = isGrouped ? whole.replaceAll(parting, "") : whole;
  if (rest.length || !/^\d*$/.test(units) || !/^\d+$/.test(fraction ?? units)) return null;
  return sign + units + (fraction ? `.${fraction}` : "");
}

/** @type {(typed: string, locale?: string) => number | null} */
export function parseDecimal(typed, locale = region) {
  const number = canonical(typed, locale);
  return number === null ? null : Number(number);
}

/**
 * Reads 1,000,000, 1e6 or 2^40, with any sign. 1.000 is never taken for one.
 * @type {(typed: string, locale?: string) => bigint | null}
 */
export function parseWhole(typed, locale = region) {
  const text = plain(typed).trim();
  const [, sign, base, power] = /^([-+]?)\s*(\d{1,20})\s*\^\s*(\d{1,3})$/.exec(text) ?? [];
  if (base) return BigInt(`${sign}1`) * BigInt(base) ** BigInt(power);
  const [, mantissa = text, exponent = "0"] = /^(.*)e\s*\+?(\d{1,3})$/i.exec(text) ?? [];
  const [units, decimals = ""] = canonical(mantissa, locale)?.split(".") ?? [];
  const zeros = Number(exponent) - decimals.length;
  return units === undefined || zeros < 0 ? null : BigInt(units + decimals) * 10n ** BigInt(zeros);
}

/** @type {(typed: string, present: bigint) => bigint | null} +100 and -100 count from the present */
export function parseGeneration(typed, present) {
  const amount = parseWhole(typed);
  return amount !== null && /^\s*[-+]/.test(plain(typed)) ? present + amount : amount;
}
