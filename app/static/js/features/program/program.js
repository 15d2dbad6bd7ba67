/** The sheet in which a program is written. */
/** @import {App} from "../../main.js" */

import { t } from "../../core/words.js";
import { compileFrom } from "../board/compiling.js";
import { all, byId } from "../page/dom.js";
import { onPress } from "../page/presses.js";

/** @param {App} app */
export function setUp({ session }) {
  const field = byId("program-text", HTMLTextAreaElement);
  const about = { sheet: "program", source: "program", name: t("the computer"), field };
  const { draft, reset } = compileFrom(session, about);
  const examples = all("[data-example]");
  for (const example of examples) onPress(example, () => draft.set(example.dataset.example ?? ""));

  return () => {
    reset();
    // The board's own program is offered, unless that would lose somebody's writing.
    const source = session.labels.get().console?.program?.source;
    const isExample = examples.some(({ dataset }) => dataset.example === draft.get());
    if (source && isExample) draft.set(`${source.join("\n")}\n`);
  };
}
