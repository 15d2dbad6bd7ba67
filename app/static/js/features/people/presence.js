/** @import {Cell} from "../../core/geometry.js" */
/** @import {App} from "../../main.js" */

import { areaOf } from "../../core/geometry.js";
import { Stroke } from "../../core/ink.js";
import { Value } from "../../core/value.js";
import { t } from "../../core/words.js";
import { author } from "../../net/author.js";
import { BY_HAND } from "../board/viewport.js";

/** @typedef {{who: number, name: string, edits: boolean, camera: string[] | null}} Person */
/** @typedef {{people: Person[], count: number, leader: number | null, calls: number}} Roster */

// Okabe and Ito's palette, which people with any common colour blindness can tell apart.
const COLOURS = ["#56b4e9", "#e69f00", "#009e73", "#cc79a7", "#f0e442", "#d55e00", "#999999"];
/** @type {(who: number) => string} */
export const colourOf = (who) => COLOURS[who % COLOURS.length];

/** @type {Roster} */
const ALONE = { people: [], count: 1, leader: null, calls: 0 };
const REPORT_EVERY = 60;
const MOST_POINTS = 64;
const CURSOR_LINGERS = 5000;
const LONGEST_LEAP = 4096n;

/** The people here: their cursors, strokes and views, and what we tell them of ours. */
export class Presence {
  roster = new Value(ALONE);
  /** Whether we mean to lead, and so take the lead again whenever it is lost. */
  isLeading = new Value(false);
  /** @type {Map<number, {cell: Cell, stroke: Stroke | null, seen: number}>} */
  #cursors = new Map();
  /** @type {Map<number, string[]>} */
  #cameras = new Map();
  /** @type {string[][]} */
  #trail = [];
  #cameraMoved = true;
  #timer = 0;
  #fadeTimer = 0;
  #app;

  /** @param {Pick<App, "session" | "stage" | "camera" | "tools" | "viewport" | "preferences">} app */
  constructor(app) {
    const { session, stage, camera, tools, preferences } = app;
    const { name } = preferences;
    this.#app = app;
    const sayHello = () =>
      session.socket.send({ type: "hello", name: name.get().toWellFormed(), author });
    name.onChange(sayHello);
    session.on("connected", () => {
      this.#cursors.clear();
      sayHello();
      if (this.isLeading.get()) this.callEveryone();
    });
    session.on("people", (message) => this.#takeRoster(message));
    session.level.onChange((level) => level === "none" && this.#takeRoster(ALONE));
    session.on("pointers", ({ pointers }) => pointers.forEach(this.#takePointer, this));
    stage.layers.add(() => this.#draw());
    this.isLeading.onChange((isOn) =>
      isOn ? this.callEveryone() : session.socket.send({ type: "lead", on: false }),
    );

    camera.moved.onChange(() => {
      this.#cameraMoved = true;
      this.#reportSoon();
    });
    tools.pointer.onChange((cell) => {
      if (cell) this.#trail = [...this.#trail, [`${cell.x}`, `${cell.y}`]].slice(-MOST_POINTS);
      this.#reportSoon();
    });
    stage.canvas.addEventListener("pointerdown", () => {
      this.#trail = this.#trail.slice(-1);
    });
    stage.canvas.addEventListener("lostpointercapture", () => this.#reportSoon());
  }

  /** @param {number | null} who */
  nameOf(who) {
    return this.roster.get().people.find((person) => person.who === who)?.name ?? t("Someone");
  }

  /** Whose view steers ours, if anyone's does. */
  get followed() {
    const steering = this.#app.viewport.steering.get();
    return steering.by === "leader" ? steering.who : null;
  }

  /** @param {number} who */
  follow(who) {
    this.#app.viewport.handTo({ by: "leader", who, area: this.#cameras.get(who) });
  }

  /** Asks everyone to follow this view, including those who come later. */
  callEveryone() {
    if (this.followed) this.#app.viewport.handTo(BY_HAND);
    this.#cameraMoved = true;
    this.#report();
    this.#app.session.socket.send({ type: "lead", on: true });
  }

  #reportSoon() {
    // A leader who is alone still reports, so that the first to join starts at their view.
    const hasAudience = this.isLeading.get() || this.roster.get().count > 1;
    if (hasAudience) this.#timer ||= setTimeout(() => this.#report(), REPORT_EVERY);
  }

  #report() {
    const { session, camera, tools } = this.#app;
    const view = this.#cameraMoved && !this.followed ? areaOf(camera.clear()) : null;
    const ink = tools.pen.stroke ? tools.pen.stroke.state > 0 : null;
    const trail = ink === null ? this.#trail.slice(-1) : this.#trail;
    if (session.can("edit")) session.socket.send({ type: "point", trail, ink, camera: view });
    [this.#trail, this.#cameraMoved, this.#timer] = [[], false, 0];
  }

  /** @param {Roster} roster */
  #takeRoster({ people, count, leader, calls }) {
    const grew = count > this.roster.get().count;
    for (const { who, camera } of people) if (camera) this.#cameras.set(who, camera);
    for (const who of this.#cameras.keys()) {
      if (people.some((person) => person.who === who)) continue;
      this.#cameras.delete(who);
      this.#cursors.delete(who);
    }
    this.roster.set({ people, count, leader, calls });
    this.#cameraMoved ||= grew;
    if (grew) this.#reportSoon();
    this.#app.stage.redraw();
  }

  /** @param {{who: number, trail: string[][], ink: boolean | null, camera: string[] | null}} pointer */
  #takePointer({ who, trail, ink, camera }) {
    const { session, stage } = this.#app;
    if (who === session.who) return;
    if (camera) this.#cameras.set(who, camera);
    if (camera && who === this.followed) this.follow(who);
    const known = this.#cursors.get(who);
    let [cell, stroke] = [
      known?.cell,
      known?.stroke?.state === Number(ink ?? -1) ? known.stroke : null,
    ];
    for (const [x, y] of trail) {
      cell = { x: BigInt(x), y: BigInt(y) };
      if (ink === null) continue;
      if (stroke && isNear(stroke.last, cell) && stroke.cells.size < 20_000)
        stroke.extendTo(cell, stage.camera.lattice);
      else stroke = new Stroke(cell, Number(ink));
    }
    if (cell) this.#cursors.set(who, { cell, stroke, seen: performance.now() });
    stage.redraw();
    clearTimeout(this.#fadeTimer);
    this.#fadeTimer = setTimeout(() => stage.redraw(), CURSOR_LINGERS + 50);
  }

  #draw() {
    const { stage, camera } = this.#app;
    const { context } = stage;
    for (const [who, { cell, stroke, seen }] of this.#cursors) {
      if (performance.now() - seen > CURSOR_LINGERS) continue;
      if (stroke) stage.drawStroke(stroke, colourOf(who));
      const [x, y] = camera.middleOf(cell);
      context.fillStyle = colourOf(who);
      context.beginPath();
      context.arc(x, y, 4 * camera.ratio, 0, 2 * Math.PI);
      context.fill();
      stage.label(this.nameOf(who), x + 7 * camera.ratio, y + 7 * camera.ratio, colourOf(who));
    }
  }
}

/** @type {(a: Cell, b: Cell) => boolean} */
const isNear = (a, b) => (a.x - b.x) ** 2n + (a.y - b.y) ** 2n < LONGEST_LEAP ** 2n;
