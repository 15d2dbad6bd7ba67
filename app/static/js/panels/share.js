/** @import {App} from "../main.js" */
/** @import {Frozen, Offer} from "./frozen.js" */
import { areaOf } from "../core/geometry.js";
import { copyText } from "../ui/clipboard.js";
import { byId } from "../ui/dom.js";
import { toast } from "../ui/toast.js";
import { listClasses } from "./classes.js";
import { freeze, frozenOffer } from "./frozen.js";

/** @param {App} app */
export function setUp({ session, camera, presenting }) {
  const { root, canEdit, localOnly, listensLocally, retentionDays } = session.setup;
  const access = /** @type {RadioNodeList} */ (byId("share-form", HTMLFormElement).access);
  const field = byId("share-link", HTMLInputElement);
  const snippet = byId("embed-code", HTMLTextAreaElement);

  /** @type {Frozen | null} */
  let frozen = null;

  /** @type {(view: string) => Offer | null} null while the chosen link is on its way */
  function offer(view) {
    if (access.value === "frozen") return frozen && frozenOffer(frozen);
    const link = session.link.get();
    if (!link) return null;
    const id = access.value === "edit" ? link.id : link.watchId;
    return {
      page: `s/${id}`,
      embed: `s/${link.watchId}/embed`,
      code: `api/sessions/${id}/qr.svg?${view}`,
      meaning:
        access.value === "edit"
          ? "Anyone with this link can draw on the board and run it."
          : "Anyone with this link can watch and take a copy, but cannot change anything.",
    };
  }

  function update() {
    const onlyWatches = presenting.get() || !canEdit;
    if (onlyWatches && access.value === "edit") access.value = "watch";
    const isFrozen = access.value === "frozen";
    // Not hidden, or its arrival would move the other choices from under a finger.
    byId("share-frozen", HTMLInputElement).disabled = !(frozen || isFrozen);
    byId("share-expiry").hidden = isFrozen || !retentionDays;
    for (const id of ["share-code", "relink"]) byId(id).hidden = isFrozen;
    const view = byId("share-view", HTMLInputElement).checked
      ? `view=${areaOf(camera.clear())}`
      : "";
    const chosen = offer(view);
    const address = (/** @type {string} */ path) =>
      `${location.origin}${root}${path}${view && `#${view}`}`;
    field.value = chosen ? address(chosen.page) : "";
    snippet.value = chosen
      ? `<iframe src="${address(chosen.embed).replaceAll("&", "&amp;")}" width="100%" height="400" style="border: 0" title="Lifecast"></iframe>`
      : "";
    byId("share-meaning").textContent = chosen?.meaning ?? "Making the link…";
    if (chosen?.code) byId("share-code", HTMLImageElement).src = root + chosen.code;
  }

  /** @param {HTMLInputElement | HTMLTextAreaElement} box */
  async function copy(box) {
    const copied = await copyText(box.value);
    if (!copied) box.select();
    toast(copied ? "Copied." : "Selected: copy it with your browser's own Copy.");
  }

  byId("share-form").addEventListener("input", () => {
    update();
    if (access.value !== "frozen") session.keep();
  });
  session.link.onChange(update);
  presenting.onChange(update);
  byId("share-copy").addEventListener("click", () => copy(field));
  byId("embed-copy").addEventListener("click", () => copy(snippet));
  byId("share-send").hidden = !navigator.share;
  byId("share-send").addEventListener("click", () =>
    navigator.share({ title: document.title, url: field.value }).catch(() => {}),
  );
  byId("relink").addEventListener("click", async () => {
    await session.relink();
    toast("The editing link has been replaced. The old one no longer works.");
  });
  byId("share-local").hidden = !localOnly;
  byId("share-restart").hidden = !listensLocally;

  return async () => {
    listClasses(byId("share-classes"), session.setup.root);
    frozen = null;
    access.value = session.patternQuery ? "frozen" : "edit";
    update();
    if (!session.patternQuery) await session.keep();
    frozen = await freeze(session);
    update();
  };
}
