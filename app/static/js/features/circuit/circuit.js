/** The sheet in which a formula is typed. */
/** @import {App} from "../../main.js" */

import { Value } from "../../core/value.js";
import { sentence, t } from "../../core/words.js";
import { remembered } from "../../net/storage.js";
import { playUnlessStill } from "../board/opening.js";
import { askToReplace, loadSample } from "../board/replace.js";
import { all, bind, bindField, byId } from "../page/dom.js";
import { closeSheets, show } from "../page/panels.js";
import { onPress, onSubmit } from "../page/presses.js";

/** @param {App} app */
export function setUp({ session }) {
  const field = byId("formula", HTMLTextAreaElement);
  const [draft, problem] = [remembered("formula", field.defaultValue), new Value("")];
  bindField(field, draft);
  bind("formula-problem", () => problem.get());
  draft.onChange(() => problem.set(""));
  for (const example of all("[data-formula]"))
    onPress(example, () => draft.set(example.dataset.formula ?? ""));
  /** Putting a mistake right needs no second question. */
  let mayReplace = false;
  async function make() {
    mayReplace = true;
    const { error } = await loadSample(session, { formula: draft.get() }, { quiet: true });
    problem.set(error ? sentence(error) : "");
    if (error) {
      show("circuit");
      return pointAtMistake(field, error);
    }
    closeSheets();
    playUnlessStill(session);
  }
  onSubmit("circuit-form", () =>
    mayReplace ? make() : askToReplace(session, t("the circuit"), make),
  );
  return () => {
    mayReplace = false;
  };
}

/** @type {(field: HTMLTextAreaElement, error: string) => void} */
function pointAtMistake(field, error) {
  const [, line, character] = /^(?:line (\d+), )?character (\d+)/.exec(error) ?? [];
  if (!character) return;
  const earlier = field.value.split("\n").slice(0, Number(line ?? 1) - 1);
  const at = earlier.reduce((sum, text) => sum + text.length + 1, Number(character) - 1);
  field.focus();
  field.setSelectionRange(at, at + 1);
}
