/** One press does one thing, however hastily it is made. */
/** @import {Target} from "./dom.js" */

import { oneAtATime } from "../../core/timing.js";
import { isDoubleTap } from "../../tools/gestures.js";
import { elementOf } from "./dom.js";

const CONTROLS = "button, a, summary, input:is([type=checkbox], [type=radio], [type=range])";

const COMPOSING = 229;

export const isSecondClick = (/** @type {MouseEvent} */ { detail }) => detail > 1;

/**
 * A double click counts once, and so does a press while the last one's promise is unsettled.
 * @type {(button: Target, action: () => unknown) => void}
 */
export function onPress(button, action) {
  const act = oneAtATime(action);
  onEveryPress(button, (click) => isSecondClick(click) || act());
}

/**
 * For a button that people press quickly on purpose.
 * @type {(button: Target, action: (click: MouseEvent) => unknown) => void}
 */
export const onEveryPress = (button, action) => elementOf(button).addEventListener("click", action);

/** @type {(form: Target, action: () => unknown) => void} As `onPress`, for a form. */
export function onSubmit(form, action) {
  elementOf(form).addEventListener("submit", oneAtATime(action));
}

/**
 * Keys that compose a character, such as the Enter that accepts a Chinese word, are left out.
 * Safari tells of that one only by its code.
 * @type {(target: Target, action: (event: KeyboardEvent) => unknown, options?: AddEventListenerOptions) => void}
 */
export function onKey(target, action, options) {
  const unlessComposing = (/** @type {KeyboardEvent} */ event) =>
    event.isComposing || event.keyCode === COMPOSING || action(event);
  elementOf(target).addEventListener("keydown", unlessComposing, options);
}

export function guardPresses() {
  /** @type {{control: Element, click: MouseEvent} | null} */
  let last = null;
  let isStray = false;

  /** Whether it is the rest of a double tap on a control that has since given way to something. */
  function missesItsControl(/** @type {PointerEvent} */ event) {
    if (!last || !isDoubleTap(last.click, event)) return false;
    const { clientX, clientY } = last.click;
    return !last.control.contains(document.elementFromPoint(clientX, clientY));
  }

  /** @param {PointerEvent} event */
  function onPointerDown(event) {
    isStray = missesItsControl(event);
    if (isStray) swallow(event);
    // A finger on the board does not move the focus by itself.
    else if (event.target instanceof HTMLCanvasElement) dropFocus();
  }

  /** @param {MouseEvent} click */
  function onClick(click) {
    const isByKeyboard = click.detail === 0;
    if (isByKeyboard) return;
    const control = click.target instanceof Element && click.target.closest(CONTROLS);
    const submits = control instanceof HTMLButtonElement && control.type === "submit";
    if (isStray || (submits && isSecondClick(click))) return swallow(click);
    last = control ? { control, click } : null;
    // Otherwise Enter and Space would press it again, instead of playing and stepping.
    if (control && !control.closest("dialog")) dropFocus();
  }

  addEventListener("pointerdown", onPointerDown, { capture: true });
  // A slider follows these, whatever has become of the pointer's events.
  for (const type of ["touchstart", "touchmove", "touchend"])
    addEventListener(type, (touch) => isStray && swallow(touch), { capture: true, passive: false });
  addEventListener("click", onClick, { capture: true });
}

/** @param {Event} event */
function swallow(event) {
  event.preventDefault();
  event.stopPropagation();
}

export function dropFocus() {
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
}
