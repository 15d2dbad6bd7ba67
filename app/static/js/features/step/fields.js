/** A form's fields as the values of a step, by their `data-type`. */

import { plain } from "../../core/numbers.js";
import { effect } from "../../core/value.js";
import { t, tn } from "../../core/words.js";
import { faultOfNumber, numberIn, textFor } from "../page/numbers.js";

/** @typedef {HTMLInputElement} Field or a text area or a list, which are used alike */

const AREA = /^(-?\d{1,9}[\s,]+){2}[1-9]\d{0,3}[\s,]+[1-9]\d{0,3}$/;
const MOST_AREAS = 3;

/** @type {(text: string, separator: string) => string[]} */
const pieces = (text, separator) =>
  text
    .split(separator)
    .map((piece) => piece.trim())
    .filter(Boolean);
const areasIn = (/** @type {string} */ text) =>
  pieces(plain(text), ";").map((area) => area.split(/[\s,]+/).map(Number));
const writeAreas = (/** @type {number[][]} */ areas) =>
  areas.map((one) => one.join(", ")).join("; ");

/** @type {(text: string, most: number) => string} */
function faultOfAreas(text, most) {
  const areas = pieces(plain(text), ";");
  const isSound = areas.length <= most && areas.every((area) => AREA.test(area));
  return isSound ? "" : t("Give x, y, width and height, or select an area on the board.");
}

/**
 * @type {Record<string, {read: (text: string, field: Field) => any, write: (value: any) => string,
 *   fault?: (text: string, field: Field) => string}>}
 */
const TYPES = {
  text: { read: (text) => text, write: (text) => text ?? "" },
  number: {
    read: (value, { dataset }) => numberIn({ value, dataset }),
    write: (number) => textFor(number ?? null),
    fault: (_, field) => faultOfNumber(field),
  },
  lines: {
    read: (text) => pieces(text, "\n"),
    write: (lines) => [lines ?? []].flat().join("\n"),
    fault(text, { dataset }) {
      const [lines, count, length] = [
        pieces(text, "\n"),
        Number(dataset.count),
        Number(dataset.length),
      ];
      if (lines.length > count)
        return tn("Give up to {count} line.", "Give up to {count} lines.", count);
      const isLong = lines.some((line) => line.length > length);
      return isLong
        ? tn("A line may have {count} character.", "A line may have {count} characters.", length)
        : "";
    },
  },
  area: {
    read: (text) => areasIn(text)[0] ?? null,
    write: (area) => writeAreas(area ? [area] : []),
    fault: (text) => faultOfAreas(text, 1),
  },
  areas: {
    read: areasIn,
    write: (areas) => writeAreas(areas ?? []),
    fault: (text) => faultOfAreas(text, MOST_AREAS),
  },
};

const typeOf = (/** @type {Field} */ field) => TYPES[field.dataset.type ?? ""];

/** @type {(whole: any, name: string) => any} A name such as `parts.glider` goes two deep. */
export const valueAt = (whole, name) => name.split(".").reduce((part, key) => part?.[key], whole);

/** @type {(whole: any, name: string, value: unknown) => any} */
export function withValue(whole, name, value) {
  const [key, inner] = name.split(".");
  return { ...whole, [key]: inner ? withValue(whole?.[key], inner, value) : value };
}

/** @param {Field} field */
export const firstValue = (field) =>
  typeOf(field).read(field.defaultValue ?? field.querySelector("option")?.value, field);

/** @type {(field: Field, area: number[], before: any) => unknown} */
export const withArea = (field, area, before) =>
  field.dataset.type === "areas" ? [...(before ?? []), area].slice(-MOST_AREAS) : area;

/**
 * What is typed counts once it is valid, and is left as it was typed.
 * @type {(field: Field, value: () => unknown, set: (value: unknown) => unknown) => void}
 */
export function bindTyped(field, value, set) {
  const { read, write, fault } = typeOf(field);
  field.addEventListener("input", () => {
    field.setCustomValidity(fault?.(field.value, field) ?? "");
    if (field.checkValidity()) set(read(field.value, field));
  });
  field.addEventListener("change", () => field.reportValidity());
  effect(() => {
    const text = write(value() ?? (field.required ? firstValue(field) : null));
    if (text === write(read(field.value, field))) return;
    field.value = text;
    field.setCustomValidity("");
  });
}
