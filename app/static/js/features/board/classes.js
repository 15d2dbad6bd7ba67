/** The ways into the classes that this browser teaches. */
/** @import {KnownClass} from "../../net/keyring.js" */

import { describeTime } from "../../core/numbers.js";
import { Value } from "../../core/value.js";
import { requestJson } from "../../net/http.js";
import { classes, exchangeKeys, fatesOf, keepClass, keyOf } from "../../net/keyring.js";
import { all, bind, bindList } from "../page/dom.js";
import { goOnce } from "./leaving.js";

const LONGEST_NAME = 20;

const allTaught = () => classes.entries().map(([, known]) => known);

/**
 * Gives what brings the list up to date.
 * @type {(id: string, root: string) => () => Promise<void>}
 */
export function drawClasses(id, root) {
  const listed = new Value(/** @type {KnownClass[]} */ ([]));
  const relist = () => listed.set(allTaught().filter(({ isGone }) => !isGone));

  bind(id, () => ({ hidden: !listed.get().length }));
  bindList(all(`#${id} .row`)[0], () =>
    listed
      .get()
      .toSorted((a, b) => b.time - a.time)
      .map(({ id, title, time }) => [
        id,
        {
          "&": { href: `${root}class/${keyOf(id)}`, title },
          span: title.length > LONGEST_NAME ? `${title.slice(0, LONGEST_NAME - 1)}…` : title,
          small: describeTime(time),
        },
      ]),
  );
  return async () => {
    relist();
    const asked = allTaught();
    const fates = await fatesOf(
      root,
      asked.map(({ id }) => id),
    );
    for (const [at, fate] of fates.entries())
      classes.set(keyOf(asked[at].id), { ...asked[at], isGone: fate !== "open" });
    relist();
  };
}

/** @type {(root: string, origin: () => Promise<{source?: string, lesson?: string, name?: string}>) => Promise<void>} */
export const goToNewClass = (root, origin) =>
  goOnce(async () => {
    const body = JSON.stringify(await origin());
    const { id, title } = await requestJson(`${root}api/classes`, { method: "POST", body });
    const isKept = keepClass(id, title);
    await exchangeKeys(root);
    return `${root}class/${isKept ? keyOf(id) : id}#new`;
  });
