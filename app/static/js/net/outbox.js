import { Value } from "../core/value.js";

/**
 * @typedef {{type: string, id?: string, [field: string]: unknown}} Command
 * @typedef {{error?: string, code?: string, generation?: string, revision?: number,
 *   notices?: string[], query?: string}} Answer
 * @typedef {object} Entry
 * @property {Command} command
 * @property {(answer: Answer) => void} settle
 * @property {number} madeAt
 * @property {boolean} canWait
 * @property {"never" | "earlier" | "now"} sent which connection it has gone out on
 */

const MOST_IN_FLIGHT = 32;

export const randomToken = () =>
  Array.from(crypto.getRandomValues(new Uint32Array(3)), (part) => part.toString(36)).join("");

/** @type {(command: Command) => boolean} */
export const isStroke = ({ type }) => type === "set";
/** @type {(command: Command) => boolean} */
const isJump = ({ type }) => type === "goto" || type === "step";

/** Commands that the server has not answered. Each has an id, so sending it again is harmless. */
export class Outbox {
  commands = new Value(/** @type {Command[]} */ ([]));
  /** @type {Promise<unknown>} */
  lastAnswer = Promise.resolve();
  /** @type {Map<string, Entry>} */
  #waiting = new Map();
  #prefix = randomToken().slice(0, 8);
  #count = 0;

  get size() {
    return this.#waiting.size;
  }

  /** Those that are worth sending however late. */
  get patient() {
    return this.commands.get().filter(({ id = "" }) => this.#waiting.get(id)?.canWait);
  }

  /**
   * The page shows strokes and titles before the server has them. An undo goes with its stroke.
   * @param {Command} command
   */
  canWait({ type }) {
    const count = (/** @type {string} */ kind) =>
      this.commands.peek().filter((one) => one.type === kind).length;
    return type === "undo" ? count("set") > count("undo") : ["set", "title"].includes(type);
  }

  /**
   * A command that has an id already is one that an earlier page may have sent.
   * @type {(command: Command) => Promise<Answer>}
   */
  add(command) {
    const id = command.id ?? `${this.#prefix}-${this.#count++}`;
    /** @type {Promise<Answer>} */
    const answer = new Promise((settle) => {
      const sent = command.id ? "earlier" : "never";
      const [madeAt, canWait] = [Date.now(), this.canWait(command)];
      this.#waiting.set(id, { command: { ...command, id }, settle, madeAt, canWait, sent });
    });
    // A jump may go on for ever, so nothing should wait for one.
    if (!isJump(command)) this.lastAnswer = answer;
    this.#announce();
    return answer;
  }

  /**
   * Strokes that have waited together were drawn on one picture, so they land in one generation.
   * @param {(command: Command) => void} send
   */
  flush(send) {
    const entries = [...this.#waiting.values()];
    const lastStroke = entries.findLastIndex(({ command }) => isStroke(command));
    for (const [at, entry] of entries.slice(0, MOST_IN_FLIGHT).entries()) {
      const hasMore = isStroke(entry.command) && at < lastStroke;
      if (entry.sent !== "now") send(hasMore ? { ...entry.command, more: true } : entry.command);
      entry.sent = "now";
    }
  }

  sendAgain() {
    for (const entry of this.#waiting.values()) if (entry.sent === "now") entry.sent = "earlier";
  }

  /** Takes back the last stroke if it has never left, and says whether it had not. */
  withdrawStroke() {
    const [id, entry] = [...this.#waiting].findLast(([, { command }]) => isStroke(command)) ?? [];
    return entry?.sent === "never" && this.settle(id ?? "", {});
  }

  /** @type {(id: string, answer: Answer) => boolean} */
  settle(id, answer) {
    const entry = this.#waiting.get(id);
    if (!entry) return false;
    this.#waiting.delete(id);
    this.#announce();
    entry.settle(answer);
    return true;
  }

  /** @type {(answer: Answer, chosen?: (entry: Entry) => boolean) => void} */
  settleAll(answer, chosen = () => true) {
    for (const [id, entry] of this.#waiting) if (chosen(entry)) this.settle(id, answer);
  }

  #announce() {
    this.commands.set(Array.from(this.#waiting.values(), ({ command }) => command));
  }
}
