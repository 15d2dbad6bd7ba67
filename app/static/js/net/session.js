/** @import {Answer, Command} from "./outbox.js" */
/** @import {Permission} from "./permissions.js" */

import { derived, sustained, Value } from "../core/value.js";
import { t } from "../core/words.js";
import { Access } from "./access.js";
import { Api } from "./api.js";
import { Feed } from "./feed.js";
import { Refusal } from "./http.js";
import { shutOutOf } from "./keyring.js";
import { isStroke, Outbox } from "./outbox.js";
import { permissionsFor } from "./permissions.js";
import { isPresenting } from "./presenting.js";
import { isStaged, onlyLooks, scratchQuery } from "./scratch.js";
import { safeguardStrokes } from "./unsent.js";

/**
 * @typedef {object} Setup What the server wrote into the page.
 * @property {"welcome" | "pattern" | "session" | "embed" | "tour" | "pupil" | "teacher" | "puzzle" | "draft"} role
 * @property {string} root
 * @property {string | null} id
 * @property {string | null} watchId
 * @property {string | null} ownerId only if the page was opened with it
 * @property {string | null} query the pattern of a link that holds one
 * @property {boolean} canEdit at first: ask `can` for the present
 * @property {boolean} inClass
 * @property {boolean} hasOwner
 * @property {number} retentionDays
 * @property {number} maxTitle
 * @property {number} maxCells
 */

const LARGEST_SOCKET_PATTERN = 500_000;
const STOPS_THE_CLOCK = ["set", "pause", "step", "goto", "paste"];
// After a cut this long, a command that nobody has seen take effect would come as a surprise.
const STALE_AFTER = 3000;
export const OFFLINE = t("There is no connection, so that was not done.");
const LOST = t("The connection was lost, so that may not have been done.");
const DEAD_LINK_CODES = [4403, 4404];
const BRIEF = 400; // a jump shorter than this is not worth showing

