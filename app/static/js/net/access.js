/** @import {Level} from "./permissions.js" */
/** @import {Setup} from "./session.js" */
/** @import {Socket} from "./socket.js" */

import { Value } from "../core/value.js";
import { Refusal } from "./http.js";
import {
  exchangeKeys,
  keyOf,
  known,
  recover,
  remember,
  rememberState,
  watchInstead,
} from "./keyring.js";

/** @typedef {{id: string, watch_id: string, owner_id?: string}} Ids */

const ALPHABET = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
const SECRET_LENGTH = 20;

/** Which board the socket leads to, and by which ID, as boards are kept and links replaced. */
export class Access {
  /** Null while the board is a scratch one, which lasts only as long as its socket. */
  link;
  /** @type {string | null | undefined} It opens the board whatever becomes of its links. */
  #ownerId;
  /** @type {(PromiseWithResolvers<void> & {message: object}) | null} */
  #keeping = null;
  #setup;
  #socket;
  #scratchQuery;

  /**
   * @param {Setup} setup
   * @param {Socket} socket
   * @param {() => string} scratchQuery
   */
  constructor(setup, socket, scratchQuery) {
    const { id, watchId, ownerId, canEdit } = setup;
    this.#setup = setup;
    this.#socket = socket;
    this.#scratchQuery = scratchQuery;
    this.link = new Value(id && watchId ? { id, watchId } : null);
    this.level = new Value(/** @type {Level} */ (canEdit ? "edit" : "watch"));
    if (ownerId && id && watchId && setup.role !== "teacher") remember({ id, watchId, ownerId });
    this.#ownerId = ownerId ?? (id && canEdit ? known(id)?.ownerId : null);
  }

  /** The best ID that we hold. It is for the server's eyes only. */
  get credential() {
    return this.#ownerId ?? this.link.get()?.id;
  }

  connect(query = "") {
    const [root, id] = [location.origin.replace("http", "ws") + this.#setup.root, this.credential];
    this.#socket.connect(
      () => root + (id ? `s/${id}/socket${query}` : `socket${this.#scratchQuery()}`),
    );
  }

  /** @param {string} [id] the editing link of the moment, which an owner is told */
  welcomed(id) {
    const link = this.link.get();
    if (link && id && id !== link.id) this.link.set({ ...link, id });
    if (this.#keeping) this.#socket.send(this.#keeping.message);
    const { root, role } = this.#setup;
    if (["embed", "pupil", "teacher"].includes(role)) return;
    exchangeKeys(root).then(() => {
      this.#ownerId ??= link && this.level.get() === "edit" ? known(link.id)?.ownerId : null;
    });
  }

  /**
   * Makes a scratch board into a stored session, if it is not one already.
   * @param {{pause: boolean, generation?: string}} how
   */
  async keep(how) {
    if (this.link.get()) return;
    if (!this.#keeping) {
      const waiting = /** @type {PromiseWithResolvers<void>} */ ({});
      waiting.promise = new Promise((resolve, reject) =>
        Object.assign(waiting, { resolve, reject }),
      );
      this.#keeping = { ...waiting, message: { type: "keep", ...how } };
      this.#socket.send(this.#keeping.message);
    }
    return this.#keeping.promise;
  }

  /** @param {Ids} ids */
  kept(ids) {
    rememberState(ids);
    this.#ownerId = ids.owner_id;
    this.#adopt(ids);
    this.#keeping?.resolve();
    this.#keeping = null;
  }

  /** @param {string} reason */
  notKept(reason) {
    this.#keeping?.reject(new Refusal(reason));
    this.#keeping = null;
  }

  /**
   * Replaces the editing link. We choose the new one, so that a lost answer cannot lose it.
   * @param {(secret: string) => Promise<Ids>} ask
   */
  async relink(ask) {
    const link = this.link.get();
    if (!link) return;
    const numbers = crypto.getRandomValues(new Uint32Array(SECRET_LENGTH));
    const secret = Array.from(numbers, (number) => ALPHABET[number % ALPHABET.length]).join("");
    const nextId = keyOf(link.id) + secret;
    remember({ watchId: link.watchId, nextId });
    try {
      this.#adopt(await ask(secret));
    } catch (error) {
      const ids = await recover(this.#setup.root, link.id);
      if (ids?.id !== nextId) throw error;
      this.#adopt(ids);
    }
  }

  /** The server has turned our ID away. Says whether this browser held a better one. */
  async recover() {
    const canEdit = this.level.get() === "edit";
    return this.#carryOn(canEdit ? await recover(this.#setup.root, this.credential ?? "") : null);
  }

  /** Our editing link is dead. Says whether we can go on as a watcher. */
  async watchInstead() {
    const [link, { root, inClass }] = [this.link.get(), this.#setup];
    return this.#carryOn(link && !inClass ? await watchInstead(root, link) : null);
  }

  /** @param {Ids | null} ids unless something else has brought us back meanwhile */
  #carryOn(ids) {
    if (ids && this.#socket.state.get().name === "ended") this.#adopt(ids);
    return this.#socket.state.get().name !== "ended";
  }

  /** @param {Ids} ids */
  #adopt({ id, watch_id }) {
    if (id === watch_id) this.#ownerId = null;
    this.link.set({ id, watchId: watch_id });
    this.level.set(id === watch_id ? "watch" : "edit");
    this.connect();
  }
}
