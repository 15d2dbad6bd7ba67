/** @import {Session} from "../../net/session.js" */

import { requestJson } from "../../net/http.js";
import { exchangeKeys, keepClass, keyOf } from "../../net/keyring.js";
import { goOnce } from "../board/leaving.js";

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
