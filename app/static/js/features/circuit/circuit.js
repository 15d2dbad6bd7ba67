/** The sheet in which a formula is typed. */
/** @import {App} from "../../main.js" */

import { tc } from "../../core/words.js";
import { compileFrom } from "../board/compiling.js";
import { byId } from "../page/dom.js";

/** @param {App} app */
export function setUp({ session }) {
  const field = byId("formula", HTMLTextAreaElement);
  const about = {
    sheet: "circuit",
    source: "formula",
    name: tc("subject of: … will replace what is here", "The circuit"),
    field,
  };
  return compileFrom(session, about).reset;
}
