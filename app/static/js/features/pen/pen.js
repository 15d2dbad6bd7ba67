/** The pen's options, which pressing Draw again shows. */
/** @import {Cell} from "../../core/geometry.js" */
/** @import {App} from "../../main.js" */
/** @import {Figure} from "../../tools/pen.js" */

import { effect, Value } from "../../core/value.js";
import { tc } from "../../core/words.js";
import { FREEHAND, straight } from "../../tools/pen.js";
import { byId, drawParts, fromTemplate } from "../page/dom.js";
import { close } from "../page/panels.js";
import { onEveryPress } from "../page/presses.js";
import { toast } from "../page/toast.js";
import { box, disc, ellipse } from "./figures.js";
import { fill } from "./fill.js";
import { Symmetry } from "./symmetry.js";

/** @typedef {{label: string, icon: string, isOn?: boolean}} Face */

const SIZES = [1, 2, 3, 5, 9];
const ICONS = {
  pen: "M4 17c3-12 6-12 7-5s4 7 9-5",
  line: "M5 19 19 5",
  box: "M4 6h16v12H4z",
  ellipse: "M21 12a9 7 0 1 1-18 0 9 7 0 0 1 18 0",
  fill: "m9 3 9 9-7 7-7-7 7-7M4 12h14M20 16c-2 3-1 4 0 4s2-1 0-4",
  picture: "M4 5h16v14H4zM4 16l5-5 5 5 2-2 4 4M15.5 9h.01",
};

/** @type {(radius: number) => string} an arc that all but meets its own start */
const circle = (radius) => `M12 ${12 - radius}a${radius} ${radius} 0 1 0 .01 0`;

/** @type {(face: () => Face, press: () => unknown) => HTMLElement} */
function option(face, press) {
  const button = fromTemplate("bar-button");
  onEveryPress(button, press);
  effect(() => {
    const { label, icon, isOn = null } = face();
    drawParts(button, { "&": { "aria-pressed": isOn }, path: { d: icon }, ".label": label });
  });
  return button;
}

/** @param {App} app */
export function setUp(app) {
  const { session, tools, commands, features } = app;
  const { pen } = tools;
  const iconOf = (/** @type {string} */ command) => String(commands.table[command].icon);
  const [size, symmetry] = [new Value(1), new Symmetry(app)];
  size.watch((across) => {
    pen.dab = disc(across);
  });
  pen.images = (cell) => symmetry.images(cell);

  /** @type {() => unknown} Why a fill was refused holds only until the next thing is done. */
  let withdraw = () => {};
  for (const value of [session.outbox.commands, tools.chosen, pen.figure, pen.isErasing])
    value.onChange(() => withdraw());
  /** @param {Cell} cell */
  function fillAt(cell) {
    const refusal = fill(app, cell);
    if (refusal) withdraw = toast(refusal);
  }

  /** @type {(label: string, figure: Figure) => HTMLElement} */
  const drawing = (label, figure) =>
    option(
      () => ({
        label,
        icon: figure.icon ?? ICONS.pen,
        isOn: !pen.isErasing.get() && pen.figure.get() === figure,
      }),
      () => {
        pen.isErasing.set(false);
        pen.figure.set(figure);
      },
    );
  /** @type {(label: string, icon: string, copies: number) => HTMLElement} */
  const mirroring = (label, icon, copies) =>
    option(
      () => ({ label, icon, isOn: symmetry.copies.get() === copies }),
      () => symmetry.toggle(copies),
    );

  const options = [
    drawing(tc("a button 7 letters wide: a way to draw", "Pen"), FREEHAND),
    option(
      () => ({
        label: tc("a button 7 letters wide", "Eraser"),
        icon: iconOf("eraser"),
        isOn: pen.isErasing.get(),
      }),
      () => commands.run("eraser"),
    ),
    drawing(tc("a button 7 letters wide: a way to draw", "Line"), {
      icon: ICONS.line,
      outline: straight,
    }),
    drawing(tc("a button 7 letters wide: a way to draw", "Box"), {
      icon: ICONS.box,
      outline: box,
    }),
    drawing(tc("a button 7 letters wide: a way to draw", "Ellipse"), {
      icon: ICONS.ellipse,
      outline: ellipse,
    }),
    drawing(tc("a button 7 letters wide: a way to draw", "Fill"), {
      icon: ICONS.fill,
      tap: fillAt,
    }),
    option(
      () => ({
        label: tc("a button 7 letters wide: a way to draw", "Size {size}", { size: size.get() }),
        icon: circle(size.get()),
      }),
      () => size.set(SIZES[(SIZES.indexOf(size.get()) + 1) % SIZES.length]),
    ),
    mirroring(tc("a button 7 letters wide: symmetry", "Mirror"), iconOf("flipAcross"), 2),
    mirroring(tc("a button 7 letters wide: symmetry", "Four-fold"), "M12 3v18M3 12h18", 4),
    mirroring(
      tc("a button 7 letters wide: symmetry", "Eight-fold"),
      "M12 3v18M3 12h18M6 6l12 12M18 6 6 18",
      8,
    ),
    option(
      () => ({
        label: tc("a button 7 letters wide: a way to draw", "Words"),
        icon: iconOf("stencil"),
      }),
      () => features.open("stencil"),
    ),
    option(
      () => ({
        label: tc("a button 7 letters wide: a way to draw", "Picture"),
        icon: ICONS.picture,
      }),
      () => features.open("stencil", "picture"),
    ),
  ];
  byId("pen-panel").prepend(...options);
  effect(() => (tools.isUsing("draw") && !tools.held) || close("pen"));
}
