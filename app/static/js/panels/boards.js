/** @import {App} from "../main.js" */
/** @import {Known} from "../net/keyring.js" */

import { describeTime } from "../core/numbers.js";
import { matcherFor } from "../core/search.js";
import { Refusal, request, requestJson } from "../net/http.js";
import {
  allKnown,
  exchangeKeys,
  forget,
  keyOf,
  known,
  remember,
  rememberState,
} from "../net/keyring.js";
import { copySecret } from "../ui/clipboard.js";
import { confirmThen } from "../ui/dialogs.js";
import { byId, element, onSubmit } from "../ui/dom.js";
import { goToNewBoard } from "../ui/making.js";
import { show } from "../ui/panels.js";
import { addressOf } from "../ui/presenting.js";
import { toast } from "../ui/toast.js";
import { listClasses } from "./classes.js";

const nameOf = (/** @type {Known} */ board) => board.title || "Untitled";

/** @param {App} app */
export function setUp({ session, presenting }) {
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
      throw new Refusal("that is not the owner's key of a board on this server");
    rememberState(state);
    await exchangeKeys(root);
    if (state.watch_id === session.link.get()?.watchId && !presenting.get())
      location.assign(state.url);
    [field.value, search.value] = ["", ""];
    list();
    toast("You now own that board in this browser too.");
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
    const role = ownerId ? "Yours" : id === watchId ? "Watching" : "Editing";
    const link = element(
      "a",
      { href: addressOf(root, board) },
      element("img", { src: picture ?? byId("about").querySelector("img")?.src, alt: "" }),
      element("strong", {}, nameOf(board)),
      element("small", {}, `${role} · ${isThisBoard(board) ? "open now" : describeTime(time)}`),
    );
    const manage = {
      type: "button",
      ariaLabel: `Manage ${nameOf(board)}`,
      onclick: () => showOne(board),
    };
    return element("div", { className: "tile" }, link, element("button", manage, "Manage"));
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
    byId("rename-form").onsubmit = async () => {
      const body = JSON.stringify({ type: "title", title: field.value });
      const state = await requestJson(`${address}/commands`, { method: "POST", body });
      remember({ watchId: board.watchId, title: state.title });
      if (isThisBoard(board)) title.value = state.title;
      backToList();
    };
    byId("owner-copy").onclick = () => copySecret(board.ownerId ?? "");
    const drop = () => {
      session.isForgotten ||= isThisBoard(board);
      forget(keyOf(board.id));
      if (board.ownerId) exchangeKeys(root, [board.ownerId]);
      backToList();
    };
    const loss =
      "This browser holds its owner's key. Unless you have copied that, you will never be able to delete it.";
    byId("manage-forget").onclick = () =>
      board.ownerId ? confirmThen(`Forget “${nameOf(board)}”?`, loss, "Forget", drop) : drop();
    byId("manage-delete").onclick = () =>
      confirmThen(
        `Delete “${nameOf(board)}”?`,
        "It goes for everyone, with its past, and cannot be brought back. Copies stay.",
        "Delete",
        async () => {
          await request(address, { method: "DELETE" });
          drop();
        },
      );
    show("manage");
  }

  return () => {
    const { title: present, source } = session.status.get();
    Object.assign(title, { value: present, readOnly: !session.setup.canEdit });
    byId("source").hidden = !source;
    byId("source-link", HTMLAnchorElement).href = `${root}s/${source}`;
    listClasses(byId("boards-classes"), root);
    list();
  };
}
