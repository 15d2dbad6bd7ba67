/** Keeping a board, sharing it, and teaching with it. */
/** @import {App} from "../../../main.js" */
/** @import {Command} from "../table.js" */

import { t, tc } from "../../../core/words.js";
import { jsonOf, posting, requestJson } from "../../../net/http.js";
import { isPresenting, startPresenting, stopPresenting } from "../../../net/presenting.js";
import { OFFLINE } from "../../../net/session.js";
import { goToNewBoard } from "../../board/leaving.js";
import { closeSheets } from "../../page/panels.js";
import { toast } from "../../page/toast.js";
import { ICONS } from "../icons.js";

/** @type {Record<string, Command>} */
export const SHARING = {
  open: {
    name: t("Open or paste"),
    keys: ["Ctrl O"],
    words: tc(
      "search words: any number, and keep the names",
      "import load upload pattern file clipboard RLE",
    ),
    icon: ICONS.open,
    places: ["keep"],
    needs: ["edit"],
    opens: "open",
  },
  export: {
    name: tc("a button 7 letters wide", "Download"),
    keys: ["Ctrl S"],
    words: tc(
      "search words: any number, and keep the names",
      "save export pattern file RLE macrocell PNG GIF picture image screenshot print",
    ),
    icon: ICONS.download,
    places: ["selection", "keep"],
    opens: "export",
  },
  boards: {
    name: t("Your boards"),
    words: tc(
      "search words: any number, and keep the names",
      "new open recent rename title delete owner",
    ),
    icon: ICONS.boards,
    places: ["keep"],
    needs: ["leave"],
    opens: "boards",
  },
  fork: {
    name: t("Make a copy"),
    words: tc("search words: any number, and keep the names", "duplicate clone"),
    icon: ICONS.copy,
    places: ["keep"],
    needs: ["share"],
    run: fork,
  },
  replay: {
    name: tc("watch a board from its start", "Replay"),
    keys: ["R"],
    icon: ICONS.restart,
    needs: ["share"],
    when: ({ session }) => !session.can("edit"),
    run: ({ features }) => features.open("replay"),
  },
  forkToEdit: {
    name: t("Make a copy"),
    icon: ICONS.copy,
    isPrimary: true,
    isUnlisted: true,
    places: ["last"],
    needs: ["share"],
    when: ({ session }) => !session.can("edit"),
    run: fork,
  },
  library: {
    name: tc("a button 7 letters wide", "Patterns"),
    keys: ["L"],
    words: tc(
      "search words: any number, and keep the names",
      "library lexicon search gun glider machine clock adder Turing",
    ),
    icon: ICONS.library,
    places: ["last"],
    needs: ["edit", "explore", "library"],
    opens: "library",
  },
  share: {
    name: tc("a button 7 letters wide", "Share"),
    words: tc(
      "search words: any number, and keep the names",
      "link QR embed invite watch frozen copy",
    ),
    icon: ICONS.share,
    places: ["last"],
    needs: ["share"],
    opens: "share",
  },
  present: {
    name: t("Present to a room"),
    words: tc("search words: any number, and keep the names", "projector audience"),
    needs: ["edit", "share"],
    once: true,
    when: () => !isPresenting.get(),
    run: present,
  },
  stopPresenting: {
    name: t("Stop presenting"),
    needs: ["leave"],
    when: () => isPresenting.get(),
    run: () => stopPresenting(),
  },
  people: {
    name: t("People"),
    words: tc("search words: any number, and keep the names", "name follow"),
    icon: ICONS.people,
    places: ["keep"],
    needs: ["leave"],
    opens: "people",
  },
  gather: {
    name: t("Bring everyone here"),
    needs: ["edit", "share"],
    once: true,
    run: gather,
  },
  learn: {
    name: t("Take the tour"),
    icon: ICONS.learn,
    link: { path: "learn", target: "_blank" },
    places: ["learn"],
  },
  puzzles: {
    name: t("Puzzles"),
    words: tc("search words: any number, and keep the names", "game challenge solve"),
    icon: ICONS.build,
    link: { path: "puzzles", target: "_blank" },
    places: ["learn"],
    needs: ["leave"],
  },
  startClass: {
    name: t("Start a class"),
    words: tc(
      "search words: any number, and keep the names",
      "teacher classroom lesson pupils students school homework wall handout",
    ),
    icon: ICONS.people,
    places: ["learn"],
    needs: ["share"],
    run: async ({ features, session }) =>
      (await features.module("share/class")).startClass(session),
  },
  lessons: {
    name: t("Lessons"),
    words: tc(
      "search words: any number, and keep the names",
      "teacher teach class homework unit worksheet",
    ),
    icon: ICONS.learn,
    link: { path: "lessons" },
    places: ["learn"],
    needs: ["leave", "secrets"],
  },
  join: {
    name: t("Join a class"),
    icon: ICONS.people,
    places: ["learn"],
    when: ({ session }) => session.setup.role === "welcome",
    link: { path: "join" },
  },
};

/** A copy gets a title of its own, or nothing would tell it from its original. */
function fork(/** @type {App} */ { session }) {
  const { root, maxTitle } = session.setup;
  return goToNewBoard(root, async () => {
    const copy = await session.api
      .job(t("Making a copy…"), "fork", { method: "POST" })
      .then(jsonOf);
    const named = copy.title ? t("Copy of {title}", { title: copy.title }) : t("My copy");
    const address = `${root}api/sessions/${copy.owner_id}/commands`;
    const send = (/** @type {object} */ command) => requestJson(address, posting(command));
    await send({ type: "title", title: [...named].slice(0, maxTitle).join("") }).catch(() => {});
    for (const command of session.unsaved.get()) await send(command);
    return copy;
  });
}

/** @param {App} app */
async function present({ session }) {
  await session.keep();
  closeSheets();
  startPresenting();
}

/** @param {App} app */
function gather({ presence, session }) {
  closeSheets();
  if (session.socket.isCutOff) return toast(OFFLINE);
  presence.callEveryone();
  return toast(t("Everyone is following your view."));
}
