/** A sheet in which text is typed, for the server to make a machine of. */
/** @import {Session} from "../../net/session.js" */

import { plain } from "../../core/numbers.js";
import { Value } from "../../core/value.js";
import { sentence, t } from "../../core/words.js";
import { remembered } from "../../net/storage.js";
import { confirmThen } from "../page/confirm.js";
import { all, bind, bindField, focusUnlessTouching, saying } from "../page/dom.js";
import { closeSheets, show } from "../page/panels.js";
import { onPress, onSubmit } from "../page/presses.js";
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
      return pointAtMistake(field, source, error);
    }
    closeSheets();
    playUnlessStill(session);
  }
  onSubmit(`${sheet}-form`, () => (mayReplace ? make() : askToReplace(session, name, make)));
  const reset = () => {
    mayReplace = false;
    focusUnlessTouching(field);
    field.selectionStart = field.selectionEnd; // or the first key would replace it all
  };
  const examples = all(`#${sheet}-form [data-example]`);
  const isOwnWriting = () =>
    Boolean(draft.get().trim()) &&
    ![field.defaultValue, ...examples.map(({ dataset }) => dataset.example)].includes(draft.get());
  for (const button of examples) {
    const take = () => replaceText(field, draft, button.dataset.example ?? "");
    const [question, loss] = [t("Replace what you have typed?"), t("The example takes its place.")];
    onPress(button, () =>
      isOwnWriting() ? confirmThen(question, loss, t("Replace"), take) : take(),
    );
  }
  return { draft, reset, isOwnWriting };
}

/**
 * As if it were typed, so that Ctrl+Z takes it back. On a phone, that would bring up the keyboard.
 * @type {(field: HTMLTextAreaElement, draft: Value<string>, text: string) => void}
 */
function replaceText(field, draft, text) {
  focusUnlessTouching(field);
  const isSelected = field.selectionEnd - field.selectionStart === field.value.length;
  if (document.activeElement === field && isSelected)
    document.execCommand("insertText", false, text);
  draft.set(text);
}

/** @type {(field: HTMLTextAreaElement, source: string, error: string) => void} */
function pointAtMistake(field, source, error) {
  // In any language it begins with its place: a program's line, or a formula's character after any line.
  const place =
    /^\D{0,20}\d[^:：]{0,30}(?=[:：])/.exec(plain(error))?.[0].match(/\d+(?:\D\d{3})*/g) ?? [];
  const numbers = place.map((one) => Number(one.replace(/\D/g, "")));
  const character = source === "formula" ? numbers.pop() : undefined;
  const [line] = numbers;
  if (!(line || character)) return;
  const [lines, index] = [field.value.split("\n"), (line ?? 1) - 1];
  const start = lines.slice(0, index).reduce((sum, text) => sum + text.length + 1, 0);
  const at = start + (character ?? 1) - 1;
  field.focus();
  field.setSelectionRange(at, at + (character ? 1 : (lines[index]?.length ?? 0)));
}
