/** The Turing machine: its tape, head and state, and the table of its program. */
/** @import {Readings} from "../../core/notes.js" */
/** @import {Controls, View} from "./controls.js" */

import { derived } from "../../core/value.js";
import { t, tc, tn } from "../../core/words.js";
import { all, bind, bindList, fromTemplate } from "../page/dom.js";
import { digitOf } from "./controls.js";
import { range } from "./readouts.js";

const FIRST_SQUARE = 5;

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
    if (lamps.halted) return tc("Turing machine", "Halted");
    return squares.some((at) => lamps[`head${at}`])
      ? tc("Turing machine", "State {state}", { state: lamps.B ? "B" : "A" })
      : t("No head on the tape");
  });
  controls.say(view, "#turing-steps", ({ settled }) =>
    // Translators: of a lesson, or of a Turing machine.
    settled ? tn("{count} step", "{count} steps", stepsOf(controls, count)) : "",
  );
  controls.pauseWhen(derived(() => Boolean(controls.isSettled && controls.readings?.lamps.halted)));
  controls.offer(view, "#run-again", async () => (await controls.rewind()) && controls.run());
  for (const field of view.querySelectorAll("select")) bindChoice(controls, field);
  // On a phone it opens below the edge of the card.
  for (const details of view.querySelectorAll("details"))
    details.ontoggle = () => details.open && details.scrollIntoView({ block: "nearest" });
  return view;
}

/**
 * One for each tick of its clock. That goes on when it has stopped, so then its table says when.
 * @type {(controls: Controls, squares: number) => number}
 */
function stepsOf(controls, squares) {
  const { settles_at, period, rest = 0 } = controls.console;
  // The lamps show a tick from `rest` generations before it.
  const ticks = Number((controls.age + BigInt(rest - settles_at)) / BigInt(period));
  const lit = Object.entries(controls.readings?.lamps ?? {}).filter(([, isLit]) => isLit);
  const hasHead = lit.some(([name]) => name.startsWith("head"));
  if (hasHead && !controls.readings?.lamps.halted) return ticks;
  const ones = new Set();
  let [state, head, steps] = ["A", FIRST_SQUARE, 0];
  // Any longer, and it has been in some position twice.
  const longest = Math.min(ticks, 2 * squares * 2 ** squares);
  while (state && head >= 1 && head <= squares && steps < longest) {
    const entry = `${state}${digitOf(ones.has(head))}`;
    const [writes, right, toB, halts] = ["writes", "right", "to_B", "halts"].map((action) =>
      controls.isOn(`${entry}_${action}`),
    );
    if (writes) ones.add(head);
    else ones.delete(head);
    [state, head, steps] = [halts ? "" : toB ? "B" : "A", head + (right ? 1 : -1), steps + 1];
  }
  return steps;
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
