/** @import {Cell, Rect} from "../core/geometry.js" */
/** @import {Magnet, Placement} from "../core/placement.js" */
/** @import {App} from "../main.js" */
/** @import {Command} from "../net/outbox.js" */
/** @import {Drag} from "./gestures.js" */
/** @import {Stepped} from "./stepped.js" */

import { areaOf, holds, nearestIn, spanning } from "../core/geometry.js";
import { shifted, turned, unturned } from "../core/placement.js";
import { Value } from "../core/value.js";
import { OFFLINE } from "../net/session.js";
import { Lifted } from "./lifted.js";
import { keptOnBoard } from "./stepped.js";

const EDITS =
  /^(set|paste|move|advance|erase|fill|rule|clear|random|load|notes|label|viewpoint|remove)$/;

/** A rectangle, and what can be done to it. The server does the work, so size does not matter. */
export class Selection {
  cursor = "cell";
  rect = new Value(/** @type {Rect | null} */ (null));
  /** @type {Promise<boolean> | null} a step that is on its way, and whether it comes */
  stepping = null;
  /** @type {Magnet} */
  magnet = () => undefined;
  /** @type {Lifted | null} */
  #floating = null;
  /** @type {Set<Lifted>} put down, but not yet in a frame */
  #landing = new Set();
  /** @type {Rect | null} being dragged out */
  #stretched = null;
  /** The edits that Undo and Redo would turn next: the moves among them, and null for the rest. */
  #past = {
    undo: /** @type {(Lifted | null)[]} */ ([]),
    redo: /** @type {(Lifted | null)[]} */ ([]),
  };
  /** @type {WeakMap<Command, Lifted>} */
  #moves = new WeakMap();
  #app;
  #mode;

  /**
   * @param {Pick<App, "session" | "stage" | "camera">} app
   * @param {Value<string>} mode
   */
  constructor(app, mode) {
    const { session, stage } = app;
    this.#app = app;
    this.#mode = mode;
    this.rect.onChange(() => stage.redraw());
    stage.layers.add(() => this.#draw());
    session.on("done", ({ command }) => this.#follow(command));
    session.on("connected", () => this.#landing.clear());
    session.on("event", ({ event, who }) => {
      if (event !== "rewind" && who !== session.who) this.#past.undo.push(null);
      if (event !== "rewind" && this.putBack()) this.rect.set(null);
    });
    addEventListener("pagehide", () => this.putDown());
  }

  get isFloating() {
    return Boolean(this.#floating?.hasMoved);
  }

  /** Where its cells are on the board, wherever they have floated to. */
  get source() {
    return this.#floating?.from ?? this.rect.get();
  }

  get later() {
    return this.#floating?.later ?? null;
  }

  get placement() {
    return this.#floating?.to ?? unturned(this.extent);
  }

  get extent() {
    return /** @type {Rect} */ (this.#floating?.extent ?? this.rect.get());
  }

  /** @returns {Command} what putting it down would send */
  command() {
    return (this.#floating ?? new Lifted(this.extent)).command(this.#mode.get());
  }

  /** Returns a way to give it another generation, which does nothing once it has been put down. */
  beginStep() {
    if (!this.#floating) this.#float((to) => to);
    const lifted = this.#floating;
    return (/** @type {Stepped | null} */ later) => {
      if (!lifted || lifted !== this.#floating) return;
      lifted.later = later;
      this.#float((to) => to);
    };
  }

  /** @param {Rect | null} rect */
  select(rect) {
    if (this.stepping) return void this.stepping.then((hasCome) => hasCome && this.select(rect));
    this.putDown();
    if (!this.isFloating) this.rect.set(rect);
  }

  leave() {
    this.select(null);
  }

  /** @type {(cell: Cell) => Drag} */
  press(cell) {
    const rect = this.rect.get();
    const canMove = rect && holds(rect, cell) && this.#app.session.can("edit");
    return canMove ? this.#carry(cell) : this.#stretch(cell);
  }

  /** The query that limits an export, or a question, to the selection. */
  query() {
    const rect = this.rect.get();
    return rect ? `?area=${areaOf(rect)}` : "";
  }

  /** @type {(type: string, fields?: object) => void} */
  edit(type, fields) {
    const rect = this.rect.get();
    if (rect) this.#app.session.send({ type, area: areaOf(rect), ...fields });
  }

  /** @type {(dx: bigint, dy: bigint) => void} */
  nudge(dx, dy) {
    this.#float((to) => shifted(to, dx, dy));
  }

  /** @type {(turns: number, flip: boolean) => void} */
  turn(turns, flip) {
    this.#float((to) => turned(to, turns, flip));
  }

  /** Returns what is floating to where it was lifted from, and says whether it had moved. */
  putBack() {
    const lifted = this.#floating;
    [this.#floating, this.stepping] = [null, null];
    if (lifted) this.rect.set(lifted.from);
    return Boolean(lifted?.hasMoved);
  }

  /** However far it has floated, it is one command and one undo. With no connection, it floats on. */
  async putDown() {
    const { session, stage } = this.#app;
    if (this.isFloating && session.socket.isCutOff) return session.notify(OFFLINE);
    const lifted = this.#floating;
    this.#floating = null;
    if (!lifted?.hasMoved) return;
    const command = lifted.command(this.#mode.get());
    this.#moves.set(command, lifted);
    this.#landing.add(lifted);
    const { error, revision = 0 } = await session.send(command);
    lifted.revision = revision;
    if (error) this.#moveBox(lifted.extent, lifted.from);
    stage.redraw();
  }

  /** @param {(to: Placement) => Placement} change */
  #float(change) {
    const rect = this.rect.get();
    if (!rect) return;
    const { x, y, width, height } = rect;
    this.#floating ??= new Lifted({ x, y, width, height });
    this.#floating.to = keptOnBoard(this.later, change(this.#floating.to), this.#app.session.world);
    this.rect.set(this.#floating.extent);
  }

  /** Keeps the box with its cells through Undo and Redo. */
  #follow(/** @type {Command} */ command) {
    const { undo, redo } = this.#past;
    if (EDITS.test(command.type)) {
      undo.push(this.#moves.get(command) ?? null);
      redo.length = 0;
    } else if (command.type === "undo" || command.type === "redo") {
      const [from, onto] = command.type === "undo" ? [undo, redo] : [redo, undo];
      const move = from.pop() ?? null;
      onto.push(move);
      if (move && from === undo) this.#moveBox(move.extent, move.from);
      else if (move) this.#moveBox(move.from, move.extent);
    }
  }

  /** @type {(from: Rect, to: Rect) => void} */
  #moveBox(from, to) {
    const rect = this.rect.get();
    if (rect && !this.#floating && `${areaOf(rect)}` === `${areaOf(from)}`) this.rect.set(to);
  }

  /** @type {(start: Cell) => Drag} */
  #stretch(start) {
    const { world } = this.#app.session;
    const cancel = () => {
      this.#stretched = null;
    };
    return {
      move: (cell) => {
        const hasMoved = this.#stretched || cell.x !== start.x || cell.y !== start.y;
        if (hasMoved) this.#stretched = spanning(nearestIn(world, start), nearestIn(world, cell));
      },
      finish: () => {
        this.select(this.#stretched);
        cancel();
      },
      cancel,
    };
  }

  /** @type {(grip: Cell) => Drag} */
  #carry(grip) {
    /** @type {Placement} */
    let before;
    this.#float((to) => {
      before = to;
      return to;
    });
    const lifted = this.#floating;
    /** @type {(to: Placement) => unknown} */
    const carry = (to) => this.#floating === lifted && this.#float(() => to);
    return {
      move: ({ x, y }) => {
        const to = shifted(before, x - grip.x, y - grip.y);
        carry(this.magnet(to) ?? to);
      },
      finish: () => {},
      cancel: () => carry(before),
    };
  }

  #draw() {
    const { stage, session } = this.#app;
    for (const lifted of this.#landing) {
      if (lifted.revision <= session.revision) this.#landing.delete(lifted);
      else lifted.draw(stage);
    }
    if (this.isFloating) this.#floating?.draw(stage);
    const rect = this.#stretched ?? this.rect.get();
    if (rect) stage.outline(rect, { wash: 0.12, dashed: this.isFloating });
  }
}
