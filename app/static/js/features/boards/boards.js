/** @import {App} from "../../main.js" */
/** @import {Known} from "../../net/keyring.js" */

import { describeTime } from "../../core/numbers.js";
import { matcherFor } from "../../core/search.js";
import { oneAtATime } from "../../core/timing.js";
import { t } from "../../core/words.js";
import { Refusal, request, requestJson } from "../../net/http.js";
import {
  allKnown,
  exchangeKeys,
  forget,
  keyOf,
  known,
  remember,
  rememberState,
} from "../../net/keyring.js";
import { addressOf, isPresenting } from "../../net/presenting.js";
import { listClasses } from "../board/classes.js";
import { goToNewBoard } from "../board/leaving.js";
import { copySecret } from "../page/clipboard.js";
import { confirmThen } from "../page/confirm.js";
import { byId, fromTemplate } from "../page/dom.js";
import { show } from "../page/panels.js";
import { onSubmit } from "../page/presses.js";
import { toast } from "../page/toast.js";

const ICON = new URL("../../../icon.svg", import.meta.url).href;

const nameOf = (/** @type {Known} */ board) => board.title || t("Untitled");

/** @param {App} app */
export function setUp({ session }) {
  const { root } = session.setup;
  const api = `${root}api/sessions`;
  const [title, search] = ["title-field", "boards-search"].map((id) => byId(id, HTMLInputElement));
  const isThisBoard = (/** @type {Known} */ board) => board.watchId === session.link.get()?.watchId;

  title.addEventListener("change", () => session.send({ type: "title", title: title.value }));
  onSubmit("title-form", () => title.blur());
  search.addEventListener("input", list);
  session.status.onChange((status) => {
    const board = known(session.link.get()?.id ?? "");
    if (!board || board.title === status.title) return;
    remember({ watchId: board.watchId, title: status.title });
    list();
  });
  byId("new-board").addEventListener("click", () =>
    goToNewBoard(root, () => requestJson(api, { method: "POST" })),
  );
  onSubmit("adopt-form", async () => {
    const field = byId("adopt-field", HTMLInputElement);
    const state = await requestJson(`${api}/${encodeURIComponent(field.value.trim())}`).catch(
      () => null,
    );
    if (!state?.owner_id)
      throw new Refusal(t("That is not the owner's key of a board on this server."));
    rememberState(state);
    await exchangeKeys(root);
    if (state.watch_id === session.link.get()?.watchId && !isPresenting.get())
      location.assign(state.url);
    [field.value, search.value] = ["", ""];
    list();
    toast(t("You now own that board in this browser too."));
  });

  function list() {
    const [boards, matches] = [allKnown(), matcherFor(search.value)];
    const found = boards.filter((board) => matches(nameOf(board)));
    byId("recent").replaceChildren(...found.map(tile));
    byId("no-recent").hidden = boards.length > 0;
    byId("no-match").hidden = found.length > 0 || !boards.length;
    search.hidden = !boards.length;
  }

  /** @param {Known} board */
  function tile(board) {
    const { id, watchId, ownerId, time, picture } = board;
    const role = ownerId ? t("Yours") : id === watchId ? t("Watching") : t("Editing");
    return fromTemplate("board-tile", {
      a: { href: addressOf(root, board) },
      img: { src: picture ?? ICON },
      strong: nameOf(board),
      small: `${role} · ${isThisBoard(board) ? t("open now") : describeTime(time)}`,
      button: {
        ariaLabel: t("Manage {title}", { title: nameOf(board) }),
        onclick: () => showOne(board),
      },
    });
  }

  function backToList() {
    list();
    show("boards");
  }

  /** @param {Known} board */
  function showOne(board) {
    const address = `${api}/${board.ownerId ?? board.id}`;
    const [canEdit, field] = [board.id !== board.watchId, byId("rename-field", HTMLInputElement)];
    field.value = board.title ?? "";
    byId("manage-heading").textContent = nameOf(board);
    byId("rename-form").hidden = !canEdit;
    byId("manage-delete").hidden = !(board.ownerId || (canEdit && !board.hasOwner));
    byId("manage-picture", HTMLImageElement).src = board.picture ?? "";
    byId("manage-picture").hidden = !board.picture;
    byId("owner-key").hidden = !board.ownerId;
    byId("rename-form").onsubmit = oneAtATime(async () => {
      const body = JSON.stringify({ type: "title", title: field.value });
      const state = await requestJson(`${address}/commands`, { method: "POST", body });
      remember({ watchId: board.watchId, title: state.title });
      if (isThisBoard(board)) title.value = state.title;
      backToList();
    });
    byId("owner-copy").onclick = () => copySecret(board.ownerId ?? "");
    const drop = () => {
      session.isForgotten ||= isThisBoard(board);
      forget(keyOf(board.id));
      if (board.ownerId) exchangeKeys(root, [board.ownerId]);
      backToList();
    };
    const loss = t(
      "This browser holds its owner's key. Unless you have copied that, you will never be able to delete it.",
    );
    byId("manage-forget").onclick = () =>
      board.ownerId
        ? confirmThen(t("Forget “{title}”?", { title: nameOf(board) }), loss, t("Forget"), drop)
        : drop();
    byId("manage-delete").onclick = () =>
      confirmThen(
        t("Delete “{title}”?", { title: nameOf(board) }),
        t("It goes for everyone, with its past, and cannot be brought back. Copies stay."),
        t("Delete"),
        async () => {
          await request(address, { method: "DELETE" });
          drop();
        },
      );
    show("manage");
  }

  return () => {
    const { title: present, source } = session.status.get();
    Object.assign(title, { value: present, readOnly: !session.can("edit") });
    byId("source").hidden = !source;
    byId("source-link", HTMLAnchorElement).href = `${root}s/${source}`;
    listClasses(byId("boards-classes"), root);
    list();
  };
}
