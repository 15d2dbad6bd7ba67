/** Loading the page again, with what only this page knows carried over to the next. */

import { remembered } from "../../net/storage.js";

const stored = remembered("carried", /** @type {Record<string, any>} */ ({}), { perTab: true });
const arrived = stored.get();
stored.set({});

/** @type {Map<string, () => unknown>} */
const packers = new Map();

/**
 * Gives what the last page packed under a name. `pack` may take its time, or refuse.
 * @type {(name: string, pack: () => unknown) => any}
 */
export function carried(name, pack) {
  packers.set(name, pack);
  return arrived[name];
}

/** @param {() => Promise<unknown>} change is made only once all is safe */
export async function reloadAfter(change) {
  /** @type {Record<string, unknown>} */
  const packed = {};
  for (const [name, pack] of packers) packed[name] = await pack();
  await change();
  stored.set(packed);
  location.reload();
}
