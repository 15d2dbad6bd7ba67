/** This board's title, and the boards that this browser has been to. */
/** @import {App} from "../../main.js" */
/** @import {Known} from "../../net/keyring.js" */

import { describeTime } from "../../core/numbers.js";
import { matcherFor } from "../../core/search.js";
import { derived, Value } from "../../core/value.js";
import { t, tc } from "../../core/words.js";
import { Refusal, requestJson } from "../../net/http.js";
import { allKnown, exchangeKeys, fatesOf, remember, rememberState } from "../../net/keyring.js";
import { addressOf, isPresenting } from "../../net/presenting.js";
import { drawClasses } from "../board/classes.js";
import { goToNewBoard } from "../board/leaving.js";
import { bind, bindField, bindList, byId } from "../page/dom.js";
import { show } from "../page/panels.js";
import { dropFocus, onPress, onSubmit } from "../page/presses.js";
import { toast } from "../page/toast.js";
import { manageOne, nameOf } from "./manage.js";

const ICON = new URL("../../../icon.svg", import.meta.url).href;

/** @param {App} app */
export function setUp({ session }) {
  const { root } = session.setup;
  const [search, ownersKey] = [new Value(""), new Value("")];
  const stored = new Value(allKnown());
  const relist = () => stored.set(allKnown());
  const relistClasses = drawClasses("boards-classes", root);
  const manage = manageOne(session, () => {
    relist();
    show("boards");
  });

  const isThisBoard = (/** @type {Known} */ board) => board.watchId === session.link.get()?.watchId;
  const title = derived(() => session.expected.title);
  const boards = derived(() =>
    stored
      .get()
      .filter(({ isGone }) => !isGone)
      .map((board) => (isThisBoard(board) ? { ...board, title: title.get() } : board)),
  );
  const found = derived(() => {
    const matches = matcherFor(search.get());
    return boards.get().filter((board) => matches(nameOf(board)));
  });

  /** @param {Known} board */
  function tile(board) {
    const { id, watchId, ownerId, time, picture } = board;
    const role = ownerId
      ? tc("what this browser may do with a board", "Yours")
      : id === watchId
        ? tc("what this browser may do with a board", "Watching")
        : tc("what this browser may do with a board", "Editing");
    const ariaLabel = t("Manage {title}", { title: nameOf(board) });
    return {
      a: { href: addressOf(root, board) },
      img: { src: picture ?? ICON },
      strong: nameOf(board),
      small: `${role} · ${isThisBoard(board) ? tc("the board that is on screen", "open now") : describeTime(time)}`,
      button: { ariaLabel, onclick: () => manage(board) },
    };
  }

  async function adopt() {
    const address = `${root}api/sessions/${encodeURIComponent(ownersKey.get().trim())}`;
    const state = await requestJson(address).catch(() => null);
    if (!state?.owner_id)
      throw new Refusal(t("That is not the owner's key of a board on this server."));
    rememberState(state);
    await exchangeKeys(root);
    if (state.watch_id === session.link.get()?.watchId && !isPresenting.get())
      location.assign(state.url);
    for (const typed of [search, ownersKey]) typed.set("");
    relist();
    toast(t("You now own that board in this browser too."));
  }

  async function leaveOutDeleted() {
    const asked = allKnown();
    const fates = await fatesOf(
      root,
      asked.map(({ watchId }) => watchId),
    );
    for (const [at, fate] of fates.entries()) {
      const [{ watchId, isGone = false }, isNowGone] = [asked[at], fate !== "open"];
      if (isGone !== isNowGone) remember({ watchId, isGone: isNowGone });
    }
    relist();
  }

  drawTitle(session, title);
  bindField("boards-search", search);
  bindField("adopt-field", ownersKey);
  bindList("recent", () => found.get().map((board) => [board.watchId, tile(board)]));
  bind("boards-search", () => ({ hidden: !boards.get().length }));
  bind("no-recent", () => ({ hidden: boards.get().length > 0 }));
  bind("no-match", () => ({ hidden: found.get().length > 0 || !boards.get().length }));
  onSubmit("adopt-form", adopt);
  onPress("new-board", () =>
    goToNewBoard(root, () => requestJson(`${root}api/sessions`, { method: "POST" })),
  );
  return () => {
    relist();
    return Promise.all([relistClasses(), leaveOutDeleted()]);
  };
}

/** @type {(session: App["session"], title: {get: () => string}) => void} */
function drawTitle(session, title) {
  const field = byId("title-field", HTMLInputElement);
  const source = () => session.status.get().source;
  bind(field, () => ({ value: title.get(), readOnly: !session.can("edit") }));
  bind("this-board", () => ({ hidden: session.level.get() === "none" }));
  bind("source", () => ({ hidden: !source() }));
  bind("source-link", () => ({ href: `${session.setup.root}s/${source()}` }));
  field.addEventListener("change", () => session.send({ type: "title", title: field.value }));
  onSubmit("title-form", dropFocus);
}
