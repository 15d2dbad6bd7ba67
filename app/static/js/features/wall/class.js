/** @import {Brief, Work} from "../classroom/work.js" */

import { Value } from "../../core/value.js";
import { t } from "../../core/words.js";
import { request } from "../../net/http.js";
import { keyOf } from "../../net/keyring.js";
import { Socket } from "../../net/socket.js";
import { remembered } from "../../net/storage.js";

/**
 * @typedef {object} Pupil
 * @property {number} number
 * @property {string} name
 * @property {string} shown_name
 * @property {"here" | "idle" | "away"} presence
 * @property {number | null} at_handout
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
 * @property {Brief[]} handouts
 * @property {Pupil[]} pupils
 *
 * @typedef {{watch_id: string, generation: string, population: string, width: number, bits: string}} Miniature
 */

/** The teacher's end of a class: what the server has said, and the ways to change it. */
export class TaughtClass {
  outline = new Value(/** @type {Outline | null} */ (null));
  /** The handout whose boards are on the wall. */
  viewed = new Value(0);
  /** Those that have just changed. */
  miniatures = new Value(/** @type {Miniature[]} */ ([]));
  hidesNames = remembered("hidesNames", false, { perTab: true });
  socket = new Socket((data) => this.#receive(JSON.parse(String(data))));
  isDeleted = false;
  #seen = 0;

  /**
   * @param {string} root
   * @param {string} id
   */
  constructor(root, id) {
    this.root = root;
    this.id = id;
    this.api = `${root}api/classes/${id}`;
    this.viewed.onChange(() => this.#look());
    this.socket.connect(() => `${location.origin.replace("http", "ws")}${root}class/${id}/socket`);
  }

  /** @param {(outline: Outline) => void} show called on any change to what the wall shows */
  onChange(show) {
    for (const value of [this.outline, this.viewed, this.hidesNames]) {
      value.onChange(() => {
        const outline = this.outline.get();
        if (outline) show(outline);
      });
    }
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
    return this.outline.get()?.pupils.find((pupil) => pupil.number === number);
  }

  /** @param {Pupil} pupil */
  nameOf(pupil) {
    return this.hidesNames.get() ? t("Pupil {number}", { number: pupil.number }) : pupil.shown_name;
  }

  /** @param {Pupil} pupil */
  workOf(pupil) {
    return pupil.work.find((work) => work.handout === this.viewed.get());
  }

  /** The class's secret owns each of its boards. */
  ownersId(/** @type {string} */ watchId) {
    return keyOf(watchId) + this.id.slice(keyOf(this.id).length);
  }

  /** @type {(watchId: string, route: string, fields?: object) => Promise<Response>} */
  askBoard(watchId, route, fields) {
    const options = { method: "POST", body: fields && JSON.stringify(fields) };
    return request(`${this.root}api/sessions/${this.ownersId(watchId)}/${route}`, options);
  }

  /** @param {any} message */
  #receive(message) {
    if (message.type === "class") {
      const isNew = message.handouts.length !== this.outline.get()?.handouts.length;
      this.outline.set(message);
      if (isNew) this.viewed.set(message.handouts.length);
    } else if (message.type === "deleted") {
      this.isDeleted = true;
    } else if (message.type === "miniatures") {
      this.#seen = message.number;
      this.miniatures.set(message.boards);
    } else return;
    this.#look();
  }

  #look() {
    this.socket.send({ seen: this.#seen, handout: this.viewed.get() });
  }
}
