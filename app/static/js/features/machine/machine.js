/** A machine's card, and the marks on its lamps. It is loaded when a board first has a console. */
/** @import {Console} from "../../core/notes.js" */
/** @import {App} from "../../main.js" */
/** @import {View} from "./controls.js" */

import { rectFrom } from "../../core/geometry.js";
import { Value } from "../../core/value.js";
import { t } from "../../core/words.js";
import { bind } from "../page/dom.js";
import { close, isOpen, show, showAsWell, topSheet } from "../page/panels.js";
import { onEveryPress } from "../page/presses.js";
import { computer } from "./computer.js";
import { Controls } from "./controls.js";
import { logic } from "./logic.js";
import { markComputer } from "./marks.js";
import { adder, clock, exhibit, memory, replicator, sieve } from "./readouts.js";
import { turing } from "./turing.js";
import { wonder } from "./wonder.js";

const GLOW = "#ffb02e66";
/** @type {Map<string, View>} by the console's `kind` */
const VIEWS = new Map(
  Object.entries({
    adder,
    clock,
    exhibit,
    memory,
    program: computer,
    replicator,
    sieve,
    turing,
    wonder,
  }),
);

/** @param {App} app */
export function setUp(app) {
  const { session, stage, tools } = app;
  if (session.setup.role === "embed") return;
  const visited = new Value(0);
  const greet = session.setup.role === "tour" ? () => {} : manageCard(app, visited);
  const machine = new Value(/** @type {Console | null} */ (null));
  /** @type {Controls | null} */
  let controls = null;
  let [labels, known] = [session.labels.get(), ""];
  let hasTakenPen = false;

  /** A stray tap would break a machine, so the pen is put away while there is one. */
  function guardCells(/** @type {Console | null} */ console) {
    if (console) hasTakenPen ||= tools.isUsing("draw");
    if (console) return tools.use("pan");
    if (hasTakenPen && tools.isUsing("pan")) tools.use("draw");
    hasTakenPen = false;
  }

  // By its first frame, a new connection has said again what the last one had.
  session.frame.watch(() => {
    if (labels === session.labels.get() && known) return;
    labels = session.labels.get();
    const { console } = labels;
    if (known !== JSON.stringify(console)) machine.set(console && { ...console });
    known = JSON.stringify(console);
  });
  session.on("event", ({ event }) => {
    if (event === "load") known = "";
  });
  bind("console", () => {
    const console = machine.get();
    controls?.release();
    controls = console && new Controls(app, console, visited);
    const shown = controls;
    bind("console", () => ({ "data-settled": shown?.isSettled ?? null }));
    return shown ? [(VIEWS.get(shown.console.kind ?? "") ?? logic)(shown)] : [];
  });
  machine.watch(guardCells);
  machine.watch(greet);
  session.readings.onChange(() => stage.redraw());
  stage.layers.add(() => controls && markLamps(stage, controls));
  stage.layers.add(() => {
    const [program, running] = [controls?.console.program, controls?.readings?.program];
    if (program && running) markComputer(stage, program, running);
  });
}

/** @type {(stage: App["stage"], controls: Controls) => void} */
function markLamps(stage, { console, readings }) {
  for (const { name, x, y, side = 16, since, box } of console.lamps) {
    const isLit = readings?.lamps[name];
    if (box && isLit) {
      stage.context.fillStyle = GLOW;
      stage.context.fillRect(...stage.boxOf(rectFrom([x + box[0], y + box[1], box[2], box[3]])));
    } else if (!(box || since)) {
      stage.outline(rectFrom([x, y, side, side]), {
        dashed: !isLit,
        wash: isLit ? 0.25 : 0,
        margin: 3,
      });
    }
  }
}

/**
 * The card's caption goes through the board's viewpoints.
 * @type {(app: App, visited: Value<number>) => (console: Console | null) => void}
 */
function manageCard({ session, viewport }, visited) {
  const viewpoints = () => session.labels.get().viewpoints;

  bind("machine-caption", () => {
    const { name, comments } = session.notes.get();
    return (viewpoints()[visited.get()] ?? viewpoints()[0])?.name ?? (comments.join("; ") || name);
  });
  bind("machine-next", () => {
    const [number, total] = [visited.get() + 1, viewpoints().length];
    if (total < 2) return "";
    return number > 1 ? t("Next {number}/{total}", { number, total }) : t("Explain");
  });
  bind("machine-words", () => ({ classes: { explaining: visited.get() > 0 } }));
  bind("machine-offer", () => ({ hidden: isOpen("machine") }));
  onEveryPress("machine-next", () => {
    visited.set((visited.get() + 1) % viewpoints().length);
    viewport.visit(viewpoints()[visited.get()]);
  });

  return (console) => {
    visited.set(0);
    if (!console) close("machine");
    else if (topSheet()) showAsWell("machine");
    else show("machine");
  };
}
