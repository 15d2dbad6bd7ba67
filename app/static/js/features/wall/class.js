/** @import {Brief, Work} from "../classroom/work.js" */

import { ungrouped } from "../../core/numbers.js";
import { Value } from "../../core/value.js";
import { t } from "../../core/words.js";
import { signed } from "../../net/author.js";
import { request } from "../../net/http.js";
import { keyOf } from "../../net/keyring.js";
import { Socket } from "../../net/socket.js";
import { remembered } from "../../net/storage.js";
import { openNumbers } from "../classroom/work.js";
import { carried } from "../page/reloading.js";

/**
 * @typedef {Brief & {notes: string, minutes: number}} Handout
 *
 * @typedef {object} Pupil
 * @property {number} number
 * @property {string} name
 * @property {string} shown_name
 * @property {"here" | "idle" | "away"} presence
 * @property {number | null} at_handout
 * @property {number} place the handout that they are at, or would come back to
 * @property {string} watch_id of their latest board
 * @property {Work[]} work
 *
 * @typedef {object} Outline
 * @property {string} title
 * @property {string} code
 * @property {number} code_expires_at
 * @property {boolean} code_has_expired
 * @property {number | null} expires_at
 * @property {boolean} open
 * @property {boolean} attention
 * @property {string} watch_id of the teacher's board
 * @property {"teacher" | "pupil"} pace
 * @property {number | null} due_at
 * @property {Handout[]} handouts
 * @property {Pupil[]} pupils
 *
 * @typedef {{watch_id: string, generation: string, population: string, width: number, bits: string}} Miniature
 */

/** In place of a handout's number: whichever each pupil is at. */
export const WHEREVER = -1;

/** @type {Outline} */
export const UNHEARD = {
  title: "",
  code: "",
  code_expires_at: 0,
  code_has_expired: false,
  expires_at: null,
  open: true,
  attention: false,
  pace: "teacher",
  due_at: null,
  watch_id: "",
  handouts: [],
  pupils: [],
};

/** The teacher's end of a class: what the server has said, and the ways to change it. */
export class TaughtClass {
  outline = new Value(UNHEARD);
  /** The handout whose boards are on the wall. */
  viewed = new Value(0);
  /** The latest of each board, by its watch ID. */
  miniatures = new Value(/** @type {Map<string, Miniature>} */ (new Map()));
  hidesNames = remembered("hidesNames", false, { perTab: true });
  layout = remembered("layout", "boards", { perTab: true });
  socket = new Socket((data) => this.#receive(JSON.parse(String(data))));
  #seen = 0;
  /** @type {number | undefined} before the language was changed */
  #wasViewed;

  /**
   * @param {string} root
   * @param {string} id
   */
  constructor(root, id) {
    this.root = root;
    this.id = id;
    this.api = `${root}api/classes/${id}`;
    this.#wasViewed = carried("viewed", () => this.viewed.get());
    this.viewed.onChange(() => this.#look());
    this.socket.connect(() => `${location.origin.replace("http", "ws")}${root}class/${id}/socket`);
  }

  /** @returns {Handout | undefined} the one that is viewed */
  get handout() {
    return this.outline.get().handouts[this.viewed.get() - 1];
  }

  /** @type {(method: string, route: string, fields?: object) => Promise<Response>} */
  ask(method, route, fields) {
    return request(this.api + route, { method, body: fields && JSON.stringify(fields) });
  }

  /** @param {object} changes */
  change(changes) {
    return this.ask("PATCH", "", changes);
  }

  /** @param {number} number */
  pupil(number) {
    return this.outline.get().pupils.find((pupil) => pupil.number === number);
  }

  /** @param {Pupil} pupil */
  nameOf(pupil) {
    return this.hidesNames.get() ? t("Pupil {number}", { number: pupil.number }) : pupil.shown_name;
  }

  /** @param {Pupil} pupil */
  workOf(pupil) {
    const number = this.viewed.get() === WHEREVER ? pupil.place : this.viewed.get();
    return pupil.work.find((work) => work.handout === number);
  }

  /** @type {(work: Work | undefined, answer?: string) => string} A number is kept as in English. */
  answerOf(work, answer = work?.answer ?? "") {
    const asks = work && this.outline.get().handouts[work.handout - 1].guide?.asks;
    return asks === "number" && /^-?\d+\.\d+$/.test(answer) ? ungrouped(Number(answer)) : answer;
  }

  /** The class's secret owns each of its boards. */
  ownersId(/** @type {string} */ watchId) {
    return keyOf(watchId) + this.id.slice(keyOf(this.id).length);
  }

  /** @type {(watchId: string, route: string, fields?: object) => Promise<Response>} */
  askBoard(watchId, route, fields) {
    const options = signed({ method: "POST", body: fields && JSON.stringify(fields) });
    return request(`${this.root}api/sessions/${this.ownersId(watchId)}/${route}`, options);
  }

  /** @param {any} message */
  #receive(message) {
    if (message.type === "class") {
      const [before, latest] = [this.outline.get(), message].map(usualView);
      this.outline.set(message);
      if (latest !== before) this.viewed.set(this.#wasViewed ?? latest);
      this.#wasViewed = undefined;
    } else if (message.type === "miniatures") {
      this.#seen = message.number;
      const latest = new Map(this.miniatures.get());
      for (const miniature of message.boards) latest.set(miniature.watch_id, miniature);
      this.miniatures.set(latest);
    } else return;
    this.#look();
  }

  #look() {
    this.socket.send({ seen: this.#seen, handout: this.viewed.get() });
  }
}

/** @type {(outline: Outline) => number} */
const usualView = ({ pace, handouts }) =>
  pace === "pupil" ? WHEREVER : (openNumbers(handouts).at(-1) ?? 0);
