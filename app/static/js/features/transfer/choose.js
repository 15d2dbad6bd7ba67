/** @import {App} from "../../main.js" */
/** @import {Preview} from "../../tools/ghost.js" */

import { grouped } from "../../core/numbers.js";
import { sentence, t, tn } from "../../core/words.js";
import { imageOf } from "../../tools/ghost.js";
import { byId, element } from "../page/dom.js";

/** @typedef {{text: string, preview?: Preview, error?: string}} Choice */

/** @param {App} app */
export function setUp({ stage }) {
  /** @type {(choice: Choice, number: number, use: (text: string) => unknown) => HTMLElement} */
  function tile({ text, preview, error = "" }, number, use) {
    const size = preview && `${grouped(preview.width)}×${grouped(preview.height)}`;
    return element(
      "button",
      { type: "button", className: "tile", disabled: !preview, onclick: () => use(text) },
      ...(preview?.width ? [imageOf(preview, stage.theme.mark)] : []),
      element("strong", {}, preview?.name || t("Pattern {number}", { number })),
      element(
        "small",
        {},
        preview ? `${size} · ${preview.full_rule ?? preview.rule}` : sentence(error),
      ),
    );
  }

  /** @param {{choices: Choice[], complete?: boolean, about?: string, use: (text: string) => unknown}} post */
  return ({ choices, complete, about, use }) => {
    const { length } = choices;
    const count = complete
      ? tn("The text holds {count} pattern.", "The text holds {count} patterns.", length)
      : tn(
          "The text holds more than {count} pattern.",
          "The text holds more than {count} patterns.",
          length,
        );
    byId("choose-heading").textContent = about ? t("Clips") : t("Which pattern?");
    byId("choices-count").textContent = about ?? count;
    byId("choices").replaceChildren(...choices.map((choice, at) => tile(choice, at + 1, use)));
  };
}
