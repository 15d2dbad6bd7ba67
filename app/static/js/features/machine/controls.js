/** What every machine's view is made of: switches that edit cells, and things that show readings. */
/** @import {Console, Readings} from "../../core/notes.js" */
/** @import {App} from "../../main.js" */

import { pause } from "../../core/timing.js";
import { t } from "../../core/words.js";
import { byId, draw, element, prefersStillness } from "../page/dom.js";

/** @typedef {(controls: Controls) => Node[]} View */
/** @typedef {{switches: Record<string, boolean>, restart: boolean}} Press */

const READINGS_LAG = 200; // milliseconds
// Readings that still disagree after this long are right: someone else has had the switch.
const LONGEST_LAG = 5000;

export class Controls {
  /** @type {((readings: Readings | null) => void)[]} */
  #watchers = [];
  /** @type {Record<string, boolean>} switches that have been pressed, until readings show it */
  #wanted = {};
  /** @type {Press[]} */
  #unsent = [];
  #isThrowing = false;
  #patience = 0;

  constructor(/** @type {App} */ app, /** @type {Console} */ console) {
    this.session = app.session;
    this.console = console;
  }

  get canEdit() {
    return this.session.can("edit");
  }

  /** Null until there are some of this machine. */
  get readings() {
    const readings = this.session.readings.get();
    const { switches, lamps } = this.console;
    const fits = (/** @type {Readings} */ found) =>
      switches.every(({ name }) => name in found.switches) &&
      lamps.every(({ name }) => name in found.lamps);
    return readings && fits(readings) ? readings : null;
  }

  /** Whether the lamps answer to the switches as they are shown. */
  get isSettled() {
    return (
      Boolean(this.readings?.settled) && !this.#isThrowing && !Object.keys(this.#wanted).length
    );
  }

  /** @param {(readings: Readings | null) => void} watcher */
  watch(watcher) {
    this.#watchers.push(watcher);
  }

  refresh() {
    const { readings } = this;
    const isShown = Object.entries(this.#wanted).every(
      ([name, isOn]) => readings?.switches[name] === isOn,
    );
    if (isShown && !this.#isThrowing) this.#wanted = {};
    byId("console").dataset.settled = String(this.isSettled);
    for (const watcher of this.#watchers) watcher(readings);
  }

  release() {
    clearTimeout(this.#patience);
    this.#watchers = [];
    this.#unsent = [];
  }

  /** @param {string} name */
  isOn(name) {
    return { ...this.readings?.switches, ...this.#wanted }[name] === true;
  }

  /**
   * Presses that come while one is on its way wait their turn.
   * @type {(switches: Record<string, boolean>, options?: {restart?: boolean}) => Promise<void>}
   */
  async set(switches, { restart = false } = {}) {
    this.#wanted = { ...this.#wanted, ...switches };
    this.#unsent.push({ switches, restart });
    if (this.#isThrowing) return this.refresh();
    this.#isThrowing = true;
    clearTimeout(this.#patience);
    this.refresh();
    for (let done = 0; this.#unsent.length; done++) {
      const [press] = this.#unsent.splice(0, 1);
      if (!(await this.#throw(press, done > 0))) [this.#unsent, this.#wanted] = [[], {}];
      // The readings that show it may be a moment behind the answer.
      if (!this.#unsent.length) await pause(READINGS_LAG);
    }
    this.#isThrowing = false;
    this.#patience = setTimeout(() => {
      this.#wanted = {};
      this.refresh();
    }, LONGEST_LAG);
    this.refresh();
  }

  /** @type {(press: Press, followsAnother: boolean) => Promise<boolean>} */
  async #throw({ switches, restart }, followsAnother) {
    const { session } = this;
    const start = { type: "goto", generation: session.status.get().start };
    if (restart && (await session.send(start)).error) return false;
    // Two presses on one tick would be one to the machine, so the second waits for the next.
    if (followsAnother && this.console.period && !restart)
      await session.send({ type: "step", generations: 1 });
    if ((await session.send({ type: "switch", switches })).error) return false;
    this.run();
    return true;
  }

  /** Plays, or for someone who wants no motion, goes straight to the answer. */
  run() {
    const { settles_at, period } = this.console;
    const isStill = prefersStillness();
    const generations = 2 * period || settles_at;
    this.session.send(isStill ? { type: "step", generations } : { type: "play" });
  }

  /** @type {(name: string, text?: string) => HTMLElement} */
  toggle(name, text = name) {
    const onchange = () => this.set({ [name]: box.checked });
    const box = element("input", { type: "checkbox", ariaLabel: text, onchange });
    const value = element("b", { ariaHidden: "true" });
    this.watch((readings) => {
      Object.assign(box, { checked: this.isOn(name), disabled: !(this.canEdit && readings) });
      value.textContent = readings ? digitOf(box.checked) : "…";
    });
    return element("label", { className: "chip" }, box, text, value);
  }

  /** @type {(name: string, text?: string) => HTMLElement} */
  lamp(name, text = name) {
    const lamp = element("span", { className: "lamp" });
    this.watch((readings) => {
      const isLit = readings?.lamps[name] ?? null;
      const value = isLit === null ? "…" : digitOf(isLit);
      draw(lamp, { "data-value": value, textContent: `${text} ${value}`.trim() });
    });
    return lamp;
  }

  /** @type {(say: (readings: Readings) => string, properties?: object) => HTMLElement} */
  text(say, properties = {}) {
    const shown = element("output", properties);
    this.watch((readings) => {
      const words = readings ? say(readings) : "…";
      draw(shown, words);
    });
    return shown;
  }

  /** Says when the lamps cannot be trusted yet. */
  waiting() {
    const words = () =>
      this.session.expected.playing
        ? t("Gliders are on their way…")
        : t("Press Play for the answer.");
    return this.text(() => (this.isSettled ? "" : words()), { className: "quiet" });
  }
}

/** @type {(isOn: unknown) => string} */
export const digitOf = (isOn) => (isOn ? "1" : "0");

/** @type {(...children: (Node | string)[]) => HTMLElement} */
export const row = (...children) => element("div", { className: "row" }, ...children);
