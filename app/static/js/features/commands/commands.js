/** @import {App} from "../../main.js" */

import { t } from "../../core/words.js";
import { whyNot } from "../../net/permissions.js";
import { toast } from "../page/toast.js";
import { COMMANDS } from "./table.js";

/** The table as it applies to this visitor. Every button and key goes through `run`. */
export class Commands {
  table = COMMANDS;
  /** @type {Set<string>} */
  #atWork = new Set();
  #app;

  /** @param {() => App} app */
  constructor(app) {
    this.#app = app;
  }

  /** @param {string} id */
  isPermitted(id) {
    return this.#app().session.can(...(COMMANDS[id].needs ?? []));
  }

  /** @param {string} id */
  isAvailable(id) {
    const { when } = COMMANDS[id];
    return this.isPermitted(id) && (!when || Boolean(when(this.#app())));
  }

  /** @param {string} id one that is not permitted, if the visitor is to be told why */
  reasonAgainst(id) {
    return whyNot(this.#app().session.permissions.get(), COMMANDS[id].needs ?? []);
  }

  /** @type {(id: string, query?: string) => Promise<unknown>} `query` is from the search */
  async run(id, query) {
    if (!this.isAvailable(id) || this.#atWork.has(id)) return;
    const app = this.#app();
    const { opens, detail, run, once, leavesFloating, actsOn } = COMMANDS[id];
    const { held, selection } = app.tools;
    if (actsOn === "piece" && !held) return toast(t("Select something first, or paste a pattern."));
    if (actsOn === "selection" && held !== selection) return toast(t("Select something first."));
    if (!leavesFloating && selection.stepping && !(await selection.stepping)) return;
    if (!leavesFloating) selection.putDown();
    if (once) this.#atWork.add(id);
    try {
      await (opens ? app.features.open(opens, detail ? detail(app) : query) : run?.(app, query));
    } finally {
      this.#atWork.delete(id);
    }
  }
}
