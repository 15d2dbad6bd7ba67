/** The library's smaller views. Each only puts into words what the lamps say. */
/** @import {Readings} from "../../core/notes.js" */
/** @import {Controls, View} from "./controls.js" */

import { listed, t } from "../../core/words.js";
import { requestJson } from "../../net/http.js";
import { element, phrase } from "../page/dom.js";
import { row } from "./controls.js";

// The lit segments of each digit, lettered clockwise from the top, with g in the middle.
const DIGITS = "abcdef bc abdeg abcdg bcfg acdfg acdefg abc abcdefg abcdfg".split(" ");
const SELF_CONSTRUCTING = {
  "golly/HashLife/linear-propagator-p237228340.mc.gz": t("the linear propagator"),
  "golly/HashLife/demonoid-c512-hashlife-friendly.mc.gz": t("the Demonoid"),
};

/** @type {(count: number, from?: number) => number[]} */
export const range = (count, from = 0) => Array.from({ length: count }, (_, at) => at + from);
/** @type {(bits: number, isOn: (bit: number) => unknown) => number} */
const numberOf = (bits, isOn) =>
  range(bits).reduce((sum, bit) => sum + (isOn(bit) ? 2 ** bit : 0), 0);

/** @type {View} */
export function adder(controls) {
  const sum = (/** @type {Readings} */ { lamps }) =>
    controls.isSettled ? String(numberOf(5, (bit) => lamps[`sum${bit}`])) : "…";
  const total = controls.text(sum, { id: "sum", className: "readout" });
  return [row(number(controls, "a"), "+", number(controls, "b"), "=", total, controls.waiting())];
}

/** @type {(controls: Controls, name: string) => HTMLElement} */
function number(controls, name) {
  const bits = range(4);
  const onchange = () =>
    controls.set(
      Object.fromEntries(
        bits.map((bit) => [name + bit, Boolean((field.selectedIndex >> bit) & 1)]),
      ),
    );
  const options = range(16).map((value) => element("option", {}, String(value)));
  const field = element(
    "select",
    { ariaLabel: t("Number {name}", { name }), onchange },
    ...options,
  );
  controls.watch((readings) => {
    const value = numberOf(4, (bit) => controls.isOn(name + bit));
    if (field.selectedIndex !== value) field.selectedIndex = value;
    field.disabled = !(readings && controls.canEdit);
  });
  return field;
}

/** @type {View} */
export const memory = (controls) => [
  row(
    ...range(4, 1).map((at) => controls.toggle(`in${at}`, `#${at}`)),
    controls.toggle("write", t("Write")),
  ),
  row(t("It holds"), ...range(4, 1).map((at) => controls.lamp(`bit${at}`, ""))),
];

/** @type {View} */
export function clock(controls) {
  /** @type {(readings: Readings, place: string) => string} */
  function digit({ lamps }, place) {
    const lit = [..."abcdefg"].filter((segment) => lamps[`${place}_${segment}`]).join("");
    return DIGITS.includes(lit) ? String(DIGITS.indexOf(lit)) : "·";
  }
  const time = (/** @type {Readings} */ readings) =>
    digit(readings, "tens") + digit(readings, "ones");
  return [
    row(
      t("The segments read"),
      controls.text(time, { id: "time", className: "readout", ariaLive: "off" }),
    ),
  ];
}

/** @type {View} */
export function sieve(controls) {
  const numbers = controls.console.lamps.filter(({ since }) => since).map(({ name }) => name);
  /** @param {Readings} readings */
  function progress({ lamps }) {
    const latest = numbers.findLast((name) => lamps[name] !== null);
    if (!latest) return t("The first number is on its way.");
    return latest === numbers.at(-1)
      ? t("It ends at {number}.", { number: latest })
      : t("Tried up to {number}.", { number: latest });
  }
  const primes = (/** @type {Readings} */ { lamps }) =>
    listed(numbers.filter((name) => lamps[name]));
  const found = element("b", {}, controls.text(primes, { id: "primes", ariaLive: "off" }));
  return [row(controls.text(progress, { className: "quiet", ariaLive: "off" }), found)];
}

/** @type {View} */
export const exhibit = () => [];

/** @type {View} */
export function replicator({ session }) {
  const words = t("Patterns that build copies of themselves under Conway's own rule are vast.");
  const more = element("p", { className: "quiet" }, words);
  const { root } = session.setup;
  for (const [id, name] of Object.entries(SELF_CONSTRUCTING)) {
    const href = `${root}?pattern=${encodeURIComponent(id)}`;
    const link = element("a", { href, target: "_blank" }, name);
    requestJson(`${root}api/library/${id}/preview`).then(
      () => more.append(" ", ...phrase(t("See {link}."), { link })),
      () => {}, // Golly's collection is not installed
    );
  }
  return [more];
}
