/** The ways into the classes that this browser teaches. */

import { describeTime } from "../../core/numbers.js";
import { t } from "../../core/words.js";
import { classes, keyOf } from "../../net/keyring.js";
import { element } from "../page/dom.js";

/** @typedef {{id: string, title: string, time: number}} KnownClass */

/** @type {(place: HTMLElement, root: string) => void} */
export function listClasses(place, root) {
  /** @param {KnownClass} known */
  function link({ id, title, time }) {
    const properties = { className: "button", href: `${root}class/${keyOf(id)}`, title };
    const name = title.length > 20 ? `${title.slice(0, 19)}…` : title;
    return element("a", properties, name, element("small", {}, describeTime(time)));
  }

  const taught = classes.entries().map(([, known]) => known);
  const links = taught.sort((a, b) => b.time - a.time).map(link);
  place.hidden = !links.length;
  place.replaceChildren(
    element("h3", {}, t("Your classes")),
    element("div", { className: "row" }, ...links),
  );
}
