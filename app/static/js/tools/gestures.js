/** @import {Cell} from "../core/geometry.js" */
/** @import {Stage} from "../render/stage.js" */

/**
 * What one pointer does between going down and coming up. It changes nothing until it finishes.
 * @typedef {object} Drag
 * @property {(cell: Cell, withShift?: boolean) => void} move
 * @property {() => void} finish
 * @property {() => void} cancel
 *
 * @typedef {{at: [number, number], kind: string, onBoard: boolean}} Pointer
 */

// A second finger means that it was a pinch, unless the first had been at work this long and far.
const SURE_AFTER = 1500;
const SURE_BEYOND = 100; // CSS pixels
const DOUBLE_TAP_WITHIN = 450;
const DOUBLE_TAP_REACH = 30; // CSS pixels

/** @type {(first: MouseEvent, second: MouseEvent) => boolean} */
export const isDoubleTap = (first, second) =>
  second.timeStamp - first.timeStamp <= DOUBLE_TAP_WITHIN &&
  Math.hypot(second.clientX - first.clientX, second.clientY - first.clientY) < DOUBLE_TAP_REACH;

/**
 * Turns pointer events into panning, zooming, and drags for the active tool.
 * @param {Stage} stage
 * @param {object} tools
 * @param {boolean} tools.isEmbedded in which case scrolling belongs to the page around us
 * @param {(cell: Cell, event: PointerEvent) => Drag | null} tools.press null pans instead
 * @param {(cell: Cell | null, isFree?: boolean) => void} tools.hover free if nothing is pressed
 */
export function listenForGestures(stage, tools) {
  const { canvas, camera } = stage;
  /** @type {Map<number, Pointer>} those on the board, and fingers on the controls around it */
  const pointers = new Map();
  /** @type {Drag | null} */
  let drag = null;
  let [pressedAt, travelled] = [0, 0];
  const cellOf = (/** @type {MouseEvent} */ event) => camera.cellAt(...stage.pointOf(event));

  function centreAndSpread() {
    const [a, b = a] = Array.from(pointers.values(), ({ at }) => at);
    return [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2, Math.hypot(a[0] - b[0], a[1] - b[1])];
  }

  /** @param {boolean} completed */
  function endDrag(completed) {
    const ending = drag;
    drag = null;
    completed ? ending?.finish() : ending?.cancel();
    stage.redraw();
  }

  /** @type {(id: number, completed?: boolean) => unknown} */
  const lift = (id, completed = true) => pointers.delete(id) && endDrag(completed);

  addEventListener("pointerdown", (event) => {
    const { pointerId, pointerType: kind, isPrimary, timeStamp } = event;
    const onBoard = event.target === canvas;
    // Any earlier ones of its kind were lifted without our hearing of it.
    if (isPrimary) for (const [id, other] of pointers) if (other.kind === kind) lift(id);
    const isPalm = [...pointers.values()].some((other) => other.kind !== kind);
    if (!(onBoard || kind === "touch") || (isPalm && kind === "touch")) return;
    if (isPalm) for (const id of pointers.keys()) lift(id, false);
    if (onBoard) canvas.setPointerCapture(pointerId);
    pointers.set(pointerId, { at: stage.pointOf(event), kind, onBoard });
    if (pointers.size > 1 || !isPrimary || !onBoard) {
      return endDrag(timeStamp - pressedAt > SURE_AFTER && travelled > SURE_BEYOND * camera.ratio);
    }
    [pressedAt, travelled] = [timeStamp, 0];
    drag = event.button === 0 ? tools.press(cellOf(event), event) : null;
    tools.hover(cellOf(event));
    stage.redraw();
  });

  addEventListener("pointermove", (event) => {
    const isReleased = event.pointerType !== "touch" && !(event.buttons & (drag ? 1 : ~0));
    if (isReleased) lift(event.pointerId);
    const pointer = pointers.get(event.pointerId);
    if (event.target === canvas && (drag || !pointer)) tools.hover(cellOf(event), !pointer);
    if (!pointer) return;
    const [oldX, oldY, oldSpread] = centreAndSpread();
    pointer.at = stage.pointOf(event);
    const [x, y, spread] = centreAndSpread();
    if (drag) {
      for (const step of [...(event.getCoalescedEvents?.() ?? []), event])
        drag.move(cellOf(step), event.shiftKey);
      travelled += Math.hypot(x - oldX, y - oldY);
      stage.redraw();
    } else if ([...pointers.values()].some(({ onBoard }) => onBoard)) {
      if (tools.isEmbedded && pointer.kind === "touch" && pointers.size < 2) return;
      camera.pan(x - oldX, y - oldY);
      if (spread && oldSpread) camera.zoomBy(spread / oldSpread, x, y);
    }
  });

  addEventListener("pointerup", ({ pointerId }) => lift(pointerId));
  addEventListener("pointercancel", ({ pointerId }) => lift(pointerId, false));
  canvas.addEventListener("lostpointercapture", ({ pointerId }) => lift(pointerId));
  for (const type of ["blur", "pagehide"]) {
    addEventListener(type, () => [...pointers.keys()].map((id) => lift(id)));
  }
  canvas.addEventListener("pointerleave", () => tools.hover(null, true));
  // Chromium otherwise starts an unseen fling after a quick stroke, which swallows the next tap.
  if (!tools.isEmbedded)
    canvas.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());

  canvas.addEventListener(
    "wheel",
    (event) => {
      if (tools.isEmbedded && !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode ? 33 : 1);
      // A trackpad's pinch arrives as a wheel with Ctrl held, in much smaller steps.
      const doublings = Math.max(-1, Math.min(-pixels / (event.ctrlKey ? 60 : 240), 1));
      camera.zoomBy(2 ** doublings, ...stage.pointOf(event));
    },
    { passive: false },
  );
}
