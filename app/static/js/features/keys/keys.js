/** The Keyboard sheet. */
/** @import {App} from "../../main.js" */

import { nameOfKey } from "../../core/keys.js";
import { bind, element, fromTemplate } from "../page/dom.js";

/** @param {App} app */
export function setUp({ commands }) {
  bind("shortcuts", () =>
    Object.entries(commands.table).flatMap(([id, { name, keys }]) => {
      if (!keys || !commands.isPermitted(id)) return [];
      const shown = keys.slice(0, 2).map((key) => element("kbd", {}, nameOfKey(key)));
      return fromTemplate("shortcut", { dt: name, dd: shown });
    }),
  );
}
