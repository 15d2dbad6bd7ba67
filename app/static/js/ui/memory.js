/** What this browser remembers. Storage can be blocked or full, and the page works without it. */

import { Value } from "../core/value.js";
import { attempt } from "../net/drawer.js";

/**
 * A value that lasts between visits, or with `perTab` only between reloads.
 * @template T
 * @param {string} name
 * @param {T} initial
 * @returns {Value<T>}
 */
export function remembered(name, initial, { perTab = false } = {}) {
  const key = `lifecast.${name}`;
  const value = new Value(initial);
  attempt(() => {
    const storage = perTab ? sessionStorage : localStorage;
    value.set(JSON.parse(storage.getItem(key) ?? "null") ?? initial);
    value.onChange((latest) => attempt(() => storage.setItem(key, JSON.stringify(latest))));
  });
  return value;
}
