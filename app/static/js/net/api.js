/** @import {Answer} from "./outbox.js" */
/** @import {Session} from "./session.js" */

import { t } from "../core/words.js";
import { jsonOf, requestJson } from "./http.js";
import { Jobs } from "./jobs.js";

// The socket's news of an upload may be a little behind its answer.
const NEWS_LAGS = 500;

/** A session's HTTP routes. Each is asked after the commands that were sent before it. */
export class Api {
  jobs = new Jobs();
  /** Changes made over HTTP do not carry this page's number, so it has to know them for its own. */
  isUploading = false;
  #session;

  /**
   * @param {Session} session
   * @param {() => Promise<string>} address waits until the routes may be asked
   */
  constructor(session, address) {
    this.#session = session;
    this.address = address;
  }

  /** @type {(route: string, options?: RequestInit) => Promise<any>} */
  async call(route, options) {
    return requestJson(`${await this.address()}/${route}`, this.#signed(options));
  }

  /**
   * For a route that may take long.
   * @type {(label: string, route: string, options?: RequestInit) => Promise<Response>}
   */
  async job(label, route, options) {
    return this.jobs.run(label, await this.address(), route, this.#signed(options));
  }

  /** @type {(method: string, route: string, body: Blob | string) => Promise<Answer>} */
  async upload(method, route, body) {
    this.isUploading = true;
    try {
      const { notices } = await this.job(t("Opening…"), route, { method, body }).then(jsonOf);
      if (notices) this.#session.notify(notices.join(" "));
      return {};
    } finally {
      setTimeout(() => {
        this.isUploading = false;
      }, NEWS_LAGS);
    }
  }

  /** @type {(options?: RequestInit) => RequestInit} */
  #signed(options) {
    return { ...options, headers: { "Lifecast-Author": this.#session.author } };
  }
}
