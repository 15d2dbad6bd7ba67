/** @import {App} from "../../main.js" */
/** @import {Session} from "../../net/session.js" */

import { pause } from "../../core/timing.js";
import { derived, effect } from "../../core/value.js";
import { t } from "../../core/words.js";
import { Refusal } from "../../net/http.js";
import { followKeyboard, isOpen, show } from "../page/panels.js";

/** These need no server, so they are fetched in case the connection is lost. */
const WORK_OFFLINE = ["pen", "boards"];
const SETTLED_AFTER = 1500; // milliseconds from the first cells

/**
 * Loads each feature on first use. The path `share` means share/share.js, and `notes/label` means
 * notes/label.js. That module's `setUp(app)` is called once. If it has a panel, which is named as
 * the file is, `setUp` may return what to do each time that is opened.
 */
export class Features {
  /** @type {Map<string, ((detail?: any) => unknown) | undefined>} */
  #ready = new Map();
  /** @type {Map<string, number>} */
  #failures = new Map();
  /** @type {Map<string, () => unknown>} what to do for each panel that is shown but not filled */
  #unfilled = new Map();
  #app;

  /**
   * @param {Session} session
   * @param {() => App} app
   */
  constructor(session, app) {
    this.#app = app;
    session.on("connected", () => {
      for (const [name, fill] of this.#unfilled) if (isOpen(name)) fill();
    });
    const isDrawable = derived(
      () => Boolean(session.frame.get()) && session.can("edit", "explore"),
    );
    isDrawable.onChange(async (isNow) => {
      await pause(SETTLED_AFTER);
      if (isNow && !session.socket.isCutOff)
        await Promise.allSettled(WORK_OFFLINE.map((path) => this.module(path)));
    });
  }

  /** @type {(path: string, detail?: unknown) => Promise<void>} */
  async open(path, detail) {
    const name = path.slice(path.indexOf("/") + 1);
    if (!this.#ready.has(path)) await this.#setUp(path);
    show(name);
    followKeyboard(name);
    const fill = async () => {
      this.#unfilled.set(name, fill);
      await this.#ready.get(path)?.(detail);
      this.#unfilled.delete(name);
    };
    await fill();
  }

  /**
   * For a feature that the board calls for, and nobody opens.
   * @type {(path: string, isNeeded: () => unknown) => void}
   */
  whenNeeded(path, isNeeded) {
    effect(() => {
      if (this.#ready.has(path) || !isNeeded()) return;
      this.#app().session.socket.state.get(); // so that a failure is tried again on reconnecting
      this.#setUp(path).catch((error) => {
        if (!(error instanceof Refusal)) throw error;
      });
    });
  }

  /** @type {(path: string) => Promise<any>} */
  async module(path) {
    const file = path.includes("/") ? path : `${path}/${path}`;
    const failed = this.#failures.get(path) ?? 0;
    try {
      // A browser remembers that an address failed, and never asks for it again.
      return await import(`../${file}.js${failed ? `?${failed}` : ""}`);
    } catch {
      this.#failures.set(path, failed + 1);
      throw new Refusal(t("There is no connection, so that cannot be opened yet."));
    }
  }

  /** @param {string} path */
  async #setUp(path) {
    const { setUp } = await this.module(path);
    if (!this.#ready.has(path)) this.#ready.set(path, setUp(this.#app()));
  }
}
