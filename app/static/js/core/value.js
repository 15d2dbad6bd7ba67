/**
 * A piece of state that can be watched.
 * @template T
 */
export class Value {
  #value;
  /** @type {Set<(value: T) => void>} */
  #watchers = new Set();

  /** @param {T} value */
  constructor(value) {
    this.#value = value;
  }

  get() {
    return this.#value;
  }

  /** @param {T} value */
  set(value) {
    if (value === this.#value) return;
    this.#value = value;
    for (const watcher of this.#watchers) watcher(value);
  }

  /**
   * Calls back on every change.
   * @param {(value: T) => void} watcher
   */
  onChange(watcher) {
    this.#watchers.add(watcher);
  }

  /**
   * Calls back now, and on every change.
   * @param {(value: T) => void} watcher
   */
  watch(watcher) {
    this.onChange(watcher);
    watcher(this.#value);
  }
}
