import { pause } from "../core/timing.js";
import { sustained, Value } from "../core/value.js";

/**
 * @typedef {object} SocketState
 * @property {"connecting" | "open" | "silent" | "retrying" | "ended"} name
 * @property {string} [reason]
 * @property {number} [code] with which the server ended it
 */

// The server sends something at least every second and a half.
const [DOUBT_AFTER, GIVE_UP_AFTER] = [2000, 6000];
const OPENING = 10_000;
const BRIEF = 400; // an outage shorter than this is not worth a banner
const LONGEST_DELAY = 2000;
const FIRST_FINAL_CODE = 4000;

/** A WebSocket that notices when it has gone quiet, and reconnects until told that it is over. */
export class Socket {
  /** @type {Value<SocketState>} */
  state = new Value(/** @type {SocketState} */ ({ name: "connecting" }));
  isLongCutOff = sustained(BRIEF, () => this.isCutOff);
  /** @type {WebSocket | null} */
  #socket = null;
  #url = () => "";
  #failures = 0;
  #timer = 0;
  #receive;

  /** @param {(data: string | ArrayBuffer) => void} receive */
  constructor(receive) {
    this.#receive = receive;
    addEventListener("offline", () => this.#socket && this.#retry());
    addEventListener("online", () => this.state.get().name === "retrying" && this.#open());
  }

  /** @param {() => string} url asked again for each attempt */
  connect(url) {
    this.#url = url;
    this.state.set({ name: "connecting" });
    this.#open();
  }

  get isOpen() {
    return ["open", "silent"].includes(this.state.get().name);
  }

  get isCutOff() {
    return ["silent", "retrying"].includes(this.state.get().name);
  }

  /** @param {object} message */
  send(message) {
    if (this.isOpen) this.#socket?.send(JSON.stringify(message));
  }

  /** Waits for the server's first word on a new connection, or for that to fail. */
  async settled() {
    while (this.state.get().name === "connecting") await pause(20);
  }

  #open() {
    this.#drop();
    const socket = new WebSocket(this.#url());
    this.#socket = socket;
    socket.binaryType = "arraybuffer";
    socket.onmessage = ({ data }) => {
      this.#after(DOUBT_AFTER, () => this.#doubt());
      // A full server accepts the socket only to say so, so being open proves nothing.
      if (this.state.get().name !== "open") this.state.set({ name: "open" });
      this.#failures = 0;
      this.#receive(data);
    };
    socket.onclose = ({ code, reason }) => {
      if (code < FIRST_FINAL_CODE) return this.#retry(code === 1013 ? reason : undefined);
      this.#drop();
      this.state.set({ name: "ended", reason, code });
    };
    this.#after(OPENING, () => this.#retry());
  }

  #doubt() {
    this.state.set({ name: "silent" });
    this.#after(GIVE_UP_AFTER - DOUBT_AFTER, () => this.#retry());
  }

  /** @param {string} [reason] */
  #retry(reason) {
    this.#drop();
    this.state.set({ name: "retrying", reason });
    const delay = Math.min(100 * 2 ** this.#failures++, LONGEST_DELAY);
    this.#after(delay * (0.5 + Math.random()), () => this.#open());
  }

  #drop() {
    clearTimeout(this.#timer);
    if (this.#socket) Object.assign(this.#socket, { onmessage: null, onclose: null }).close();
    this.#socket = null;
  }

  /** @type {(delay: number, action: () => void) => void} */
  #after(delay, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, delay);
  }
}
