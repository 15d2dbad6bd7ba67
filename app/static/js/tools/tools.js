/** @import {Cell} from "../core/geometry.js" */
/** @import {App} from "../main.js" */
/** @import {Drag} from "./gestures.js" */
import { Value } from "../core/value.js";
import { Caret } from "./caret.js";
import { listenForGestures } from "./gestures.js";
import { Ghost } from "./ghost.js";
import { Pen } from "./pen.js";
import { Selection } from "./selection.js";

/** Decides which tool a press goes to. */
export class Tools {
  /** "draw", "pan" or "select" */
  mode;
  /** How a floating piece meets the cells beneath it. */
  pasteMode = new Value("or");
  pointer = new Value(/** @type {Cell | null} */ (null));
  /** Takes taps instead of the tool, until a tool is chosen. */
  picker = new Value(/** @type {((cell: Cell) => void) | null} */ (null));

  /** @param {Pick<App, "session" | "stage" | "camera" | "board">} app */
  constructor(app) {
    this.mode = new Value(app.session.setup.canEdit ? "draw" : "pan");
    this.pen = new Pen(app);
    this.selection = new Selection(app, this.pasteMode);
    this.ghost = new Ghost(app, this.pasteMode);
    this.caret = new Caret(app, this);
    this.mode.watch((mode) => {
      app.stage.canvas.dataset.tool = mode;
      if (mode !== "select") this.selection.select(null);
    });
    listenForGestures(app.stage, {
      isEmbedded: app.session.setup.role === "embed",
      press: (cell, event) => this.press(cell, event.pointerType === "touch"),
      hover: (cell, isFree) => {
        this.pointer.set(cell);
        if (isFree && this.ghost.load.get()) this.ghost.hover(cell);
      },
    });
    this.ghost.load.onChange((load) => {
      if (!load) return;
      this.selection.select(null);
      app.stage.canvas.focus({ focusVisible: false });
    });
  }

  /** The ghost if there is one, else the selection if there is one: what keys and buttons act on. */
  get held() {
    if (this.ghost.load.get()) return this.ghost;
    return this.selection.rect.get() ? this.selection : null;
  }

  /** Whether there is anything to let go of. */
  get isBusy() {
    return Boolean(this.held || this.picker.get() || this.caret.cell.get());
  }

  /** @param {string} mode */
  use(mode) {
    this.picker.set(null);
    this.mode.set(mode);
  }

  /** @type {(cell: Cell, byTouch: boolean) => Drag | null} */
  press(cell, byTouch) {
    if (this.ghost.load.get()) return this.ghost.press(cell, byTouch);
    const pick = this.picker.get();
    if (pick) return { move: () => {}, finish: () => pick(cell), cancel: () => {} };
    if (this.mode.get() === "select") return this.selection.press(cell);
    return this.mode.get() === "draw" ? this.pen.press(cell) : null;
  }

  letGo() {
    if (this.picker.get()) this.picker.set(null);
    else if (this.ghost.load.get()) this.ghost.load.set(null);
    else if (this.selection.rect.get()) this.selection.select(null);
    else this.caret.cell.set(null);
  }
}
