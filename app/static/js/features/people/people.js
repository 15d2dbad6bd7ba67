/** @import {App} from "../../main.js" */
/** @import {Person} from "./presence.js" */

import { t, tn } from "../../core/words.js";
import { all, bind, bindField, element, fromTemplate } from "../page/dom.js";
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
    const item = fromTemplate("person", {
      bdi: name,
      small,
      button: { hidden: isMe || !edits, onclick },
    });
    all(".dot", item)[0].style.background = colourOf(who);
    return item;
  }

  bindField("name", preferences.name);
  bind("people", () => {
    const { people, count } = presence.roster.get();
    const unlisted = count - people.length;
    const more = element("li", {}, tn("and {count} more", "and {count} more", unlisted));
    return [...people.map(row), ...(unlisted > 0 ? [more] : [])];
  });
}
