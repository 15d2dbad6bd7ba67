/** @import {App} from "../../main.js" */

import { formatted } from "../../core/numbers.js";
import { effect, Value } from "../../core/value.js";
import { softensFlashes } from "../board/flashing.js";
import { bind, bindField, byId, draw } from "../page/dom.js";
import { onClose } from "../page/panels.js";
import { onPress } from "../page/presses.js";
import { offerLooks } from "./choices.js";

/** @param {App} app */
export function setUp(app) {
  const { session } = app;
  const { density } = app.preferences;
  const [slider, envelope] = ["density", "envelope"].map((id) => byId(id, HTMLInputElement));
  /** What the server has been asked to do with the marks, until it answers. */
  const wantsMarks = new Value(/** @type {boolean | null} */ (null));
  const wouldLoseMarks = new Value(false);

  /** @type {(marks: string | null, crop: boolean) => Promise<void>} */
  async function mark(marks, crop) {
    wantsMarks.set(marks !== null);
    const command = { type: "rule", rule: session.status.get().rule, marks, crop };
    const { error, code } = await session.send(command, { quiet: true });
    if (error) wantsMarks.set(null);
    wouldLoseMarks.set(code === "would_lose_states");
    if (error && !wouldLoseMarks.get()) session.notify(error);
  }

  effect(() => {
    const { marks, palette, has_file } = session.status.get();
    draw(envelope, { checked: wantsMarks.get() ?? Boolean(marks) });
    draw("envelope-field", { hidden: has_file || Boolean(palette && !marks) });
    draw("colourings", { hidden: Boolean(palette) });
    draw("drop-marks", { hidden: !(marks && wouldLoseMarks.get()) });
  });
  bindField("soften", softensFlashes);
  bind(slider, () => ({ value: String(Math.round(100 * density.get())) }));
  bind("density-value", () => formatted(density.get(), { style: "percent" }));

  session.status.onChange(() => wantsMarks.set(null));
  slider.addEventListener("input", () => density.set(slider.valueAsNumber / 100));
  envelope.addEventListener("change", () => mark(envelope.checked ? "History" : null, false));
  onPress("drop-marks-yes", () => mark(null, true));
  onClose("look", () => wouldLoseMarks.set(false));
  return offerLooks(app);
}
