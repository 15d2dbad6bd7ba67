/** Any circuit: its switches, its lamps, and a truth table that fills in as answers arrive. */
/** @import {Readings} from "../../core/notes.js" */
/** @import {Controls, View} from "./controls.js" */

import { language } from "../../core/locale.js";
import { effect, untracked, Value } from "../../core/value.js";
import { t, tc } from "../../core/words.js";
import { all, bind, draw, element, fromTemplate, passFocus } from "../page/dom.js";
import { onPress } from "../page/presses.js";
import { digitOf } from "./controls.js";

const MOST_TABLED_INPUTS = 6;

/** The library's gates have a lamp that we named. Any other name is from someone's formula. */
const calledSo = (/** @type {string} */ name) =>
  name === "Out" ? tc("The output of a logic gate", "Out") : name;

/** @type {View} */
export function logic(controls) {
  const { switches, lamps, period } = controls.console;
  const inputs = switches
    .map(({ name }) => name)
    .sort(new Intl.Collator(language, { numeric: true }).compare);
  const outputs = lamps.map(({ name }) => name);
  const lit = outputs.map((name) => controls.lamp(name, calledSo(name)));
  const signals = inputs.length
    ? [...inputs.map((name) => controls.toggle(name)), "→", ...lit]
    : lit;
  const view = fromTemplate("machine-logic", { ".signals": signals });
  const hasTable = !period && inputs.length > 0 && inputs.length <= MOST_TABLED_INPUTS;
  if (hasTable) drawTruthTable(controls, view, inputs, outputs);
  else all(".truth", view)[0].remove();
  if (period) return view;
  for (const lamp of lit) draw(lamp, { classes: { waits: true } });
  controls.sayIfWaiting(view);
  return view;
}

/**
 * It lies on its side, with a column for each way to set the switches.
 * @type {(controls: Controls, view: HTMLElement, inputs: string[], outputs: string[]) => void}
 */
function drawTruthTable(controls, view, inputs, outputs) {
  const [body, scroller, fill] = ["tbody", ".scrolls", "button"].map((one) => all(one, view)[0]);
  const cases = Array.from({ length: 2 ** inputs.length }, (_, number) =>
    Object.fromEntries(
      inputs.map((name, at) => [name, Boolean((number >> (inputs.length - 1 - at)) & 1)]),
    ),
  );
  const current = () =>
    cases.findIndex((one) => inputs.every((name) => one[name] === controls.isOn(name)));
  /** The lamps in each case that has been seen, since the circuit was last changed. */
  const seen = new Value({
    wiring: -1,
    lamps: /** @type {Record<number, Readings["lamps"]>} */ ({}),
  });
  const unseen = () => cases.find((_, at) => !seen.get().lamps[at]);
  const isFilling = new Value(false);

  effect(() => {
    const [{ readings, isSettled }, before] = [controls, seen.peek()];
    if (!readings) return;
    const kept = readings.wiring === before.wiring ? before.lamps : {};
    const lamps = isSettled ? { ...kept, [current()]: readings.lamps } : kept;
    if (lamps !== before.lamps) seen.set({ wiring: readings.wiring, lamps });
  });
  effect(() => {
    const next = unseen();
    if (!next) passFocus(fill, scroller);
    draw(fill, { hidden: !(next && controls.session.can("edit")) });
    if (!next) isFilling.set(false);
    else if (isFilling.get() && controls.isSettled) untracked(() => controls.set(next));
  });

  /** @type {(name: string, say: (at: number) => string) => HTMLElement[]} */
  const cells = (name, say) => [
    element("th", { scope: "row" }, calledSo(name)),
    ...cases.map((_, at) => element("td", { ariaCurrent: String(at === current()) }, say(at))),
  ];
  /** @type {(name: string, at: number) => string} */
  const answer = (name, at) => (seen.get().lamps[at] ? digitOf(seen.get().lamps[at][name]) : "?");
  bind(body, () => [
    ...inputs.map((name) => element("tr", {}, ...cells(name, (at) => digitOf(cases[at][name])))),
    ...outputs.map((name) =>
      element("tr", { className: "result" }, ...cells(name, (at) => answer(name, at))),
    ),
  ]);
  bind(fill, () => (isFilling.get() ? t("Stop") : t("Try them all")));
  onPress(fill, () => {
    if (!(isFilling.get() || controls.isSettled)) controls.run();
    isFilling.set(!isFilling.get());
  });
}
