/** @import {App} from "../main.js" */
import { byId } from "../ui/dom.js";

/** @param {App} app */
export function setUp({ colouring, density }) {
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
  return () => {};
}
