/** @import {App} from "../../main.js" */
/** @import {Person} from "./presence.js" */

import { tc, tn } from "../../core/words.js";
import { bind, bindField, element, fromTemplate } from "../page/dom.js";
import { closeSheets } from "../page/panels.js";
import { colourOf } from "./presence.js";

/** @param {App} app */
export function setUp({ session, presence, preferences }) {
  /** @param {Person} person */
  function row({ who, name, edits }) {
    const isMe = who === session.who;
    const onclick = () => {
      presence.follow(who);
      closeSheets();
    };
    const small = isMe
      ? tc("marks your own name in a list", "you")
      : edits
        ? tc("what a person is doing", "editing")
        : tc("what a person is doing", "watching");
    return fromTemplate("person", {
      ".dot": { style: { background: colourOf(who) } },
      bdi: name,
      small,
      button: { hidden: isMe || !edits, onclick },
    });
  }

  bindField("name", preferences.name);
  bind("people", () => {
    const { people, count } = presence.roster.get();
    const unlisted = count - people.length;
    // Translators: people.
    const more = element("li", {}, tn("and {count} more", "and {count} more", unlisted));
    return [...people.map(row), ...(unlisted > 0 ? [more] : [])];
  });
}
