/** The bar of states to draw with. It is loaded when a board first has more than two. */
/** @import {App} from "../../main.js" */
import { bind, byId, element } from "../page/dom.js";
import { dropFocus, onKey } from "../page/presses.js";

const MOST_WITH_NAMES = 8;

/** @param {App} app */
export function setUp({ session, stage, tools }) {
  const bar = byId("palette");
  const { state, isErasing } = tools.pen;

  /** @type {(name: string, number: number) => HTMLElement} */
  function choice(name, number) {
    const swatch = element("i", { className: "swatch" });
    if (number) swatch.append(stage.icons.get()?.of(number) ?? "");
    swatch.style.background = stage.theme.states[number];
    const radio = element("input", {
      type: "radio",
      name: "state",
      ariaLabel: `${number} ${name}`.trim(),
      checked: number === state.get(),
      onchange: () => state.set(number),
      onclick: () => isErasing.set(false),
    });
    const words = [element("b", {}, String(number)), element("span", {}, name)];
    return element("label", { className: "chip", title: name }, radio, swatch, ...words);
  }

  function fill() {
    if (state.get() >= session.stateNames.length) state.set(1);
    bar.replaceChildren(...session.stateNames.map(choice));
    bar.classList.toggle("many", session.stateNames.length > MOST_WITH_NAMES);
  }
  stage.recoloured.watch(fill);
  stage.icons.onChange(fill);
  bind(bar, () => ({
    hidden: !session.stateNames.length || tools.chosen.get() !== "draw" || tools.held !== null,
  }));
  onKey(bar, (event) => event.key === "Escape" && dropFocus());
}
