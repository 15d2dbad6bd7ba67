/** The library's smaller views. Each only puts into words what the lamps say. */
/** @import {Readings} from "../../core/notes.js" */
/** @import {View} from "./controls.js" */

import { grouped } from "../../core/numbers.js";
import { listed, t, tc } from "../../core/words.js";
import { requestJson } from "../../net/http.js";
import { bind, element, fromTemplate, phrase } from "../page/dom.js";

// The lit segments of each digit, lettered clockwise from the top, with g in the middle.
const DIGITS = "abcdef bc abdeg abcdg bcfg acdfg acdefg abc abcdefg abcdfg".split(" ");
const SELF_CONSTRUCTING = {
  "linear-propagator": tc("goes into: See {link}.", "the linear propagator"),
  "golly/HashLife/demonoid-c512-hashlife-friendly.mc.gz": tc(
    "goes into: See {link}.",
    "the Demonoid",
  ),
};

/** @type {(count: number, from?: number) => number[]} */
export const range = (count, from = 0) => Array.from({ length: count }, (_, at) => at + from);
/** @type {(bits: number, isOn: (bit: number) => unknown) => number} */
const numberOf = (bits, isOn) =>
  range(bits).reduce((sum, bit) => sum + (isOn(bit) ? 2 ** bit : 0), 0);

/** @type {View} */
export function adder(controls) {
  const view = fromTemplate("machine-adder");
  for (const field of view.querySelectorAll("select")) {
    const { name } = field;
    const setting = (/** @type {number} */ bit) => [
      name + bit,
      (field.selectedIndex >> bit) % 2 > 0,
    ];
    field.onchange = () => controls.set(Object.fromEntries(range(4).map(setting)));
    bind(field, () => ({
      selectedIndex: numberOf(4, (bit) => controls.isOn(name + bit)),
      disabled: !controls.isLive,
    }));
  }
  controls.say(view, "#sum", ({ lamps }) =>
    controls.isSettled ? String(numberOf(5, (bit) => lamps[`sum${bit}`])) : "…",
  );
  controls.sayIfWaiting(view);
  return view;
}

/** @type {View} */
export const memory = (controls) =>
  fromTemplate("machine-memory", {
    ".signals": [
      ...range(4, 1).map((at) => controls.toggle(`in${at}`, `#${at}`)),
      controls.toggle("write", tc("a memory's switch", "Write")),
    ],
    ".bits": range(4, 1).map((at) => controls.lamp(`bit${at}`, "")),
  });

/** @type {View} */
export function clock(controls) {
  /** @type {(readings: Readings, place: string) => string} */
  function digit({ lamps }, place) {
    const lit = [..."abcdefg"].filter((segment) => lamps[`${place}_${segment}`]).join("");
    return DIGITS.includes(lit) ? String(DIGITS.indexOf(lit)) : "·";
  }
  const view = fromTemplate("machine-clock");
  controls.say(view, "#time", (readings) => digit(readings, "tens") + digit(readings, "ones"));
  return view;
}

/** @type {View} */
export function sieve(controls) {
  const numbers = controls.console.lamps.filter(({ since }) => since).map(({ name }) => name);
  const view = fromTemplate("machine-sieve");
  controls.say(view, ".quiet", ({ lamps }) => {
    const latest = numbers.findLast((name) => lamps[name] !== null);
    if (!latest) return t("The first number is on its way.");
    return latest === numbers.at(-1)
      ? t("It ends at {number}.", { number: Number(latest) })
      : t("Tried up to {number}.", { number: Number(latest) });
  });
  controls.say(view, "#primes", ({ lamps }) =>
    listed(numbers.filter((name) => lamps[name]).map((name) => grouped(Number(name)))),
  );
  return view;
}

/** @type {View} */
export const exhibit = () => element("div");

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
  return more;
}
