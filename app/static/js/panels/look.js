/** @import {App} from "../main.js" */
import { byId } from "../ui/dom.js";

/** @param {App} app */
export function setUp({ colouring, density, session }) {
  const choice = /** @type {RadioNodeList} */ (byId("look-form", HTMLFormElement).colouring);
  const slider = byId("density", HTMLInputElement);
  choice.value = colouring.get();
  slider.value = String(100 * density.get());
  density.watch((value) => {
    byId("density-value").textContent = `${Math.round(100 * value)}%`;
  });
  byId("look-form").addEventListener("input", () => {
    colouring.set(choice.value);
    density.set(slider.valueAsNumber / 100);
  });
  const envelope = byId("envelope", HTMLInputElement);
  function reflect() {
    const { marks, palette, has_file } = session.status.get();
    envelope.checked = Boolean(marks);
    byId("envelope-field").hidden = has_file || Boolean(palette && !marks);
    byId("colourings").hidden = Boolean(palette);
    byId("drop-marks").hidden = true;
  }
  session.status.watch(reflect);

  /** @type {(marks: string | null, crop: boolean) => Promise<void>} */
  async function mark(marks, crop) {
    const command = { type: "rule", rule: session.status.get().rule, marks, crop };
    const { error, code } = await session.send(command, { quiet: true });
    if (!error) return;
    reflect();
    if (code === "would_lose_states") byId("drop-marks").hidden = false;
    else session.notify(error);
  }
  envelope.addEventListener("change", () => mark(envelope.checked ? "History" : null, false));
  byId("drop-marks-yes").addEventListener("click", () => mark(null, true));
  return reflect;
}
