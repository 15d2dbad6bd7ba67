/**
 * Plays a LifeViewer script's waypoints. The view follows from the generation, and from how long
 * the board has stood at it, so everyone sees the same. Whoever pressed Play also runs the clock.
 */
/** @import {App} from "../../main.js" */
/** @import {Look} from "../../render/theme.js" */

import { positionOf } from "../../core/notes.js";
import { derived } from "../../core/value.js";
import { ownLook } from "../board/colouring.js";
import { styled } from "../board/palettes.js";
import { prefersStillness } from "../page/dom.js";
import { toast } from "../page/toast.js";
import { conduct } from "./conductor.js";

/**
 * @typedef {{generation: number, seconds?: number, dx?: number, dy?: number, zoom?: number,
 *   linear?: boolean, text?: string, look?: Look, rate?: number}} Waypoint
 * @typedef {{waypoints?: Waypoint[], track?: number[], stop?: number, loop?: number}} Journey
 */

const BY_SCRIPT = /** @type {const} */ ({ by: "script" });

/**
 * The waypoints on either side of a moment, and how far it is from one to the other.
 * @type {(waypoints: Waypoint[], age: number, held: number) => [Waypoint, Waypoint, number]}
 */
function legAt(waypoints, age, held) {
  let [from, waited] = [/** @type {Waypoint} */ ({ generation: 0 }), held];
  for (const to of waypoints) {
    const { generation, seconds = 0 } = to;
    if (age < generation)
      return age > from.generation || !from.generation
        ? [from, to, (age - from.generation) / (generation - from.generation)]
        : [from, from, 1];
    if (age === generation && waited < seconds) return [from, to, waited / seconds];
    if (age === generation) waited -= seconds;
    from = to;
  }
  return [from, from, 1];
}

/** @param {App} app */
export function setUp(app) {
  const { session, camera, viewport } = app;
  const journey = () => session.labels.get().opening.journey;
  const age = () =>
    Number((session.frame.get()?.generation ?? 0n) - BigInt(session.status.get().start));
  const holding = conduct(app, journey, age, takeOver);
  let firstScale = camera.position.scale;
  let animation = 0;
  /** @type {Waypoint | undefined} */
  let heading;

  function takeOver() {
    const { view } = session.labels.get().opening;
    if (!view || prefersStillness() || viewport.steering.get().by === "leader") return;
    viewport.handTo(BY_SCRIPT);
  }

  /** @param {Waypoint} waypoint */
  async function headFor(waypoint) {
    const before = heading;
    heading = waypoint;
    if (waypoint.text && waypoint !== before) toast(waypoint.text);
    if (waypoint.look?.palette === before?.look?.palette) return;
    const style = waypoint.look ? await styled(session, waypoint.look).catch(() => null) : null;
    if (heading?.look?.palette === waypoint.look?.palette) ownLook.set(style);
  }

  function show() {
    cancelAnimationFrame(animation);
    const { waypoints = [], track = [0, 0] } = journey() ?? {};
    const [from, to, part] = legAt(waypoints, age(), holding.seconds());
    headFor(part ? to : from);
    if (holding.isOn.get()) animation = requestAnimationFrame(show);
    const { view } = session.labels.get().opening;
    if (!view || !journey() || viewport.steering.get() !== BY_SCRIPT) return;
    const eased = to.linear ? part : part * part * (3 - 2 * part);
    const [start, end] = [from, to].map(({ zoom }) => zoom ?? view.zoom ?? firstScale);
    const first = positionOf(view, firstScale);
    const [x, y] = /** @type {const} */ (["dx", "dy"]).map((way, axis) => {
      const [[cell, fraction], left] = [axis ? first.y : first.x, from[way] ?? 0];
      const past = fraction + left + eased * ((to[way] ?? 0) - left) + track[axis] * age();
      const whole = Math.floor(past);
      return /** @type {[string, number]} */ ([`${BigInt(cell) + BigInt(whole)}`, past - whole]);
    });
    camera.goTo({ x, y, scale: start * (end / start) ** eased });
  }

  derived(() => session.frame.get() && journey() && session.status.get().run).watch((run) => {
    firstScale = camera.position.scale;
    if (typeof run === "number" && !location.hash) takeOver();
    show();
  });
  session.frame.onChange(show);
  holding.isOn.onChange(show);
}
