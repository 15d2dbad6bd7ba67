/** Fields for numbers. A browser's own would read them in its language, and 1.000 as one. */
/** @import {Value} from "../../core/value.js" */
/** @import {Target} from "./dom.js" */

import { parseDecimal, parseWhole, ungrouped } from "../../core/numbers.js";
import { t } from "../../core/words.js";
import { elementOf } from "./dom.js";

/** @type {(field: Pick<HTMLInputElement, "value" | "dataset">) => number | null} */
export function numberIn({ value, dataset }) {
  const number = dataset.number === "whole" ? parseWhole(value) : parseDecimal(value);
  return number === null ? null : Number(number);
}

/** @type {(number: number | null) => string} */
export const textFor = (number) => (number === null ? "" : ungrouped(number));

/** @type {(field: HTMLInputElement) => string} what is wrong with what it holds, if anything */
export function faultOfNumber(field) {
  const [number, least, most] = [
    numberIn(field),
    Number(field.dataset.least),
    Number(field.dataset.most),
  ];
  if (!field.value || (number !== null && number >= least && number <= most)) return "";
  return field.dataset.number === "whole"
    ? t("Type a whole number from {least} to {most}.", { least, most })
    : t("Type a number from {least} to {most}, such as {example}.", { least, most, example: 12.5 });
}

/**
 * Keeps a field of the `number_field` macro the same as a value, and leaves it as it was typed.
 * @type {(target: Target, value: Value<number | null>) => void}
 */
export function bindNumber(target, value) {
  const field = elementOf(target);
  field.addEventListener("input", () => {
    field.setCustomValidity(faultOfNumber(field));
    value.set(numberIn(field));
  });
  value.watch((number) => {
    if (number !== numberIn(field)) field.value = textFor(number);
    field.setCustomValidity(faultOfNumber(field));
  });
}
