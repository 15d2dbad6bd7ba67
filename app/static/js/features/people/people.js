/** @import {App} from "../../main.js" */
/** @import {Person} from "./presence.js" */

import { t, tn } from "../../core/words.js";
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
    const small = isMe ? t("you") : edits ? t("editing") : t("watching");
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
    const more = element("li", {}, tn("and {count} more", "and {count} more", unlisted));
    return [...people.map(row), ...(unlisted > 0 ? [more] : [])];
  });
}
