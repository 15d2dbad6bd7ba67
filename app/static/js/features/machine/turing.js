/** The Turing machine: its tape, head and state, and the table of its program. */
/** @import {Readings} from "../../core/notes.js" */
/** @import {Controls, View} from "./controls.js" */

import { t, tc, tn } from "../../core/words.js";
import { element } from "../page/dom.js";
import { digitOf, row } from "./controls.js";
import { range } from "./readouts.js";

/** @type {Record<string, Record<string, Record<string, boolean>>>} each choice's switches */
const COLUMNS = {
  [tc("Turing machine", "Write")]: { 0: { writes: false }, 1: { writes: true } },
  [tc("Turing machine", "Move")]: { [t("Left")]: { right: false }, [t("Right")]: { right: true } },
  [t("Then")]: {
    A: { to_B: false, halts: false },
    B: { to_B: true, halts: false },
    [t("Halt")]: { halts: true },
  },
};

/** @type {View} */
export function turing(controls) {
  const count = controls.console.lamps.filter(({ name }) => name.startsWith("tape")).length;
  const squares = range(count, 1);
  /** @type {(say: (readings: Readings, square: number) => string) => HTMLElement[]} */
  const cells = (say) =>
    squares.map((at) =>
      element(
        "td",
        {},
        controls.text((one) => (one.settled ? say(one, at) : "·"), { ariaLive: "off" }),
      ),
    );
  const tape = element(
    "table",
    { id: "tape", dir: "ltr", ariaLabel: t("The head, and the tape under it") },
    element("tr", {}, ...cells(({ lamps }, at) => (lamps[`head${at}`] ? "▼" : "\u00a0"))),
    element(
      "tr",
      { className: "result" },
      ...cells(({ lamps }, at) => digitOf(lamps[`tape${at}`])),
    ),
  );
  /** @param {Readings} readings */
  function state({ lamps, settled }) {
    if (!settled) return t("Starting…");
    if (lamps.halted) return t("Halted");
    return squares.some((at) => lamps[`head${at}`])
      ? t("State {state}", { state: lamps.B ? "B" : "A" })
      : t("No head on the tape");
  }
  const status = element("b", {}, controls.text(state, { id: "turing-state", ariaLive: "off" }));
  const summary = element(
    "summary",
    {},
    tn(
      "Program (the tape has only {count} square)",
      "Program (the tape has only {count} squares)",
      count,
    ),
  );
  // On a phone it opens below the edge of the card.
  const ontoggle = () => details.open && details.scrollIntoView({ block: "nearest" });
  const details = element("details", { ontoggle }, summary, program(controls));
  return [row(tape, status), details];
}

/** @param {Controls} controls */
function program(controls) {
  const headings = [t("In state"), ...Object.keys(COLUMNS)].map((text) => element("th", {}, text));
  const lines = ["A0", "A1", "B0", "B1"].map((entry) =>
    element(
      "tr",
      {},
      element(
        "th",
        { scope: "row" },
        t("{state}, on {symbol}", { state: entry[0], symbol: entry[1] }),
      ),
      ...Object.keys(COLUMNS).map((column) => element("td", {}, choice(controls, entry, column))),
    ),
  );
  return element("table", {}, element("tr", {}, ...headings), ...lines);
}

/**
 * A change starts the machine again, on a blank tape.
 * @type {(controls: Controls, entry: string, column: string) => HTMLElement}
 */
function choice(controls, entry, column) {
  const options = Object.values(COLUMNS[column]).map((switches) =>
    Object.entries(switches).map(([name, on]) => /** @type {const} */ ([`${entry}_${name}`, on])),
  );
  const onchange = () =>
    controls.set(Object.fromEntries(options[field.selectedIndex]), { restart: true });
  const field = element(
    "select",
    {
      ariaLabel: t("{column}, in state {state} on {symbol}", {
        column,
        state: entry[0],
        symbol: entry[1],
      }),
      onchange,
    },
    ...Object.keys(COLUMNS[column]).map((text) => element("option", {}, text)),
  );
  controls.watch((readings) => {
    const chosen = options.findIndex((one) =>
      one.every(([name, on]) => controls.isOn(name) === on),
    );
    if (field.selectedIndex !== chosen) field.selectedIndex = chosen;
    field.disabled = !(readings && controls.canEdit);
  });
  return field;
}
