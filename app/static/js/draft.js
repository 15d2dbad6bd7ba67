/** The board's page, inside the form that edits a step. It offers itself to that form. */
/** @import {Guide} from "./features/classroom/work.js" */

import { areaOf } from "./core/geometry.js";
import { derived, effect, Value } from "./core/value.js";
import { drawGuide, frameGuide } from "./features/classroom/overlay.js";
import { goToStart, isAtStart, keepLaidOut, textOf } from "./features/classroom/scratch.js";
import { app } from "./main.js";

export { app };

const guide = new Value(/** @type {Guide | null} */ (null));
drawGuide(app, guide);
const boxed = derived(() => (guide.get()?.outlines.length ? guide.get() : null));
frameGuide(app, boxed, { isAuthors: true });

const { session } = app;
const [isReady, hasRun] = [new Value(false), derived(() => !isAtStart(session))];

const detail = {
  /** @type {(pattern: string | null, onDraw: (pattern: string) => unknown) => void} */
  begin(pattern, onDraw) {
    keepLaidOut(session, pattern, onDraw, { onlyAtStart: true }).watch((is) => isReady.set(is));
  },
  /** @param {(state: {isReady: boolean, hasRun: boolean}) => unknown} tell */
  watch: (tell) => effect(() => tell({ isReady: isReady.get(), hasRun: hasRun.get() })),
  goBack: () => goToStart(session),
  startHere: async () => session.send({ type: "load", pattern: await textOf(session) }),
  show: (/** @type {Guide | null} */ shown) => guide.set(shown),
  takeSelection() {
    const rect = app.tools.selection.rect.get();
    app.tools.selection.putDown();
    app.tools.selection.rect.set(null);
    return rect && areaOf(rect).map(Number);
  },
};
frameElement?.dispatchEvent(new CustomEvent("board", { detail, bubbles: true }));
