/** @import {Frame} from "../core/frame.js" */
/** @import {Readings} from "../core/notes.js" */

import { decodeFrame } from "../core/frame.js";
import { enclosing, holds, spanning } from "../core/geometry.js";
import { extentOf, parseRule } from "../core/grid.js";
import { cellOf, NO_LABELS, NO_NOTES } from "../core/notes.js";
import { Value } from "../core/value.js";
import { Pacer } from "./pacer.js";
import { Receipts } from "./receipts.js";
import { Socket } from "./socket.js";

/** @typedef {import("../render/theme.js").Styled} Styled */
/** @typedef {import("../render/counts.js").Neighbours} Neighbours */

const UNKNOWN_STATUS = {
  title: "",
  rule: "B3/S23",
  full_rule: "B3/S23",
  marks: "",
  palette: /** @type {[name: string, dark: string, light: string][] | null} */ (null),
  neighbours: /** @type {Neighbours} */ ({ lattice: "square" }),
  look: /** @type {Styled["look"] | undefined} */ (undefined),
  colours: /** @type {Styled["colours"] | undefined} */ (undefined),
  has_file: false,
  icons: /** @type {{version: number, tinted: boolean} | null} */ (null),
  playing: false,
  rate: /** @type {number | null} */ (30),
  run: -1,
  start: "0",
  jump: /** @type {string | null} */ (null),
  saving: true,
  busy: false,
  problem: /** @type {string | null} */ (null),
  source: /** @type {string | null} */ (null),
};

/** What the server says of a board: the latest of each kind as a value, and every message as news. */
export class Feed {
  status = new Value(UNKNOWN_STATUS);
  notes = new Value(NO_NOTES);
  labels = new Value(NO_LABELS);
  readings = new Value(/** @type {Readings | null} */ (null));
  /** Whether a pupil has been set a task on this board. */
  hasTask = new Value(false);
  frame = new Value(/** @type {Frame | null} */ (null));
  /** This page's number among the viewers. */
  who = 0;
  /** Of the latest frame on this connection. */
  revision = 0;
  socket = new Socket((data) => this.#receive(data));
  /** @type {Map<string, ((message: any) => void)[]>} */
  #listeners = new Map();
  #pacer = new Pacer((frame) => {
    this.revision = frame.revision;
    this.frame.set(frame);
  });
  #receipts = new Receipts((message) => this.socket.send(message));

  constructor() {
    this.on("welcome", ({ who }) => this.#begin(who));
    this.on("status", (status) => this.status.set(status));
    this.on("notes", (notes) => this.notes.set(notes));
    this.on("labels", (labels) => this.labels.set(labels));
    this.on("readings", (readings) => this.readings.set(readings));
    this.on("class", ({ handouts, handout }) =>
      this.hasTask.set(Boolean(handouts[handout - 1].task)),
    );
  }

  /** Everywhere that a cell may be. */
  get world() {
    return extentOf(parseRule(this.status.get().rule).grid);
  }

  /** The area that holds the cells and the labels, if there are any. */
  get contents() {
    const { bounds, generation = 0n } = this.frame.get() ?? {};
    const { world } = this;
    const places = this.labels.get().labels.map((label) => cellOf(label, generation));
    const parts = places.filter((cell) => holds(world, cell)).map((cell) => spanning(cell, cell));
    if (bounds) parts.push(bounds);
    return parts.length ? enclosing(parts) : null;
  }

  /** Empty unless the rule has more than two states. */
  get stateNames() {
    return this.status.get().palette?.map(([name]) => name) ?? [];
  }

  /** @type {(type: string, listener: (message: any) => void) => void} */
  on(type, listener) {
    this.#listeners.set(type, [...(this.#listeners.get(type) ?? []), listener]);
  }

  /** @param {{type: string, [field: string]: unknown}} message */
  emit(message) {
    for (const listener of this.#listeners.get(message.type) ?? []) listener(message);
  }

  /** @param {string} text something for the person to read */
  notify(text) {
    this.emit({ type: "notice", text });
  }

  /** @param {number} who */
  #begin(who) {
    this.who = who;
    this.#receipts.restart();
    this.revision = 0;
    // The server sends them next, if there are any. Readings stay, or no switch could be pressed.
    this.notes.set(NO_NOTES);
    this.labels.set(NO_LABELS);
  }

  /** @param {string | ArrayBuffer} data */
  #receive(data) {
    if (typeof data === "string") {
      this.#pacer.flush();
      return this.emit(JSON.parse(data));
    }
    this.#pacer.add(decodeFrame(data));
    this.#receipts.count(data.byteLength);
  }
}
