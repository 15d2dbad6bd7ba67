/** What every machine's view is made of: switches that edit cells, and things that show readings. */
/** @import {Console, Readings} from "../../core/notes.js" */
/** @import {Source} from "../../core/value.js" */
/** @import {App} from "../../main.js" */

import { pause } from "../../core/timing.js";
import { effect, Value } from "../../core/value.js";
import { t } from "../../core/words.js";
import { all, bind, fromTemplate, prefersStillness } from "../page/dom.js";
import { onPress } from "../page/presses.js";

/** @typedef {(controls: Controls) => HTMLElement} View What it binds lasts as long as its machine. */
/** @typedef {{switches: Record<string, boolean>, restart: boolean}} Press */

const READINGS_LAG = 200; // milliseconds
// Readings that still disagree after this long are right: someone else has had the switch.
const LONGEST_LAG = 5000;

/** Make it inside an effect, with which it then ends. */
export class Controls {
  /** Switches that have been pressed, until readings show it. */
  #wanted = new Value(/** @type {Record<string, boolean>} */ ({}));
  #isThrowing = new Value(false);
  /** @type {Press[]} */
  #unsent = [];
  #patience = 0;

  /** @param {Value<number>} explained which viewpoint the card's caption is of */
  constructor(/** @type {App} */ app, /** @type {Console} */ console, explained) {
    this.explained = explained;
    this.app = app;
    this.session = app.session;
    this.console = console;
    effect(() => {
      const wanted = Object.entries(this.#wanted.get());
      const isShown = wanted.every(([name, isOn]) => this.readings?.switches[name] === isOn);
      if (wanted.length && isShown && !this.#isThrowing.get()) this.#wanted.set({});
    });
  }

  /** Whether its switches can be pressed. */
  get isLive() {
    return this.session.can("edit") && this.readings !== null;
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
    const isPressed = this.#isThrowing.get() || Object.keys(this.#wanted.get()).length > 0;
    return Boolean(this.readings?.settled) && !isPressed;
  }

  /** Its board has gone, so presses that are waiting must not land on the next. */
  release() {
    this.#unsent = [];
  }

  /** @param {string} name */
  isOn(name) {
    return (this.#wanted.get()[name] ?? this.readings?.switches[name]) === true;
  }

  /**
   * Presses that come while one is on its way wait their turn.
   * @type {(switches: Record<string, boolean>, options?: {restart?: boolean}) => Promise<void>}
   */
  async set(switches, { restart = false } = {}) {
    const mustWait = this.#isThrowing.get();
    this.#unsent.push({ switches, restart });
    this.#isThrowing.set(true);
    this.#wanted.set({ ...this.#wanted.get(), ...switches });
    if (mustWait) return;
    clearTimeout(this.#patience);
    for (let done = 0; this.#unsent.length; done++) {
      const [press] = this.#unsent.splice(0, 1);
      if (!(await this.#throw(press, done > 0))) {
        this.#unsent = [];
        this.#wanted.set({});
      }
      // The readings that show it may be a moment behind the answer.
      if (!this.#unsent.length) await pause(READINGS_LAG);
    }
    this.#patience = setTimeout(() => this.#wanted.set({}), LONGEST_LAG);
    this.#isThrowing.set(false);
  }

  /** @type {(press: Press, followsAnother: boolean) => Promise<boolean>} */
  async #throw({ switches, restart }, followsAnother) {
    const { session } = this;
    if (restart && !(await this.rewind())) return false;
    // Two presses on one tick would be one to the machine, so the second waits for the next.
    if (followsAnother && this.console.period && !restart)
      await session.send({ type: "step", generations: 1 });
    if ((await session.send({ type: "switch", switches })).error) return false;
    this.run();
    return true;
  }

  /** Goes back to the start, and says whether it got there. */
  async rewind() {
    const { session, console } = this;
    if (BigInt(console.starts_at) < BigInt(session.status.get().start)) return this.#rebuild();
    return !(await session.send({ type: "goto", generation: `${console.starts_at}` })).error;
  }

  /** A machine that was saved part of the way through has no start to go back to. */
  async #rebuild() {
    const { session, console } = this;
    const [program, switches] = [console.program?.source.join("\n"), this.readings?.switches];
    const source = program ? { program } : { library: "turing-machine" };
    if ((await session.send({ type: "load", ...source })).error) return false;
    session.notify(t("It has been built again. Undo brings back the board that you opened."));
    return Boolean(program) || !(await session.send({ type: "switch", switches })).error;
  }

  /** Pauses the board when this comes true, since nothing more will happen. */
  pauseWhen(/** @type {Source<unknown>} */ isOver) {
    isOver.onChange((is) => is && this.isLive && this.session.send({ type: "pause" }));
  }

  /** Shows what the card's caption is of. */
  lookAtCaption() {
    const viewpoint = this.session.labels.get().viewpoints[this.explained.get()];
    if (viewpoint) this.app.viewport.visit(viewpoint);
  }

  /** The generations that it has run for. */
  get age() {
    return (this.session.frame.get()?.generation ?? 0n) - BigInt(this.console.starts_at);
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
    const onchange = () => this.set({ [name]: !this.isOn(name) });
    const chip = fromTemplate("machine-switch", {
      input: { ariaLabel: text, onchange },
      span: text,
    });
    bind(all("input", chip)[0], () => ({ checked: this.isOn(name), disabled: !this.isLive }));
    this.say(chip, "b", () => digitOf(this.isOn(name)));
    return chip;
  }

  /** @type {(name: string, text?: string) => HTMLElement} */
  lamp(name, text = name) {
    const lamp = fromTemplate("machine-lamp");
    bind(lamp, () => {
      const isLit = this.readings?.lamps[name] ?? null;
      const value = isLit === null ? "…" : digitOf(isLit);
      return { "data-value": value, textContent: `${text} ${value}`.trim() };
    });
    return lamp;
  }

  /**
   * Has a part of a view put the readings into words.
   * @type {(view: HTMLElement, selector: string, words: (readings: Readings) => string) => void}
   */
  say(view, selector, words) {
    bind(all(selector, view)[0], () => (this.readings ? words(this.readings) : "…"));
  }

  /**
   * Gives an action to a button of a view, for those who may run the board.
   * @type {(view: HTMLElement, selector: string, action: () => unknown) => void}
   */
  offer(view, selector, action) {
    const [button] = all(selector, view);
    bind(button, () => ({ disabled: !this.isLive }));
    onPress(button, action);
  }

  /** @param {HTMLElement} view which is to say when its lamps cannot be trusted yet */
  sayIfWaiting(view) {
    const words = () =>
      this.session.expected.playing
        ? t("Gliders are on their way…")
        : t("Press Play for the answer.");
    this.say(view, ".waiting", () => (this.isSettled ? "" : words()));
  }
}

/** @type {(isOn: unknown) => string} */
export const digitOf = (isOn) => (isOn ? "1" : "0");
