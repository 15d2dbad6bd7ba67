/** The tools, and moving about the board. */
/** @import {App} from "../../../main.js" */
/** @import {ToolName} from "../../../tools/registry.js" */
/** @import {Command} from "../table.js" */

import { t, tc } from "../../../core/words.js";
import { close, isOpen } from "../../page/panels.js";
import { ICONS } from "../icons.js";

/** @type {(name: ToolName) => Partial<Command>} */
const choosing = (name) => ({
  isOn: ({ tools }) => tools.isUsing(name),
  run: ({ tools }) => tools.use(name),
});

/** @type {Record<string, Command>} */
export const DRAWING = {
  draw: {
    name: tc("a button 7 letters wide", "Draw"),
    keys: ["D", "F2"],
    words: tc(
      "search words: any number, and keep the names",
      "pencil pen size line box ellipse fill symmetry",
    ),
    label: ({ tools }) =>
      tools.pen.isErasing.get()
        ? tc("a button 7 letters wide", "Eraser")
        : tc("a button 7 letters wide", "Draw"),
    icon: ({ tools: { pen } }) =>
      pen.isErasing.get() ? ICONS.eraser : (pen.figure.get().icon ?? ICONS.draw),
    places: ["tools"],
    needs: ["edit"],
    once: true,
    ...choosing("draw"),
    run: draw,
  },
  eraser: {
    name: t("Eraser on or off"),
    keys: ["E"],
    icon: ICONS.eraser,
    needs: ["edit"],
    run: toggleEraser,
  },
  pan: {
    name: tc("a button 7 letters wide: drag the view", "Pan"),
    keys: ["H"],
    words: tc("search words: any number, and keep the names", "move hand scroll"),
    icon: ICONS.pan,
    places: ["tools"],
    ...choosing("pan"),
  },
  select: {
    name: tc("a button 7 letters wide", "Select"),
    keys: ["S", "F4"],
    icon: ICONS.select,
    places: ["tools"],
    needs: ["explore"],
    leavesFloating: true,
    ...choosing("select"),
  },
  caret: {
    name: t("Keyboard cursor on or off"),
    keys: ["C"],
    needs: ["edit"],
    run: ({ tools }) => tools.caret.toggle(),
  },
  pressCell: {
    name: t("Press the cell at the keyboard cursor"),
    keys: ["Space"],
    leavesFloating: true,
    when: ({ tools }) => tools.caret.cell.get(),
    run: ({ tools }) => tools.caret.click(),
  },
  zoomIn: {
    name: t("Zoom in"),
    keys: ["]"],
    words: tc("search words: any number, and keep the names", "scale magnify"),
    leavesFloating: true,
    run: ({ camera }) => camera.zoomBy(2),
  },
  zoomOut: {
    name: t("Zoom out"),
    keys: ["["],
    words: tc("search words: any number, and keep the names", "scale"),
    leavesFloating: true,
    run: ({ camera }) => camera.zoomBy(0.5),
  },
  fit: {
    name: tc("a button 7 letters wide: show the whole pattern", "Fit"),
    keys: ["F"],
    words: tc("search words: any number, and keep the names", "pattern view middle centre center"),
    icon: ICONS.fit,
    places: ["tools"],
    leavesFloating: true,
    run: ({ viewport }) => viewport.fit({ byHand: true }),
  },
  undo: {
    name: tc("a button 7 letters wide", "Undo"),
    keys: ["Ctrl Z", "Z"],
    icon: ICONS.undo,
    places: ["tools"],
    needs: ["edit"],
    leavesFloating: true,
    run: ({ session, tools }) =>
      // The tour's boards go with its pages.
      tools.selection.putBack() || session.send({ type: "undo", loads: session.can("explore") }),
  },
};

/** Pressed again, it shows the pen's options or puts them away. */
function draw(/** @type {App} */ { session, tools, features }) {
  if (!tools.isUsing("draw") || tools.held || !session.can("explore")) return tools.use("draw");
  return isOpen("pen") ? close("pen") : features.open("pen");
}

/** @param {App} app */
function toggleEraser({ tools }) {
  tools.pen.isErasing.set(!(tools.isUsing("draw") && tools.pen.isErasing.get()));
  tools.use("draw");
}