/** The page's end of a session: its feed, and the commands that go the other way. */
export class Session extends Feed {
  /** Whether the strokes in the outbox would outlast this page. */
  isUnsentSafe = new Value(true);
  /** Whether the person has taken this board off their list. */
  isForgotten = false;
  /** Whether the feed is a watcher's own replay of the board. */
  isReplaying = new Value(false);
  /** What was waiting for the connection when our editing link died. A copy of the board gets it. */
  unsaved = new Value(/** @type {Command[]} */ ([]));
  outbox = new Outbox();
  api = new Api(this, () => this.#reach());
  /** The generation that the board is on its way to, if that is taking a while. */
  longJump = sustained(BRIEF, () => (this.status.get().problem ? null : this.status.get().jump));
  #access;

  /** @type {(setup: Setup) => Session} */
  static open(setup) {
    const session = new Session(setup);
    session.#access.connect();
    if (session.keepsStrokes) safeguardStrokes(session);
    return session;
  }

  /** @param {Setup} setup */
  constructor(setup) {
    super();
    this.setup = setup;
    this.#access = new Access(setup, this.socket, () => scratchQuery(this));
    this.link = this.#access.link;
    this.level = this.#access.level;
    this.permissions = derived(() =>
      permissionsFor(setup, {
        level: this.level.get(),
        isPresenting: isPresenting.get(),
        hasTask: this.hasTask.get(),
        isReplaying: this.isReplaying.get(),
      }),
    );
    this.isReplaying.onChange((isOn) => this.#access.connect(isOn ? "?replay" : ""));
    this.on("welcome", ({ id }) => {
      this.#access.welcomed(id);
      this.emit({ type: "connected" });
      this.sendAgain();
    });
    this.on("ack", (answer) => this.#settle(answer));
    // What a teacher's call for attention has held up is sent again afterwards.
    this.on("error", (answer) => answer.code === "held" || this.#settle(answer));
    this.on("kept", (ids) => this.#access.kept(ids));
    this.socket.state.onChange(({ name, reason = "", code = 0 }, before) => {
      if (name === "ended") this.#end(reason, code);
      if (name === "retrying" || before.name === "retrying") this.#dropStale();
      if (name === "open" && before.name === "silent") this.#flush();
    });
  }

  /** @param {Permission[]} needs */
  can(...needs) {
    return needs.every((name) => this.permissions.get()[name]);
  }

  /** Whether it only watches because the editing link that it came by has been replaced. */
  get wasShutOut() {
    return this.level.get() === "watch" && shutOutOf.get() === this.link.get()?.watchId;
  }

  /** Whether what is drawn while cut off can be added later. The tour's board goes with its socket. */
  get keepsStrokes() {
    return this.can("edit") && !isStaged(this.setup.role);
  }

  /** Whether there is anything for Pause to stop. */
  get isRunning() {
    return this.expected.playing || this.longJump.get() !== null;
  }

  /** The clock and the title as they will be once the server has taken what is on its way. */
  get expected() {
    let { playing, rate, title } = this.status.get();
    for (const command of this.outbox.commands.get()) {
      if (command.type === "speed") rate = /** @type {number | null} */ (command.rate);
      if (["play", "pause"].includes(command.type)) playing = command.type === "play";
      if (command.type === "title") title = String(command.title);
    }
    return { playing, rate, title };
  }

  get isWelcome() {
    return this.setup.role === "welcome" && !this.link.get();
  }

  /** The query of the link that holds this board, until it is stored. */
  get patternQuery() {
    return this.link.get() ? null : this.setup.query;
  }

  /** Whether the commands in the outbox are for a stored board that is yet to be made. */
  get #needsKeeping() {
    return this.patternQuery ? !this.outbox.commands.get().every(onlyLooks) : this.isWelcome;
  }

  /**
   * Sends a command. While we are cut off, only what shows meanwhile waits for the connection.
   * A refusal is announced unless `quiet` is set.
   * @param {Command} command
   * @returns {Promise<Answer>}
   */
  async send(command, { quiet = false } = {}) {
    if (String(command.pattern ?? command.rule).length > LARGEST_SOCKET_PATTERN) {
      return this.api.upload("POST", "commands", JSON.stringify(command));
    }
    if (command.type === "undo" && this.socket.isCutOff) {
      if (this.outbox.withdrawStroke()) return {};
      if (this.outbox.canWait(command)) this.notify(t("That will be undone on reconnecting."));
    }
    const answer = await this.#post(command);
    if (answer.revision !== undefined) this.emit({ type: "done", command });
    // A stroke may be refused long after it was drawn, if it had to wait for the connection.
    const { error: reason, code } = answer;
    if (reason && code !== "interrupted" && !quiet)
      this.notify(
        isStroke(command) && code ? t("Your drawing was not added: {reason}.", { reason }) : reason,
      );
    for (const text of answer.notices ?? []) this.notify(text);
    return answer;
  }

  sendAgain() {
    this.outbox.sendAgain();
    this.#flush();
  }

  /** Makes a scratch board into a stored session, if it is not one already. */
  keep(pause = false) {
    // What the person is drawing on, though the board may have moved on or started again.
    const generation = pause ? this.frame.get()?.generation.toString() : undefined;
    return this.#access.keep({ pause, generation });
  }

  relink() {
    return this.#access.relink((secret) =>
      this.api.call(`relink?secret=${secret}`, { method: "POST" }),
    );
  }

  /** @type {(command: Command) => Promise<Answer>} */
  async #post(command) {
    const { name, reason } = this.socket.state.get();
    if (name === "ended") return { error: reason };
    if (this.socket.isCutOff && !this.outbox.canWait(command)) return { error: OFFLINE };
    const answer = this.outbox.add(command);
    if (this.#needsKeeping) this.keep(STOPS_THE_CLOCK.includes(command.type)).catch(() => {});
    this.#flush();
    return answer;
  }

  /** @type {(reason: string, code: number) => Promise<void>} */
  async #end(reason, code) {
    if (await this.#access.recover()) return;
    const isDeadLink = DEAD_LINK_CODES.includes(code);
    if (isDeadLink) this.unsaved.set(this.outbox.patient);
    // The banner tells of a dead link, once we know whether the board has gone too.
    this.outbox.settleAll({ error: reason, code: isDeadLink ? "interrupted" : undefined });
    if (isDeadLink && (await this.#access.watchInstead())) return;
    this.level.set("none");
  }

  #dropStale() {
    this.outbox.settleAll(
      { error: LOST },
      ({ command, canWait, madeAt }) =>
        !(canWait || command.type === "goto") && Date.now() > madeAt + STALE_AFTER,
    );
  }

  /** The address of its HTTP routes, once the commands that were sent have been answered. */
  async #reach() {
    if (this.socket.isCutOff) throw new Refusal(OFFLINE);
    if (this.isReplaying.get()) throw new Refusal(t("Go back to the live board first."));
    await this.keep();
    await this.socket.settled(); // or the news of what a request does could pass us by
    if (this.status.get().saving) await this.outbox.lastAnswer;
    return `${this.setup.root}api/sessions/${this.#access.credential}`;
  }

  #flush() {
    if (this.socket.state.get().name === "open" && !this.#needsKeeping)
      this.outbox.flush((command) => this.socket.send(command));
  }

  /** @param {Answer & {id: string}} answer */
  #settle(answer) {
    if (!this.outbox.settle(answer.id, answer) && answer.error) {
      this.#access.notKept(answer.error);
      this.notify(answer.error);
    }
    this.#flush();
  }
}
