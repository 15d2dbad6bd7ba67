/** A sheet in which text is typed, for the server to make a machine of. */
/** @import {Session} from "../../net/session.js" */

import { Value } from "../../core/value.js";
import { sentence } from "../../core/words.js";
import { remembered } from "../../net/storage.js";
import { bind, bindField, saying } from "../page/dom.js";
import { closeSheets, show } from "../page/panels.js";
import { onSubmit } from "../page/presses.js";
import { playUnlessStill } from "./opening.js";
import { askToReplace, loadSample } from "./replace.js";

/**
 * `source` is the field of `load` that takes the text. `reset` is for each time the sheet opens.
 * @param {Session} session
 * @param {{sheet: string, source: string, name: string, field: HTMLTextAreaElement}} about
 */
export function compileFrom(session, { sheet, source, name, field }) {
  const [draft, problem] = [remembered(source, field.defaultValue), new Value("")];
  bindField(field, draft);
  bind(`${source}-problem`, () => saying(problem.get()));
  draft.onChange(() => problem.set(""));
  /** Putting a mistake right needs no second question. */
  let mayReplace = false;
  async function make() {
    mayReplace = true;
    const { error } = await loadSample(session, { [source]: draft.get() }, { quiet: true });
    problem.set(error ? sentence(error) : "");
    if (error) {
      show(sheet);
      return pointAtMistake(field, error);
    }
    closeSheets();
    playUnlessStill(session);
  }
  onSubmit(`${sheet}-form`, () => (mayReplace ? make() : askToReplace(session, name, make)));
  const reset = () => {
    mayReplace = false;
  };
  return { draft, reset };
}

/** @type {(field: HTMLTextAreaElement, error: string) => void} */
function pointAtMistake(field, error) {
  const [, line, character] = /^(?:line (\d+))?(?:, )?(?:character (\d+))?/.exec(error) ?? [];
  if (!(line || character)) return;
  const [lines, index] = [field.value.split("\n"), Number(line ?? 1) - 1];
  const start = lines.slice(0, index).reduce((sum, text) => sum + text.length + 1, 0);
  const at = start + Number(character ?? 1) - 1;
  field.focus();
  field.setSelectionRange(at, at + (character ? 1 : (lines[index]?.length ?? 0)));
}
