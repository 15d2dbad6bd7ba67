/** The sheet in which a formula is typed. */
/** @import {App} from "../../main.js" */

import { sentence, t } from "../../core/words.js";
import { remembered } from "../../net/storage.js";
import { playUnlessStill } from "../board/opening.js";
import { askToReplace, loadSample } from "../board/replace.js";
import { all, byId } from "../page/dom.js";
import { closeSheets, show } from "../page/panels.js";
import { onSubmit } from "../page/presses.js";

/** @param {App} app */
export function setUp({ session }) {
  const [field, problem] = [byId("formula", HTMLTextAreaElement), byId("formula-problem")];
  const draft = remembered("formula", field.value);
  field.value = draft.get();
  /** @param {string} formula */
  const write = (formula) => {
    draft.set(formula);
    problem.textContent = "";
  };
  field.addEventListener("input", () => write(field.value));
  for (const example of all("[data-formula]")) {
    example.addEventListener("click", () => {
      field.value = example.dataset.formula ?? "";
      write(field.value);
    });
  }
  /** Putting a mistake right needs no second question. */
  let mayReplace = false;
  async function make() {
    mayReplace = true;
    const { error } = await loadSample(session, { formula: field.value }, { quiet: true });
    problem.textContent = error ? sentence(error) : "";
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
