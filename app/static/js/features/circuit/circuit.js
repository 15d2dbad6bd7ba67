/** The sheet in which a formula is typed. */
/** @import {App} from "../../main.js" */

import { t } from "../../core/words.js";
import { compileFrom } from "../board/compiling.js";
import { all, byId } from "../page/dom.js";
import { onPress } from "../page/presses.js";

/** @param {App} app */
export function setUp({ session }) {
  const field = byId("formula", HTMLTextAreaElement);
  const about = { sheet: "circuit", source: "formula", name: t("the circuit"), field };
  const { draft, reset } = compileFrom(session, about);
  for (const example of all("[data-formula]"))
    onPress(example, () => draft.set(example.dataset.formula ?? ""));
  return reset;
}
