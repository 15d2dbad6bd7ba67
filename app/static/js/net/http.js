import { t } from "../core/words.js";

/** Something that was not done. Its message says why, in words for the person. */
export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {string} [code] the API's, if it was the server that refused
   */
  constructor(message, code) {
    super(message);
    this.code = code;
  }
}

/** @type {(url: string, options?: RequestInit) => Promise<Response>} */
export async function request(url, options) {
  // Without a referrer policy of its own, a POST would say `Origin: null` and be refused.
  const response = await fetch(url, { referrerPolicy: "strict-origin", ...options }).catch(() => {
    throw options?.signal?.reason ?? new Refusal(t("The server cannot be reached."));
  });
  if (response.ok) return response;
  const body = await response
    .json()
    .catch(() => ({ error: t("The server said {status}.", { status: response.status }) }));
  throw new Refusal(body.error, body.code);
}

/** @type {(fields: unknown) => RequestInit} */
export const posting = (fields) => ({ method: "POST", body: JSON.stringify(fields) });

/** @type {(url: string, options?: RequestInit) => Promise<any>} */
export const requestJson = (url, options) => request(url, options).then(jsonOf);

/**
 * Integers too large for a number come back as BigInt.
 * @type {(response: Response) => Promise<any>}
 */
export async function jsonOf(response) {
  /** @type {(key: string, value: unknown, context?: {source?: string}) => unknown} */
  const exactly = (_key, value, context) =>
    typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER
      ? BigInt(context?.source ?? value)
      : value;
  return JSON.parse(await response.text(), exactly);
}

/** @type {(id: string) => string} */
export const libraryPath = (id) => id.split("/").map(encodeURIComponent).join("/");

/** @type {(response: Response) => string} what to know of an exported file, if anything */
export const noticeOf = (response) =>
  decodeURIComponent(response.headers.get("Lifecast-Notice") ?? "");
