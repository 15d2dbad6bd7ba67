/** The sheet in which a formula is typed. */
/** @import {App} from "../../main.js" */

import { t } from "../../core/words.js";
import { compileFrom } from "../board/compiling.js";
import { byId } from "../page/dom.js";

/** @param {App} app */
export function setUp({ session }) {
  const field = byId("formula", HTMLTextAreaElement);
  const about = { sheet: "circuit", source: "formula", name: t("the circuit"), field };
  return compileFrom(session, about).reset;
}
