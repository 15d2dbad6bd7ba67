/** Following a computer's gliders, slowly enough to see them, and skipping their empty stretches. */
/** @import {Signal} from "../../core/notes.js" */
/** @import {Controls} from "./controls.js" */

import { around } from "../../core/geometry.js";
import { derived, Value } from "../../core/value.js";
import { pace } from "../board/opening.js";

const RATE = 250; // generations a second. The slider has no such stop, so it is known as ours.
const [NEAR, FAR] = [40, 150]; // steps to the next part: where a skip ends, and what is worth one
const REACH = 160n; // cells across the view
const EASING = 0.2;

const isHidden = new Value(false);
document.addEventListener("visibilitychange", () => isHidden.set(document.hidden));
addEventListener("pagehide", () => isHidden.set(true));
addEventListener("pageshow", () => isHidden.set(document.hidden));

/** Make it inside an effect, with which it then ends. */
export class Following {
  isOn = new Value(false);
  /** @type {{signal: Signal, generation: bigint} | null} the one followed, as it was last read */
  #seen = null;
  /** @type {number[] | null} */
  #middle = null;
  #isSkipping = false;
  #controls;

  constructor(/** @type {Controls} */ controls) {
    const { session, camera } = controls.app;
    this.#controls = controls;
    this.isOn.onChange((isOn) => (isOn ? this.#start() : this.#stop()));
    camera.moved.onChange(({ byHand }) => {
      if (byHand && this.isOn.get() && this.#middle) this.isOn.set(false);
    });
    session.readings.onChange((readings) => this.#take(readings?.program?.signals ?? []));
    session.frame.onChange((frame) => frame && this.#glide(frame.generation));
    // The speed is the board's, and would outlast this page.
    isHidden.onChange((is) => is && this.isOn.set(false));
    // A page that was cut off could not put it back.
    derived(() => session.outbox.commands.get().some(({ type }) => type === "play")).onChange(
      (isAsked) => isAsked && !this.isOn.get() && queueMicrotask(() => this.#restoreSpeed()),
    );
  }

  async #start() {
    const { session, viewport } = this.#controls.app;
    [this.#seen, this.#middle] = [null, null];
    viewport.handTo({ by: "hand" });
    await pace(session, RATE);
    if (this.isOn.get()) session.send({ type: "play" });
  }

  /** Paused, since at full speed the program would be over before anyone had looked. */
  #stop() {
    this.#controls.session.send({ type: "pause" });
    this.#restoreSpeed();
  }

  #restoreSpeed() {
    const { session, console } = this.#controls;
    if (session.expected.rate === RATE)
      pace(session, session.labels.get().opening.rate ?? console.period);
  }

  /** Where the signal is by now, if it has flown straight on. */
  #expected(/** @type {bigint} */ now) {
    if (!this.#seen) return null;
    const { signal, generation } = this.#seen;
    const steps = Math.min(Number(now - generation) / 4, signal.clear);
    return [signal.x, signal.y].map((at, axis) => at + steps * signal.heading[axis]);
  }

  /** @param {Signal[]} signals */
  async #take(signals) {
    const { session } = this.#controls;
    const generation = session.frame.get()?.generation;
    if (!this.isOn.get() || !signals.length || generation === undefined) return;
    const [x, y] = this.#expected(generation) ?? [0, 0];
    const distance = (/** @type {Signal} */ one) => Math.hypot(one.x - x, one.y - y);
    const [signal] = signals.toSorted((one, other) => distance(one) - distance(other));
    this.#seen = { signal, generation };
    if (signal.clear < FAR || this.#isSkipping || !session.expected.playing) return;
    this.#isSkipping = true;
    const arrival = generation + BigInt(4 * (signal.clear - NEAR));
    const { error } = await session.send({ type: "goto", generation: `${arrival}` });
    if (!error && this.isOn.get()) await session.send({ type: "play" });
    this.#isSkipping = false;
  }

  #glide(/** @type {bigint} */ generation) {
    const target = this.isOn.get() && this.#expected(generation);
    if (!target) return;
    const from = this.#middle ?? target;
    this.#middle = from.map((at, axis) => at + EASING * (target[axis] - at));
    const [x, y] = this.#middle.map((at) => BigInt(Math.round(at)));
    this.#controls.app.camera.frame(around({ x, y }, REACH, REACH), { fill: 1 });
  }
}
