/** The Check button, and its verdict, which stands until the board is changed. */
/** @import {App} from "../../main.js" */
/** @import {Task} from "../classroom/work.js" */

import { Value } from "../../core/value.js";
import { t } from "../../core/words.js";
import { jsonOf } from "../../net/http.js";
import { bind, byId } from "../page/dom.js";
import { onPress } from "../page/presses.js";

const NO_VERDICT = { text: "", solved: false, lineage: /** @type {unknown} */ (null) };

/** Some tasks are about what was drawn, and not about what it has turned into since. */
export const isJudgedAsDrawn = (/** @type {Task | null} */ task) =>
  ["seed", "stop-glider"].includes(task?.type ?? "");

/** @type {(app: App, task: () => Task | null) => void} */
export function offerCheck({ session, tools }, task) {
  const [verdict, isChecking] = [new Value(NO_VERDICT), new Value(false)];

  async function returnToDrawing() {
    const { start, edits } = await session.api.call("history");
    const now = session.frame.get()?.generation ?? start;
    const drawn = [start, ...edits].findLast((generation) => generation <= now) ?? start;
    await session.send({ type: "goto", generation: String(drawn) });
  }

  async function check() {
    tools.selection.putDown();
    verdict.set(NO_VERDICT);
    if (isJudgedAsDrawn(task())) await returnToDrawing();
    const answer = await session.api.job(t("Checking…"), "check", { method: "POST" }).then(jsonOf);
    verdict.set({ ...answer, lineage: session.frame.get()?.lineage });
    byId("task-verdict").scrollIntoView({ block: "nearest" });
  }

  bind("task-verdict", () => ({
    textContent: verdict.get().text,
    classes: { solved: verdict.get().solved },
  }));
  // `disabled` would drop the focus.
  bind("task-check", () => ({ "aria-disabled": isChecking.get() || null }));
  onPress("task-check", () => {
    isChecking.set(true);
    return check().finally(() => isChecking.set(false));
  });
  session.frame.onChange(
    (frame) => frame?.lineage !== verdict.get().lineage && verdict.set(NO_VERDICT),
  );
}
