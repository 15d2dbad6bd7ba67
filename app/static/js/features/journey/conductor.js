/** Runs the clock as a script says, from when this page asks for Play until it asks for anything else. */
/** @import {App} from "../../main.js" */
/** @import {Command} from "../../net/outbox.js" */
/** @import {Journey} from "./journey.js" */
import { derived, Value } from "../../core/value.js";

const CHANGES_COURSE = ["play", "pause", "step", "goto", "undo", "redo", "clear", "random", "load"];

/**
 * @param {App} app
 * @param {() => Journey | null | undefined} journey
 * @param {() => number} age the generation, counting from the start of the run
 * @param {() => void} onStart called when the journey begins from its start
 */
export function conduct({ session }, journey, age, onStart) {
  /** Whether the board is standing still for a waypoint's pause. */
  const isOn = new Value(false);
  /** @type {{age: number, since: number} | null} the last pause that was begun */
  let pause = null;
  /** @type {number | null} the age at which the board will stop for us */
  let goal = null;
  let timer = 0;
  /** @type {WeakSet<Command>} */
  const seen = new WeakSet();
  let isSending = false;

  /** @param {Command} command */
  const send = (command) => {
    isSending = true;
    session.send(command, { quiet: true });
    isSending = false;
  };
  const generationOf = (/** @type {number} */ at) =>
    `${BigInt(session.status.get().start) + BigInt(at)}`;

  /** @param {number} at */
  function arrive(at) {
    const { waypoints = [], stop, loop } = journey() ?? {};
    const here = waypoints.filter(({ generation }) => generation === at);
    const seconds = pause?.age === at ? 0 : here.reduce((sum, one) => sum + (one.seconds ?? 0), 0);
    if (seconds) {
      pause = { age: at, since: performance.now() };
      timer = setTimeout(() => arrive(at), 1000 * seconds);
      return isOn.set(true);
    }
    isOn.set(false);
    if (at === loop) {
      send({ type: "goto", generation: generationOf(0) });
      pause = null;
      return arrive(0);
    }
    const next = waypoints.find(({ generation }) => generation > at);
    const stops = [next?.generation, stop, loop].filter((one) => one !== undefined && one > at);
    goal = stops.length ? Math.min(.../** @type {number[]} */ (stops)) : null;
    if (next?.rate) send({ type: "speed", rate: next.rate, for_run: true });
    send({ type: "play", until: goal && generationOf(goal) });
  }

  function begin() {
    const { waypoints, stop, loop } = journey() ?? {};
    const at = age();
    if (!at) onStart();
    if (!(waypoints || stop || loop)) return;
    send({ type: "goto", generation: generationOf(at) }); // Play may have passed a stop already
    arrive(at);
  }

  session.outbox.commands.watch((commands) => {
    const theirs = commands.filter((one) => !seen.has(one) && CHANGES_COURSE.includes(one.type));
    for (const command of theirs) seen.add(command);
    const last = theirs.at(-1);
    if (!last || isSending) return;
    clearTimeout(timer);
    goal = null;
    if (last.type !== "play") pause = null;
    isOn.set(false);
    if (journey() && last.type === "play" && !last.until) queueMicrotask(begin);
  });
  derived(() => (session.status.get().playing ? null : age())).onChange((at) => {
    if (at === null || at !== goal) return;
    goal = null;
    if (at !== journey()?.stop) arrive(at);
  });

  /** How long the board has stood here. Someone who is not conducting has missed any pause. */
  function seconds() {
    if (isOn.get() && pause) return (performance.now() - pause.since) / 1000;
    return pause?.age === age() ? Infinity : 0;
  }
  return { isOn, seconds };
}
