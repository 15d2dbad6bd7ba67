/** The private token by which the server knows this browser's edits, for its Undo and its news. */
import { randomToken } from "./outbox.js";
import { remembered } from "./storage.js";

const token = remembered("author", "");
token.set(token.get() || randomToken());

export const author = token.get();

/** @type {(options?: RequestInit) => RequestInit} */
export const signed = (options) => ({ ...options, headers: { "Lifecast-Author": author } });
