/** @import {Session} from "../../net/session.js" */

import { goToNewClass } from "../board/classes.js";

/** @param {Session} session */
export const startClass = (session) =>
  goToNewClass(session.setup.root, async () => {
    await session.api.address();
    return { source: session.link.get()?.watchId };
  });
