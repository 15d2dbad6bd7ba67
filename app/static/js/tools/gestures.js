/** @import {Cell} from "../core/geometry.js" */
/** @import {Stage} from "../render/stage.js" */

/**
 * What one pointer does between going down and coming up.
 * @typedef {object} Drag
 * @property {(cell: Cell) => void} move
 * @property {() => void} finish
 * @property {() => void} cancel
 */

// A second finger this soon after the first means that both were meant as a pinch.
const PINCH_WITHIN = 350;

/**
 * Turns pointer events into panning, zooming, and drags for the active tool.
 * @param {Stage} stage
 * @param {object} tools
 * @param {(cell: Cell, event: PointerEvent) => Drag | null} tools.press null pans instead
 * @param {(cell: Cell | null) => void} tools.hover
 */
export function listenForGestures(stage, tools) {
  const { canvas, camera } = stage;
  /** @type {Map<number, [number, number]>} */
  const pointers = new Map();
  /** @type {Drag | null} */
  let drag = null;
  let pressedAt = 0;
  const cellOf = (/** @type {MouseEvent} */ event) => camera.cellAt(...stage.pointOf(event));

  function centreAndSpread() {
    const [a, b = a] = pointers.values();
    return [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2, Math.hypot(a[0] - b[0], a[1] - b[1])];
  }

  /** @param {boolean} completed */
  function endDrag(completed) {
    completed ? drag?.finish() : drag?.cancel();
    drag = null;
    stage.redraw();
  }

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, stage.pointOf(event));
    if (pointers.size > 1) return endDrag(event.timeStamp - pressedAt > PINCH_WITHIN);
    pressedAt = event.timeStamp;
    drag = event.button === 0 ? tools.press(cellOf(event), event) : null;
    tools.hover(cellOf(event));
    stage.redraw();
  });

  canvas.addEventListener("pointermove", (event) => {
    if (drag) {
      for (const step of [...(event.getCoalescedEvents?.() ?? []), event]) drag.move(cellOf(step));
      pointers.set(event.pointerId, stage.pointOf(event));
      stage.redraw();
    } else if (pointers.has(event.pointerId)) {
      const [oldX, oldY, oldSpread] = centreAndSpread();
      pointers.set(event.pointerId, stage.pointOf(event));
      const [x, y, spread] = centreAndSpread();
      camera.pan(x - oldX, y - oldY);
      if (spread && oldSpread) camera.zoomBy(spread / oldSpread, x, y);
      return;
    }
    tools.hover(cellOf(event));
  });

  for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) {
    canvas.addEventListener(type, (event) => {
      if (pointers.delete(event.pointerId)) endDrag(true);
    });
  }
  canvas.addEventListener("pointerleave", () => tools.hover(null));
  // Chromium otherwise starts an unseen fling after a quick stroke, which swallows the next tap.
  canvas.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());

  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode ? 33 : 1);
      // A trackpad's pinch arrives as a wheel with Ctrl held, in much smaller steps.
      const doublings = Math.max(-1, Math.min(-pixels / (event.ctrlKey ? 60 : 240), 1));
      camera.zoomBy(2 ** doublings, ...stage.pointOf(event));
    },
    { passive: false },
  );
}
