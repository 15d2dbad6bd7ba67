/** @import {Answer} from "./outbox.js" */
/** @import {Session} from "./session.js" */

import { joined, t } from "../core/words.js";
import { signed } from "./author.js";
import { jsonOf, requestJson } from "./http.js";
import { Jobs } from "./jobs.js";

/** A session's HTTP routes. Each is asked after the commands that were sent before it. */
export class Api {
  jobs = new Jobs();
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
    return requestJson(`${await this.address()}/${route}`, signed(options));
  }

  /**
   * For a route that may take long.
   * @type {(label: string, route: string, options?: RequestInit) => Promise<Response>}
   */
  async job(label, route, options) {
    return this.jobs.run(label, await this.address(), route, signed(options));
  }

  /** @type {(method: string, route: string, body: Blob | string) => Promise<Answer>} */
  async upload(method, route, body) {
    const { notices } = await this.job(t("Opening…"), route, { method, body }).then(jsonOf);
    if (notices) this.#session.notify(joined(...notices));
    return {};
  }
}
