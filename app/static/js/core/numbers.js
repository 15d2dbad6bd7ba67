/** Numbers as people read and type them. */
import { language, t } from "./words.js";

const FRAME_RATE = 60;
const STRIDES = [0, 1, 2, 3, 4, 6, 8, 10, 12, 16, 20, 24, 30, 40];
/** The speed control's stops, in generations a second. Null is as fast as possible. */
export const RATES = [1, 2, 4, 8, 15, 30, ...STRIDES.map((power) => FRAME_RATE * 2 ** power), null];

/** A finger can tell only so many apart on a short slider. */
export const FEWER_RATES = [
  1,
  4,
  15,
  30,
  ...[0, 2, 6, 12].map((power) => FRAME_RATE * 2 ** power),
  null,
];

/** @type {(rate: number | null, rates?: (number | null)[]) => number} */
export const stopFor = (rate, rates = RATES) =>
  rates.findIndex((stop) => stop === null || (rate !== null && stop >= rate));

/** @param {number | null} rate */
export function describeRate(rate) {
  if (rate === null) return t("Max");
  if (rate < 1000) return t("{rate} gen/s", { rate });
  const power = String(Math.ceil(Math.log2(rate / FRAME_RATE)));
  const stride = `2${power.replace(/\d/g, (digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[Number(digit)])}`;
  return t("{stride} a step", { stride });
}

export const LAST_GENERATION = 2n ** 60n;

export const grouped = new Intl.NumberFormat(language).format;

/** @type {(number: number, options: Intl.NumberFormatOptions) => string} */
export const formatted = (number, options) => number.toLocaleString(language, options);

/**
 * Reads 1,000,000, 1e6, 2^40, or +100 and -100 from the present.
 * @param {string} text
 * @param {bigint} present
 * @returns {bigint | null} null if it is none of those, or is not a whole number
 */
export function parseGeneration(text, present) {
  const [, sign, rest] = /^([-+]?)(.*)$/.exec(text.replace(/[\s_]/g, "")) ?? [];
  const amount = parseAmount(rest);
  if (amount === null || !sign) return amount;
  return sign === "+" ? present + amount : present - amount;
}

/** @type {(text: string) => bigint | null} */
function parseAmount(text) {
  if (/^(\d+|\d{1,3}(,\d{3})+)$/.test(text)) return BigInt(text.replaceAll(",", ""));
  const power = /^(\d{1,20})\^(\d{1,3})$/.exec(text);
  if (power) return BigInt(power[1]) ** BigInt(power[2]);
  const [, whole, decimals = "", exponent] = /^(\d+)(?:\.(\d+))?e\+?(\d{1,3})$/i.exec(text) ?? [];
  const zeros = Number(exponent) - decimals.length;
  return zeros >= 0 ? BigInt(whole + decimals) * 10n ** BigInt(zeros) : null;
}

const usual = new Intl.DateTimeFormat().resolvedOptions().locale;
/** Those who share a language differ on dates, so the visitor's own region decides. */
export const region = usual.startsWith(`${language}-`) ? usual : language;

/** @param {number} milliseconds since 1970 */
export const describeTime = (milliseconds) =>
  new Date(milliseconds).toLocaleString(region, { dateStyle: "medium", timeStyle: "short" });
