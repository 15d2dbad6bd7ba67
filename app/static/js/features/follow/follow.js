/** Moves the view at the speed of a spaceship. The person may still zoom and pan meanwhile. */
/** @import {Frame} from "../../core/frame.js" */
/** @import {Cell, Rect} from "../../core/geometry.js" */
/** @import {App} from "../../main.js" */

import { cellsOf } from "../../core/frame.js";
import { cellsIn, covers, grown, middleOf, rectFrom } from "../../core/geometry.js";
import { extentOf, parseRule } from "../../core/grid.js";
import { speedInWords } from "../../core/speeds.js";
import { Latest, Value } from "../../core/value.js";
import { sentence, t } from "../../core/words.js";
import { BY_HAND } from "../board/viewport.js";
import { bind } from "../page/dom.js";
import { onPress } from "../page/presses.js";
import { toast } from "../page/toast.js";

/**
 * @typedef {{speed: string, dx: number, dy: number, period: number, generation: bigint,
 *   bounds: Rect}} Ship `bounds` are those of that `generation`
 */

const LARGEST_WATCHED = 10_000n; // cells. A larger ship is followed without checking that it lives.
const SLACK = 4n; // cells by which a ship's phases may differ from its steady course

/** @type {(() => unknown) | undefined} */
let ask;

/** Follows the selection, or the board's only object, or else the one that the person taps. */
export function choose(/** @type {App} */ app) {
  ask ??= setUp(app);
  return ask();
}

/** @param {App} app */
function setUp({ session, camera, board, viewport, tools }) {
  const followed = new Value(/** @type {Ship | null} */ (null));
  const asking = new Latest();
  /** The generation up to which the view has gone along with the ship. */
  let reached = 0n;

  /**
   * Since the ship was identified, in 1/period of a cell. On a torus it starts again at each edge.
   * @type {(ship: Ship, generation: bigint) => bigint[]}
   */
  function courseOf({ dx, dy, period, generation: first, bounds }, generation) {
    const { grid, suffix } = parseRule(session.status.get().rule);
    const [world, middle, beats] = [extentOf(grid), middleOf(bounds), BigInt(period)];
    const axes = [
      [BigInt(dx), middle.x - world.x, world.width],
      [BigInt(dy), middle.y - world.y, world.height],
    ];
    return axes.map(([pace, start, side]) => {
      const [way, lap] = [pace * (generation - first), side * beats];
      const isTorus = /^T\d+,\d+$/.test(suffix);
      return isTorus ? ((((start * beats + way) % lap) + lap) % lap) - start * beats : way;
    });
  }

  /** @type {(ship: Ship, course: bigint[]) => Rect} */
  function boundsAfter({ bounds, period }, course) {
    const [dx, dy] = course.map((way) => way / BigInt(period));
    return { ...bounds, x: bounds.x + dx, y: bounds.y + dy };
  }

  /** @param {Rect} area */
  function isKnownToBeEmpty(area) {
    const isKnown = !board.window.zoom && covers(cellsOf(board.window), area);
    if (!isKnown || area.width * area.height > LARGEST_WATCHED) return false;
    return ![...cellsIn(area)].some((cell) => board.stateAt(cell));
  }

  /** @param {Frame | null} frame */
  function keepUp(frame) {
    const ship = followed.get();
    if (!ship || !frame) return;
    if (isKnownToBeEmpty(grown(boundsAfter(ship, courseOf(ship, frame.generation)), SLACK))) {
      followed.set(null);
      return toast(t("The spaceship is gone."));
    }
    carry(ship, camera, reached, frame.generation);
    reached = frame.generation;
  }

  /** @type {(ship: Ship, lens: App["camera"], from: bigint, to: bigint) => void} */
  function carry(ship, lens, from, to) {
    const [{ position }, beats] = [lens, BigInt(ship.period)];
    const [travelled, course] = [courseOf(ship, from), courseOf(ship, to)];
    const [x, y] = [position.x, position.y].map(([cell, fraction], axis) => {
      const way = course[axis] - travelled[axis];
      const past = fraction + Number(way % beats) / ship.period;
      const whole = BigInt(cell) + way / beats + BigInt(Math.floor(past));
      return /** @type {[string, number]} */ ([`${whole}`, past - Math.floor(past)]);
    });
    lens.goTo({ ...position, x, y });
  }

  /** @type {(identity: any) => boolean} whether it moves */
  function follow({ speed, dx = 0, dy = 0, period, generation, bounds }) {
    if (!speed) return false;
    const ship = {
      speed,
      dx,
      dy,
      period,
      generation: BigInt(generation),
      bounds: rectFrom(bounds),
    };
    tools.picker.set(null);
    tools.selection.select(null); // which the ship would leave behind
    reached = board.generation;
    viewport.lookAt(boundsAfter(ship, courseOf(ship, reached)), {
      largest: Math.max(camera.position.scale, 4),
    });
    viewport.handTo(BY_HAND);
    followed.set(ship);
    return true;
  }

  /** @type {(query: string, otherwise: () => unknown) => Promise<unknown>} */
  const identify = (query, otherwise) =>
    asking
      .run(
        (signal) => session.api.call(`identity${query}`, { signal }),
        (identity) => follow(identity) || otherwise(),
      )
      .catch(({ message }) => toast(sentence(message)));

  const refuse = () => toast(t("That does not travel, so there is nothing to follow."));
  const pick = (/** @type {Cell} */ { x, y }) => identify(`?at=${x},${y}`, refuse);

  function stop() {
    asking.cancel();
    followed.set(null);
    if (tools.picker.get() === pick) tools.picker.set(null);
  }

  bind("chasing", () => ({ hidden: !followed.get() && tools.picker.get() !== pick }));
  bind("chasing-text", () => {
    const speed = followed.get()?.speed;
    return speed
      ? t("Following at {speed}", { speed: speedInWords(speed) })
      : t("Tap a spaceship.");
  });
  onPress("chasing-stop", stop);
  followed.onChange((ship) => viewport.chase.set(ship && carry.bind(null, ship)));
  session.frame.onChange(keepUp);
  session.status.onChange(({ run }, before) => run !== before.run && stop());
  viewport.steering.onChange(({ by }) => by !== "hand" && followed.set(null));

  return () => {
    stop();
    const { bounds, population = 0n } = session.frame.get() ?? {};
    if (tools.selection.query()) return identify(tools.selection.query(), refuse);
    tools.picker.set(pick);
    if (bounds && population <= LARGEST_WATCHED) identify("", () => {});
  };
}
