/**
 * Entries of one kind in this browser's storage. Each has a key of its own, so that two tabs never
 * overwrite each other's. Storage can be blocked or full, and the page works without it.
 * @template T
 */
export class Drawer {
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
