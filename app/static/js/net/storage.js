/** What this browser remembers. Storage can be blocked or full, and the page works without it. */
import { Value } from "../core/value.js";

/**
 * A value that lasts between visits, or with `perTab` only as long as its tab. `reload` takes up
 * what another page has made of it.
 * @template T
 * @param {string} name
 * @param {T} initial
 */
export function remembered(name, initial, { perTab = false } = {}) {
  const key = `lifecast.${name}`;
  const storage = attempt(() => (perTab ? sessionStorage : localStorage));
  const value = new Value(initial);
  const reload = () =>
    storage && attempt(() => value.set(JSON.parse(storage.getItem(key) ?? "null") ?? initial));
  reload();
  value.onChange((latest) => attempt(() => storage?.setItem(key, JSON.stringify(latest))));
  return Object.assign(value, { reload });
}

/**
 * Entries of one kind. Each has a key of its own, so that two tabs never overwrite each other's.
 * @template T
 */
export class StoredEntries {
  #prefix;

  /** @param {string} kind */
  constructor(kind) {
    this.#prefix = `lifecast.${kind}.`;
  }

  /** @type {(key: string) => T | undefined} */
  get(key) {
    return attempt(() => JSON.parse(localStorage[this.#prefix + key]));
  }

  /** @returns {[string, T][]} in the order of their keys */
  entries() {
    const names = attempt(() => Object.keys(localStorage).sort()) ?? [];
    return names.flatMap((name) => {
      const key = name.slice(this.#prefix.length);
      const value = name.startsWith(this.#prefix) && this.get(key);
      return value ? [[key, value]] : [];
    });
  }

  /** @type {(key: string, value: T) => boolean} whether it is safe */
  set(key, value) {
    return succeeds(() => localStorage.setItem(this.#prefix + key, JSON.stringify(value)));
  }

  /** @type {(key: string) => boolean} whether storage works */
  delete(key) {
    return succeeds(() => localStorage.removeItem(this.#prefix + key));
  }
}

/** @type {<T>(action: () => T) => T | undefined} */
export function attempt(action) {
  try {
    return action();
  } catch {}
}

/** @param {() => void} action */
function succeeds(action) {
  try {
    action();
    return true;
  } catch {
    return false;
  }
}
