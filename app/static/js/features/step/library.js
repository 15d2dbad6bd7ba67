/** Steps and lessons as the API has them, and the lessons that this browser may change. */
/** @import {Task} from "../classroom/work.js" */

import { requestJson } from "../../net/http.js";
import { keyOf } from "../../net/keyring.js";
import { StoredEntries } from "../../net/storage.js";
import { goOnce } from "../board/leaving.js";

/**
 * @typedef {object} Step
 * @property {string} title
 * @property {string} text
 * @property {number} minutes
 * @property {string} notes
 * @property {string[]} hints
 * @property {number | null} par
 * @property {string | null} pattern
 * @property {Task | null} task
 */

/** @type {Step} */
export const BLANK = {
  title: "",
  text: "",
  minutes: 0,
  notes: "",
  hints: [],
  par: null,
  pattern: null,
  task: null,
};

/** @type {StoredEntries<{id: string, title: string, time: number}>} */
export const ownLessons = new StoredEntries("lesson");

/** @type {(id: string, title: string) => void} */
export const keepLesson = (id, title) => ownLessons.set(keyOf(id), { id, title, time: Date.now() });

/** @type {(root: string, route: string, body: string | Blob) => Promise<void>} */
export const goToNewLesson = (root, route, body) =>
  goOnce(async () => {
    const { id, title } = await requestJson(`${root}api/lessons${route}`, { method: "POST", body });
    keepLesson(id, title);
    return `${root}lessons/${id}`;
  });
