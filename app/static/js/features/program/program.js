/** The sheet in which a program is written. */
/** @import {App} from "../../main.js" */

import { tc } from "../../core/words.js";
import { compileFrom } from "../board/compiling.js";
import { bind, byId } from "../page/dom.js";

/** @param {App} app */
export function setUp({ session }) {
  const field = byId("program-text", HTMLTextAreaElement);
  const about = {
    sheet: "program",
    source: "program",
    name: tc("subject of: … will replace what is here", "The computer"),
    field,
  };
  const { draft, reset, isOwnWriting } = compileFrom(session, about);
  bind("program-lines", () =>
    draft
      .get()
      .split("\n")
      .map((_, at) => at + 1)
      .join("\n"),
  );
  field.addEventListener("scroll", () => byId("program-lines").scrollTo(0, field.scrollTop));
  field.addEventListener("beforeinput", (event) => {
    if (event.inputType !== "insertLineBreak") return;
    const indent = indentAfter(field.value.slice(0, field.selectionStart));
    // Unlike setting the value, this can be undone.
    if (indent && document.execCommand("insertText", false, `\n${indent}`)) event.preventDefault();
  });

  return () => {
    reset();
    // The board's own program is offered, unless that would lose somebody's writing.
    const source = session.labels.get().console?.program?.source;
    if (source && !isOwnWriting()) draft.set(`${source.join("\n")}\n`);
  };
}

/** @param {string} text all that comes before a new line */
function indentAfter(text) {
  const line = text.slice(text.lastIndexOf("\n") + 1);
  const indent = line.slice(0, line.length - line.trimStart().length);
  const deeper = indent.includes("\t") ? "\t" : "    ";
  return /^[^#]*:\s*(#.*)?$/.test(line) ? indent + deeper : indent;
}
