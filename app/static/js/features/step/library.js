/** Steps and lessons as the API has them, and the lessons that this browser may change. */
/** @import {Task} from "../classroom/work.js" */

import { requestJson } from "../../net/http.js";
import { exchangeKeys, keyOf, lessons } from "../../net/keyring.js";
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

/** @type {(root: string, lesson: {id: string, title: string}) => Promise<void>} */
export function keepLesson(root, { id, title }) {
  lessons.set(keyOf(id), { id, title, time: Date.now() });
  return exchangeKeys(root);
}

/** @type {(root: string, route: string, body: string | Blob, query?: string) => Promise<void>} */
export const goToNewLesson = (root, route, body, query = "") =>
  goOnce(async () => {
    const lesson = await requestJson(`${root}api/lessons${route}`, { method: "POST", body });
    await keepLesson(root, lesson);
    return `${root}lessons/${lesson.id}${query}`;
  });
