/** Any circuit: its switches, its lamps, and a truth table that fills in as answers arrive. */
/** @import {Controls, View} from "./controls.js" */

import { language, t } from "../../core/words.js";
import { element } from "../page/dom.js";
import { digitOf, row } from "./controls.js";

const MOST_TABLED_INPUTS = 6;

/** @type {View} */
export function logic(controls) {
  const { switches, lamps, period } = controls.console;
  const inputs = switches
    .map(({ name }) => name)
    .sort(new Intl.Collator(language, { numeric: true }).compare);
  const outputs = lamps.map(({ name }) => name);
  const lit = outputs.map((name) => controls.lamp(name));
  const parts = inputs.length ? [...inputs.map((name) => controls.toggle(name)), "→", ...lit] : lit;
  if (period) return [row(...parts)];
  for (const lamp of lit) lamp.classList.add("waits");
  const hasTable = inputs.length > 0 && inputs.length <= MOST_TABLED_INPUTS;
  return [
    row(...parts, controls.waiting()),
    ...(hasTable ? [truthTable(controls, inputs, outputs)] : []),
  ];
}

/**
 * It lies on its side, with a column for each way to set the switches.
 * @type {(controls: Controls, inputs: string[], outputs: string[]) => HTMLElement}
 */
function truthTable(controls, inputs, outputs) {
  const cases = Array.from({ length: 2 ** inputs.length }, (_, number) =>
    Object.fromEntries(
      inputs.map((name, at) => [name, Boolean((number >> (inputs.length - 1 - at)) & 1)]),
    ),
  );
  /** @type {Map<number, Record<string, boolean | null>>} the lamps, for the cases that were seen */
  const seen = new Map();
  const body = element("tbody");
  const table = element("table", { id: "truth-table", ariaLabel: t("Truth table") }, body);
  const scroller = element("div", { className: "scrolls", tabIndex: 0 }, table);
  const fill = element("button", { type: "button" });
  let [wiring, isFilling] = [-1, false];

  /** @type {(name: string, say: (at: number) => string, current: number) => HTMLElement} */
  const line = (name, say, current) =>
    element(
      "tr",
      { className: outputs.includes(name) ? "result" : "" },
      element("th", { scope: "row" }, name),
      ...cases.map((_, at) => element("td", { ariaCurrent: String(at === current) }, say(at))),
    );

  controls.watch((readings) => {
    if (readings && readings.wiring !== wiring) {
      wiring = readings.wiring;
      seen.clear();
    }
    const current = cases.findIndex((one) =>
      inputs.every((name) => one[name] === controls.isOn(name)),
    );
    if (readings && controls.isSettled) seen.set(current, readings.lamps);
    const unseen = cases.find((_, at) => !seen.has(at));
    isFilling &&= Boolean(unseen);
    fill.textContent = isFilling ? t("Stop") : t("Try them all");
    if (!unseen && document.activeElement === fill) scroller.focus();
    fill.hidden = !(unseen && controls.canEdit);
    const answer = (/** @type {string} */ name, /** @type {number} */ at) =>
      seen.has(at) ? digitOf(seen.get(at)?.[name]) : "?";
    body.replaceChildren(
      ...inputs.map((name) => line(name, (at) => digitOf(cases[at][name]), current)),
      ...outputs.map((name) => line(name, (at) => answer(name, at), current)),
    );
    if (isFilling && unseen && controls.isSettled) controls.set(unseen);
  });
  fill.addEventListener("click", () => {
    isFilling = !isFilling;
    if (isFilling && !controls.isSettled) controls.run();
    controls.refresh();
  });
  return row(scroller, fill);
}
