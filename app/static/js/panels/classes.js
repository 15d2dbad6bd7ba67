/** The classes that this browser teaches, and the ways into them. */
/** @import {Session} from "../net/session.js" */
import { describeTime } from "../core/numbers.js";
import { requestJson } from "../net/http.js";
import { classes, exchangeKeys, keyOf } from "../net/keyring.js";
import { element } from "../ui/dom.js";
import { goOnce } from "../ui/making.js";

/** @typedef {{id: string, title: string, time: number}} KnownClass */

export const knownClass = (/** @type {string} */ id) => classes.get(keyOf(id));
export const forgetClass = (/** @type {string} */ id) => classes.delete(keyOf(id));

/** @type {(id: string, title: string) => boolean} whether it is safe */
export const keepClass = (id, title) =>
  classes.set(keyOf(id), { id, title, time: knownClass(id)?.time ?? Date.now() });

/** @param {Session} session */
export function startClass(session) {
  const { root } = session.setup;
  return goOnce(async () => {
    await session.api.address();
    const body = JSON.stringify({ source: session.link.get()?.watchId });
    const { id, title } = await requestJson(`${root}api/classes`, { method: "POST", body });
    const isKept = keepClass(id, title);
    await exchangeKeys(root);
    return `${root}class/${isKept ? keyOf(id) : id}#new`;
  });
}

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
    element("h3", {}, "Your classes"),
    element("div", { className: "row" }, ...links),
  );
}
