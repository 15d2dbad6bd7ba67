/** Writing one label. */
/** @import {Cell} from "../../core/geometry.js" */
/** @import {Label} from "../../core/notes.js" */
/** @import {App} from "../../main.js" */

import { sentence, t } from "../../core/words.js";
import { byId } from "../page/dom.js";
import { closeSheets } from "../page/panels.js";
import { onPress, onSubmit } from "../page/presses.js";
import { toast } from "../page/toast.js";
import { labelAt } from "./labels.js";

/** @type {(text: string) => number} such as 0.25 or -1/4 */
function paceOf(text) {
  const [top, bottom = "1", ...rest] = text.replace("−", "-").split("/");
  return rest.length ? Number.NaN : Number(top) / Number(bottom);
}

/** @param {number} pace */
function written(pace) {
  const under = Array.from({ length: 100 }, (_, n) => n + 1).find(
    (n) => Math.abs(pace * n - Math.round(pace * n)) < 1e-9,
  );
  return under && under > 1 ? `${Math.round(pace * under)}/${under}` : String(pace);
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
  const text = byId("label-text", HTMLTextAreaElement);
  const [size, right, down] = ["size", "right", "down"].map((id) =>
    byId(`label-${id}`, HTMLInputElement),
  );
  const colour = /** @type {RadioNodeList} */ (form.colour);
  /** @type {object} which label, or where a new one goes */
  let subject = {};

  /** @param {{type: string}} command */
  async function send(command) {
    const { error } = await session.send(command, { quiet: true });
    byId("label-problem").textContent = error ? sentence(error) : "";
    if (!error) closeSheets();
  }

  /** The command that saves the form, or null once it has said what is wrong. */
  function saving() {
    const words = text.value.trim().replaceAll("\t", " ");
    const track = [right, down].map(({ value }) => paceOf(value));
    const problem =
      (!words && t("Type the label's text.")) ||
      (!track.every(Number.isFinite) && t("Type a speed such as 1/4, -0.5 or 0."));
    byId("label-problem").textContent = problem || "";
    if (problem || !form.reportValidity()) return null;
    const chosen = form.querySelector("[name=colour]:checked") ? { colour: colour.value } : {};
    return { type: "label", ...subject, text: words, size: size.valueAsNumber, track, ...chosen };
  }

  onSubmit("label-form", () => {
    const command = saving();
    return command && send(command);
  });
  text.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  });
  onPress("label-remove", () => send({ type: "remove", ...subject }));
  byId("label-move").addEventListener("click", () => {
    const command = saving();
    if (!command) return;
    askForCell(app, t("Tap the label's new place"), ({ x, y }) =>
      session.send({ ...command, x: `${x}`, y: `${y}` }),
    );
  });

  /** @param {Cell | Label} chosen a label, or a cell that may have one */
  return (chosen) => {
    const label = "key" in chosen ? chosen : labelAt(app, chosen);
    const place = { x: `${chosen.x}`, y: `${chosen.y}`, zoom: camera.position.scale };
    subject = label ? { key: label.key } : place;
    form.reset();
    if (label) {
      [text.value, size.value] = [label.text, String(label.size)];
      [right.value, down.value] = label.track.map(written);
      for (const radio of /** @type {Iterable<HTMLInputElement>} */ (colour)) {
        radio.checked = radio.value === (label.colour ?? "");
      }
    }
    byId("label-problem").textContent = "";
    for (const id of ["label-remove", "label-move"]) byId(id).hidden = !label;
    text.focus();
  };
}
