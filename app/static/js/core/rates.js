/** The speeds at which a board plays. */

import { tc } from "./words.js";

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
  if (rate === null) return tc("as fast as possible", "Max");
  if (rate < 1000) return tc("generations a second, kept short", "{rate} gen/s", { rate });
  const power = String(Math.ceil(Math.log2(rate / FRAME_RATE)));
  const stride = `2${power.replace(/\d/g, (digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[Number(digit)])}`;
  return tc("so many generations at a time, kept short", "{stride} a step", { stride });
}
