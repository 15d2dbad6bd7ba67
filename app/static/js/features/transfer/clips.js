/** The last few things that were copied in this browser, on any board. */
import { remembered } from "../../net/storage.js";

const [MOST, LONGEST] = [8, 100_000];

// Read afresh each time, since other tabs add to them.
const stored = () => remembered("clips", /** @type {string[]} */ ([]));

export const recentClips = () => stored().get();

/** @param {string} rle */
export function keepClip(rle) {
  const withoutPlace = (/** @type {string} */ text) => text.replace(/^#CXRLE.*\n/, "");
  const others = recentClips().filter((clip) => withoutPlace(clip) !== withoutPlace(rle));
  if (rle.length <= LONGEST) stored().set([rle, ...others].slice(0, MOST));
}
