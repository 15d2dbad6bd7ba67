import { all, byId } from "../page/dom.js";

const GAP = 8;

/** @param {number} ratio device pixels to a CSS one, in which to give how much the controls cover */
export function coveredEdges(ratio) {
  const [counters, code, dock] = ["counters", "projector", "dock"].map((id) =>
    byId(id).getBoundingClientRect(),
  );
  let [left, right, top, bottom] = [0, 0, counters.bottom + GAP, GAP];
  /** @type {(box: DOMRect, gap: number) => void} whichever the language has put it at */
  function coverSide(box, gap) {
    if (box.left + box.right < innerWidth) left = Math.max(left, box.right + gap);
    else right = Math.max(right, innerWidth - box.left + gap);
  }

  if (code.width > 0 && code.width < innerWidth / 2) coverSide(code, GAP);
  else top = Math.max(top, code.bottom + GAP);
  for (const part of all("#dock > .glass")) {
    const box = part.getBoundingClientRect();
    if (!box.height) continue;
    const isCentred = Math.abs(box.left + box.right - dock.left - dock.right) < GAP;
    if (isCentred) bottom = Math.max(bottom, innerHeight - box.top + GAP);
    else coverSide(box, 0);
  }
  return { left: left * ratio, right: right * ratio, top: top * ratio, bottom: bottom * ratio };
}
