/**
 * State, and what follows from it. A `Value` is set, a `derived` value is worked out from others,
 * and an `effect` runs again whenever anything that it has read changes. Nobody lists what they
 * depend on: calling `get` is enough.
 *
 * Setting a value first warns all that may depend on it, and then runs the effects, oldest first,
 * before it returns. So an effect never sees a derived value that is behind its sources.
 */

/** @type {Reader | null} the one that is running */
let current = null;
let readersMade = 0;

/** A function, with what it read when it last ran. */
class Reader {
  rank = readersMade++;
  /** @type {Map<Source<any>, unknown>} */
  seen = new Map();
  /** @type {Reader[]} effects that it started, which last until it runs again */
  inner = [];

  /**
   * @param {() => any} read
   * @param {(due: Set<Reader>) => void} warn adds the effects that may have to run
   */
  constructor(read, warn) {
    this.read = read;
    this.warn = warn;
  }

  get isOutdated() {
    return [...this.seen].some(([source, value]) => !Object.is(source.peek(), value));
  }

  run() {
    this.stop();
    return runAs(this, this.read);
  }

  stop() {
    for (const source of this.seen.keys()) source.readers.delete(this);
    this.seen.clear();
    for (const reader of this.inner.splice(0)) reader.stop();
  }
}

/** @type {<T>(reader: Reader | null, action: () => T) => T} */
function runAs(reader, action) {
  const outer = current;
  current = reader;
  try {
    return action();
  } finally {
    current = outer;
  }
}

/** @type {<T>(action: () => T) => T} Does something that the running effect is not to depend on. */
export const untracked = (action) => runAs(null, action);

/** @param {() => unknown} action runs now, and again whenever something that it read changes */
export function effect(action) {
  /** @type {Reader} */
  const reader = new Reader(action, (due) => due.add(reader));
  current?.inner.push(reader);
  reader.run();
}

/**
 * Any value that can be read and watched.
 * @template T
 */
export class Source {
  /** @type {Set<Reader>} */
  readers = new Set();

  /** @param {() => T} peek reads it without depending on it */
  constructor(peek) {
    this.peek = peek;
  }

  get() {
    const value = this.peek();
    current?.seen.set(this, value);
    if (current) this.readers.add(current);
    return value;
  }

  /** @param {(value: T) => unknown} watcher called now, and when this value alone changes */
  watch(watcher) {
    effect(() => {
      const value = this.get();
      untracked(() => watcher(value));
    });
  }

  /** @param {(value: T, before: T) => unknown} watcher called when this value alone changes */
  onChange(watcher) {
    let last = this.peek();
    this.watch((value) => {
      const before = last;
      last = value;
      if (!Object.is(value, before)) watcher(value, before);
    });
  }

  /** @param {Set<Reader>} due */
  warnReaders(due) {
    for (const reader of this.readers) reader.warn(due);
    return due;
  }
}

/**
 * A piece of state. Set it to a new object, since a change inside the old one goes unnoticed.
 * @template T
 * @extends {Source<T>}
 */
export class Value extends Source {
  #value;

  /** @param {T} value */
  constructor(value) {
    super(() => this.#value);
    this.#value = value;
  }

  /** @param {T} value */
  set(value) {
    if (Object.is(value, this.#value)) return;
    this.#value = value;
    const due = [...this.warnReaders(new Set())].sort((a, b) => a.rank - b.rank);
    for (const reader of due) if (reader.isOutdated) reader.run();
  }
}

/**
 * A value that is worked out from others. Its readers run again only if the result is different.
 * @template T
 * @param {() => T} compute
 * @returns {Source<T>}
 */
export function derived(compute) {
  let isInDoubt = false;
  const reader = new Reader(compute, (due) => {
    isInDoubt = true;
    source.warnReaders(due);
  });
  const source = new Source(() => {
    if (isInDoubt && reader.isOutdated) value = reader.run();
    isInDoubt = false;
    return value;
  });
  /** @type {T} */
  let value = reader.run();
  return source;
}

/**
 * What `compute` gives once it has stayed the same for a while, and null until then.
 * @template T
 * @param {number} milliseconds
 * @param {() => T} compute
 * @returns {Source<T | null>}
 */
export function sustained(milliseconds, compute) {
  const held = new Value(/** @type {T | null} */ (null));
  let timer = 0;
  derived(compute).watch((value) => {
    clearTimeout(timer);
    timer = setTimeout(() => held.set(value), milliseconds);
    held.set(null);
  });
  return held;
}

/** Requests of one kind, of which only the latest counts. */
export class Latest {
  #asking = new AbortController();

  /**
   * Gives up the request before. If this one is given up in its turn, neither its answer nor its
   * failure is heard of.
   * @template T
   * @param {(signal: AbortSignal) => Promise<T>} ask
   * @param {(answer: T) => unknown} use
   */
  async run(ask, use) {
    this.cancel();
    this.#asking = new AbortController();
    const { signal } = this.#asking;
    const [outcome] = await Promise.allSettled([ask(signal)]);
    if (signal.aborted) return;
    if (outcome.status === "rejected") throw outcome.reason;
    await use(outcome.value);
  }

  cancel() {
    this.#asking.abort();
  }
}
