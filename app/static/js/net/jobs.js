import { Value } from "../core/value.js";
import { t } from "../core/words.js";
import { Refusal, request, requestJson } from "./http.js";
import { randomToken } from "./outbox.js";

/** @typedef {{label: string, done: number | null, cancel: () => void}} Job `done` is null while uploading */

const POLL_EVERY = 400;

/** Requests that may take long. The server says how far each has got, and stops if we hang up. */
export class Jobs {
  /** Those that have proved slow. */
  slow = new Value(/** @type {Job[]} */ ([]));

  /**
   * @param {string} label what it is doing, as a person would say
   * @param {string} base the API's address, or a session's
   * @param {string} route
   * @param {RequestInit} [options]
   */
  async run(label, base, route, options) {
    const [name, asking] = [randomToken(), new AbortController()];
    /** @type {Job} */
    const job = { label, done: null, cancel: () => asking.abort(new Refusal(t("Cancelled."))) };
    options?.signal?.addEventListener("abort", job.cancel);
    const url = `${base}/${route}${route.includes("?") ? "&" : "?"}job=${name}`;
    const poll = setInterval(async () => {
      this.slow.set([...new Set([...this.slow.get(), job])]);
      const progress = await requestJson(`${base}/progress?job=${name}`).catch(() => null);
      job.done = progress?.done ?? job.done;
    }, POLL_EVERY);
    try {
      return await request(url, { ...options, signal: asking.signal });
    } finally {
      clearInterval(poll);
      this.slow.set(this.slow.get().filter((other) => other !== job));
    }
  }
}
