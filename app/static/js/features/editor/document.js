/** A lesson that is being written. It is saved as it changes, and never over someone else's save. */
/** @import {Refusal} from "../../net/http.js" */
/** @import {Step} from "../step/library.js" */

import { batched, pause } from "../../core/timing.js";
import { derived, Value } from "../../core/value.js";
import { t } from "../../core/words.js";
import { requestJson } from "../../net/http.js";
import { keepLesson } from "../step/library.js";

/** @typedef {{key: number, step: Step}} Entry Its key stays with a step wherever that is moved. */

const [SAVE_AFTER, TRY_AGAIN_AFTER] = [500, 2000];
const FINAL = ["bad_request", "over_limit", "too_large", "not_found", "interrupted"];

export class LessonDocument {
  /** Why the last save failed, if it did. */
  trouble = new Value("");
  #keys = 0;
  #saved = new Value("");
  /** @type {Promise<void> | null} */
  #saving = null;
  #version;

  /**
   * @param {string} root
   * @param {any} state as the API gave it
   */
  constructor(root, state) {
    this.root = root;
    this.api = `${root}api/lessons/${state.id}`;
    this.links = state;
    this.canEdit = state.id !== state.share_id;
    this.#version = state.version;
    this.title = new Value(/** @type {string} */ (state.title));
    /** @type {Entry[]} */
    const entries = state.steps.map((/** @type {Step} */ step) => this.entryFor(step));
    this.entries = new Value(entries);
    /** What each step still lacked when it was last saved, by its key. */
    this.problems = new Value(problemsOf(entries, state));
    this.text = derived(() =>
      JSON.stringify({
        title: this.title.get(),
        steps: this.entries.get().map(({ step }) => step),
      }),
    );
    this.#saved.set(this.text.get());
    this.text.onChange(batched(SAVE_AFTER, () => this.save()));
    if (this.canEdit) keepLesson(root, state);
  }

  get isSaved() {
    return !this.canEdit || this.text.get() === this.#saved.get();
  }

  /** @type {(step: Step) => Entry} */
  entryFor(step) {
    return { key: ++this.#keys, step };
  }

  /** @type {(key: unknown, change: (step: Step) => Step) => void} */
  update(key, change) {
    const changed = (/** @type {Entry} */ one) =>
      one.key === key ? { key: one.key, step: change(one.step) } : one;
    if (this.canEdit) this.entries.set(this.entries.get().map(changed));
  }

  /** Ends once all is saved, or has been refused for good. */
  save() {
    this.#saving ??= this.#catchUp().finally(() => {
      this.#saving = null;
    });
    return this.#saving;
  }

  async #catchUp() {
    this.trouble.set("");
    while (!this.isSaved) {
      const [entries, body] = [this.entries.get(), this.text.get()];
      const state = await this.#put(body);
      if (!state) return;
      this.#version = state.version;
      this.problems.set(problemsOf(entries, state));
      this.#saved.set(body);
      this.trouble.set("");
      keepLesson(this.root, state);
    }
  }

  /**
   * The same is sent until it is answered, since it may be only the answer that was lost.
   * @type {(body: string) => Promise<any>}
   */
  async #put(body) {
    try {
      return await requestJson(`${this.api}?version=${this.#version}`, { method: "PUT", body });
    } catch (error) {
      const { message: reason, code = "" } = /** @type {Refusal} */ (error);
      this.trouble.set(
        code === "interrupted"
          ? t(
              "This lesson has been changed in another tab or on another device. Reload to see that, or make a copy to keep what is here.",
            )
          : t("Your last changes are not saved yet: {reason}", { reason }),
      );
      if (FINAL.includes(code)) return null;
      await pause(TRY_AGAIN_AFTER);
      return this.#put(body);
    }
  }
}

/** @type {(entries: Entry[], state: {problems: string[]}) => Map<number, string>} */
const problemsOf = (entries, { problems }) =>
  new Map(entries.map(({ key }, at) => [key, problems[at]]));
