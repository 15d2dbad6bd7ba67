/** @import {Cell} from "../core/geometry.js" */
/** @import {App} from "../main.js" */
/** @import {Drag} from "./gestures.js" */
/** @import {Tool, ToolName} from "./registry.js" */

import { derived, effect, Value } from "../core/value.js";
import { Caret } from "./caret.js";
import { isDoubleTap, listenForGestures } from "./gestures.js";
import { Ghost } from "./ghost.js";
import { createTools } from "./registry.js";

/** Decides who gets a press: a floating pattern, else a picker, else the chosen tool. */
export class Tools {
  /** How a floating piece meets the cells beneath it. */
  pasteMode = new Value("or");
  pointer = new Value(/** @type {Cell | null} */ (null));
  /** Takes taps instead of the tool, until a tool is chosen. */
  picker = new Value(/** @type {((cell: Cell) => void) | null} */ (null));
  /** Takes whole strokes in the same way, until whoever set it is done. */
  brush = new Value(/** @type {((cell: Cell) => Drag) | null} */ (null));
  #wanted = new Value(/** @type {ToolName} */ ("draw"));
  /** @type {Record<ToolName, Tool>} */
  #tools;
  /** @type {PointerEvent | null} the last press, if a floating pattern got it */
  #placing = null;

  /** @param {Pick<App, "session" | "stage" | "camera" | "board">} app */
  constructor(app) {
    const { session, stage } = app;
    const tools = createTools(app, this.pasteMode);
    this.#tools = tools;
    this.pen = tools.draw;
    this.selection = tools.select;
    this.ghost = new Ghost(app, this.pasteMode);
    this.caret = new Caret(app, this);
    /** The name of the tool in use. */
    this.chosen = derived(() => {
      const { needs } = this.#tools[this.#wanted.get()];
      return !needs || session.can(needs) ? this.#wanted.get() : "pan";
    });

    this.chosen.onChange((_, before) => this.#tools[before].leave?.());
    effect(() => {
      stage.canvas.style.cursor = this.#tools[this.chosen.get()].cursor;
    });
    session.permissions.onChange(({ edit }) => edit || this.#dropAll());
    this.ghost.load.onChange((load) => {
      if (!load) return;
      this.selection.select(null);
      stage.canvas.focus({ focusVisible: false });
    });
    listenForGestures(stage, {
      isEmbedded: session.setup.role === "embed",
      press: (cell, event) => this.#pressWithPointer(cell, event),
      hover: (cell, isFree) => {
        this.pointer.set(cell);
        if (isFree && this.ghost.load.get()) this.ghost.hover(cell);
      },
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

  /** @param {ToolName} name */
  use(name) {
    this.picker.set(null);
    this.#wanted.set(name);
  }

  /** @param {ToolName} name */
  isUsing(name) {
    return !this.picker.get() && this.chosen.get() === name;
  }

  /** @type {(cell: Cell, byTouch: boolean) => Drag | null} */
  press(cell, byTouch) {
    if (this.ghost.load.get()) return this.ghost.press(cell, byTouch);
    const pick = this.picker.get();
    if (pick) return { move: () => {}, finish: () => pick(cell), cancel: () => {} };
    return this.brush.get()?.(cell) ?? this.#tools[this.chosen.get()].press(cell, byTouch);
  }

  letGo() {
    if (this.picker.get()) this.picker.set(null);
    else if (this.ghost.load.get()) this.ghost.load.set(null);
    else if (this.selection.rect.get()) this.selection.select(null);
    else this.caret.cell.set(null);
  }

  /** @type {(cell: Cell, event: PointerEvent) => Drag | null} */
  #pressWithPointer(cell, event) {
    const isFloating = Boolean(this.ghost.load.get());
    // The first half of a double click has placed a pattern, and the second must not draw on it.
    if (!isFloating && this.#placing && isDoubleTap(this.#placing, event)) return null;
    this.#placing = isFloating ? event : null;
    return this.press(cell, event.pointerType === "touch");
  }

  #dropAll() {
    this.ghost.load.set(null);
    this.selection.putBack();
  }
}
