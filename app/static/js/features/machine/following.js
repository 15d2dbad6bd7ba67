/** Following a computer's gliders, slowly enough to see them, and skipping their empty stretches. */
/** @import {Running, Signal} from "../../core/notes.js" */
/** @import {App} from "../../main.js" */
/** @import {Controls} from "./controls.js" */

import { around } from "../../core/geometry.js";
import { Value } from "../../core/value.js";
import { pace } from "../board/opening.js";

const RATE = 240; // generations a second
const [NEAR, FAR] = [40, 150]; // steps to the next part: where a skip ends, and what is worth one
const REACH = 160n; // cells across the view
const EASING = 0.2;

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
  }

  async #start() {
    const { session, viewport } = this.#controls.app;
    [this.#seen, this.#middle] = [null, null];
    viewport.handTo({ by: "hand" });
    await pace(session, RATE);
    session.send({ type: "play" });
  }

  /** Paused, since at full speed the program would be over before anyone had looked. */
  async #stop() {
    const { session, console } = this.#controls;
    await session.send({ type: "pause" });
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

/**
 * From afar a glider is one dot among thousands.
 * @type {(stage: App["stage"], running: Running) => void}
 */
export function markSignals(stage, { signals }) {
  if (stage.camera.cellSize >= stage.camera.ratio / 2) return;
  for (const { x, y } of signals.filter(({ heading }) => heading[0]))
    stage.outline(around({ x: BigInt(x), y: BigInt(y) }, 2n, 2n), { wash: 0.6, margin: 4 });
}
