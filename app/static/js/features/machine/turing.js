/** The Turing machine: its tape, head and state, and the table of its program. */
/** @import {Readings} from "../../core/notes.js" */
/** @import {Controls, View} from "./controls.js" */

import { t, tn } from "../../core/words.js";
import { all, bind, bindList, fromTemplate } from "../page/dom.js";
import { digitOf } from "./controls.js";
import { range } from "./readouts.js";

/** @type {View} */
export function turing(controls) {
  const count = controls.console.lamps.filter(({ name }) => name.startsWith("tape")).length;
  const squares = range(count, 1);
  const view = fromTemplate("machine-turing", {
    summary: tn(
      "Program (the tape has only {count} square)",
      "Program (the tape has only {count} squares)",
      count,
    ),
  });

  /** @type {(selector: string, mark: (lamps: Readings["lamps"], square: number) => string) => void} */
  const drawRow = (selector, mark) =>
    bindList(all(selector, view)[0], () => {
      const { settled, lamps = {} } = controls.readings ?? {};
      return squares.map((at) => [at, { "&": settled ? mark(lamps, at) : "·" }]);
    });
  drawRow(".heads", (lamps, at) => (lamps[`head${at}`] ? "▼" : "\u00a0"));
  drawRow(".result", (lamps, at) => digitOf(lamps[`tape${at}`]));
  controls.say(view, "#turing-state", ({ lamps, settled }) => {
    if (!settled) return t("Starting…");
    if (lamps.halted) return t("Halted");
    return squares.some((at) => lamps[`head${at}`])
      ? t("State {state}", { state: lamps.B ? "B" : "A" })
      : t("No head on the tape");
  });
  for (const field of view.querySelectorAll("select")) bindChoice(controls, field);
  // On a phone it opens below the edge of the card.
  for (const details of view.querySelectorAll("details"))
    details.ontoggle = () => details.open && details.scrollIntoView({ block: "nearest" });
  return view;
}

/**
 * A change starts the machine again, on a blank tape.
 * @type {(controls: Controls, field: HTMLSelectElement) => void}
 */
function bindChoice(controls, field) {
  /** @type {(term: string) => [string, boolean]} */
  const setting = (term) => [`${field.name}_${term.slice(1)}`, term.startsWith("+")];
  const options = [...field.options].map(({ dataset }) =>
    `${dataset.sets}`.split(" ").map(setting),
  );
  bind(field, () => ({
    selectedIndex: options.findIndex((one) =>
      one.every(([name, on]) => controls.isOn(name) === on),
    ),
    disabled: !controls.isLive,
  }));
  field.onchange = () =>
    controls.set(Object.fromEntries(options[field.selectedIndex]), { restart: true });
}
