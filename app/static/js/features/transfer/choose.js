/** @import {App} from "../../main.js" */
/** @import {Preview} from "../../tools/ghost.js" */

import { grouped } from "../../core/numbers.js";
import { dotted, sentence, t, tn } from "../../core/words.js";
import { imageOf } from "../../tools/ghost.js";
import { draw, fromTemplate } from "../page/dom.js";

/** @typedef {{text: string, preview?: Preview, error?: string}} Choice */

/** @param {App} app */
export function setUp({ stage }) {
  /** @type {(choice: Choice, number: number, use: (text: string) => unknown) => HTMLElement} */
  function tile({ text, preview, error = "" }, number, use) {
    const size = preview && `${grouped(preview.width)}×${grouped(preview.height)}`;
    const choice = fromTemplate("choice", {
      "&": { disabled: !preview, onclick: () => use(text) },
      strong: preview?.name || t("Pattern {number}", { number }),
      small: preview ? dotted(size, preview.full_rule ?? preview.rule) : sentence(error),
    });
    if (preview?.width) choice.prepend(imageOf(preview, stage.theme.mark));
    return choice;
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
    draw("choose-heading", about ? t("Clips") : t("Which pattern?"));
    draw("choices-count", about ?? count);
    draw(
      "choices",
      choices.map((choice, at) => tile(choice, at + 1, use)),
    );
  };
}
