/** Writing one label. */
/** @import {Cell} from "../../core/geometry.js" */
/** @import {Label} from "../../core/notes.js" */
/** @import {App} from "../../main.js" */

import { parseDecimal, plain, ungrouped } from "../../core/numbers.js";
import { Value } from "../../core/value.js";
import { sentence, t } from "../../core/words.js";
import { bind, bindField, bindRadios, byId } from "../page/dom.js";
import { bindNumber } from "../page/numbers.js";
import { closeSheets } from "../page/panels.js";
import { onKey, onPress, onSubmit } from "../page/presses.js";
import { toast } from "../page/toast.js";
import { labelAt } from "./labels.js";

const USUAL_SIZE = 18;

/** @type {(text: string) => number} such as 0.25 or -1/4 */
function paceOf(text) {
  const parts = plain(text.trim() || "0").split("/");
  const [top, bottom = 1] = parts.map((part) => parseDecimal(part) ?? Number.NaN);
  return parts.length > 2 ? Number.NaN : top / bottom;
}

/** @param {number} pace */
function written(pace) {
  const under = Array.from({ length: 100 }, (_, n) => n + 1).find(
    (n) => Math.abs(pace * n - Math.round(pace * n)) < 1e-9,
  );
  return under && under > 1 ? `${Math.round(pace * under)}/${under}` : ungrouped(pace);
}

/**
 * Has the next tap on the board choose a cell.
 * @type {(app: App, prompt: string, use: (cell: Cell) => unknown) => void}
 */
export function askForCell({ tools }, prompt, use) {
  closeSheets();
  const withdraw = toast(prompt, {
    label: t("Cancel"),
    run: () => tools.picker.set(null),
    lasting: true,
  });
  tools.picker.set((cell) => {
    tools.picker.set(null);
    withdraw();
    // A dialog that opened now would get the click that ends this tap.
    setTimeout(() => use(cell), 50);
  });
}

/** @param {App} app */
export function setUp(app) {
  const { session, camera } = app;
  const form = byId("label-form", HTMLFormElement);
  const [text, right, down, colour] = Array.from({ length: 4 }, () => new Value(""));
  const size = new Value(/** @type {number | null} */ (USUAL_SIZE));
  const problem = new Value("");
  /** Which label, or where a new one goes. */
  const subject = new Value(/** @type {{key?: string}} */ ({}));
  /** Whether the form holds what could not be saved, which is kept for the next try. */
  let isUnsaved = false;

  /** @param {{type: string}} command */
  async function send(command) {
    const { error } = await session.send(command, { quiet: true });
    isUnsaved = Boolean(error);
    problem.set(error ? sentence(error) : "");
    if (!error) closeSheets();
  }

  /** The command that saves the form, or null once it has said what is wrong. */
  function saving() {
    const words = text.get().trim().replaceAll("\t", " ");
    const track = [right, down].map((pace) => paceOf(pace.get()));
    const paceProblem = track.every(Number.isFinite)
      ? ""
      : t("Type a speed such as {fraction}, {decimal} or 0.", { fraction: "1/4", decimal: -0.5 });
    problem.set(words ? paceProblem : t("Type the label's text."));
    if (problem.get() || !form.reportValidity()) return null;
    const looks = { size: size.get(), colour: colour.get() };
    return { type: "label", ...subject.get(), text: words, track, ...looks };
  }

  for (const [id, value] of Object.entries({ text, right, down })) bindField(`label-${id}`, value);
  bindNumber("label-size", size);
  bindRadios(
    "colour",
    () => colour.get(),
    (chosen) => colour.set(chosen),
  );
  bind("label-problem", () => problem.get());
  for (const id of ["label-remove", "label-move"]) bind(id, () => ({ hidden: !subject.get().key }));
  onSubmit(form, () => {
    const command = saving();
    return command && send(command);
  });
  onKey("label-text", (event) => {
    if (event.key !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    form.requestSubmit();
  });
  onPress("label-remove", () => send({ type: "remove", ...subject.get() }));
  onPress("label-move", () => {
    const command = saving();
    if (!command) return;
    askForCell(app, t("Tap the label's new place"), async ({ x, y }) => {
      isUnsaved = Boolean((await session.send({ ...command, x: `${x}`, y: `${y}` })).error);
    });
  });

  /** @param {Label} [label] */
  function fillFrom(label) {
    text.set(label?.text ?? "");
    size.set(label?.size ?? USUAL_SIZE);
    for (const [axis, pace] of [right, down].entries()) pace.set(written(label?.track[axis] ?? 0));
    colour.set(label?.colour ?? "");
  }

  /** @param {Cell | Label} chosen a label, or a cell that may have one */
  return (chosen) => {
    const label = "key" in chosen ? chosen : labelAt(app, chosen);
    const place = {
      key: undefined,
      x: `${chosen.x}`,
      y: `${chosen.y}`,
      zoom: camera.position.scale,
    };
    isUnsaved &&= subject.get().key === label?.key;
    if (!isUnsaved) fillFrom(label);
    subject.set(label ? { key: label.key } : place);
    problem.set("");
    byId("label-text").focus();
  };
}
