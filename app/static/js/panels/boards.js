/** @import {App} from "../main.js" */
/** @import {Recent} from "../ui/recents.js" */
import { requestJson } from "../net/http.js";
import { byId, element, onSubmit } from "../ui/dom.js";
import { recentBoards } from "../ui/recents.js";

/** @param {App} app */
export function setUp({ session }) {
  const { root, canEdit } = session.setup;
  const field = byId("title-field", HTMLInputElement);
  field.readOnly = !canEdit;
  field.addEventListener("change", () => session.send({ type: "title", title: field.value }));
  onSubmit("title-form", () => field.blur());
  byId("new-board").addEventListener("click", async () => {
    location.assign((await requestJson(`${root}api/sessions`, { method: "POST" })).url);
  });

  /** @param {Recent} board */
  function tile({ id, watchId, title, time, picture }) {
    const when = new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    return element(
      "a",
      { href: `${root}s/${id}`, className: "tile" },
      element("img", { src: picture, alt: "" }),
      element("strong", {}, title || "Untitled"),
      element("small", {}, id === watchId ? `Watching · ${when}` : when),
    );
  }

  return async () => {
    const { title, source } = session.status.get();
    const boards = recentBoards().get();
    field.value = title;
    byId("source").hidden = !source;
    byId("source-link", HTMLAnchorElement).href = `${root}s/${source}`;
    byId("recent").replaceChildren(...boards.map(tile));
    byId("no-recent").hidden = boards.length > 0;
    const { name, author, comments = [] } = session.link.get() ? await session.call("notes") : {};
    const lines = [name !== title && name, author && `By ${author}`, ...comments];
    byId("notes").textContent = lines.filter(Boolean).join("\n");
    byId("notes").hidden = !byId("notes").textContent;
  };
}
