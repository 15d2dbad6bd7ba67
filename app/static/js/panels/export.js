/** @import {App} from "../main.js" */
import { areaOf } from "../core/geometry.js";
import { parseRule } from "../core/grid.js";
import { noticeOf } from "../net/http.js";
import { all, byId, download, onSubmit } from "../ui/dom.js";

const LARGEST_PICTURE = 2048;

/** @param {App} app */
export function setUp({ session, camera, tools }) {
  const preview = byId("picture", HTMLImageElement);
  /** Counts requests for a picture, of which only the latest is shown. */
  let asked = 0;

  /** @type {(extension: string, query: string) => Promise<Blob>} */
  async function make(extension, query) {
    const response = await session.api.job("Making the file", `pattern.${extension}${query}`);
    if (noticeOf(response)) session.notify(noticeOf(response));
    return response.blob();
  }
  /** @type {(file: Blob, extension: string) => void} */
  function save(file, extension) {
    const { title, rule } = session.status.get();
    // Golly finds a rule by its file's name.
    const name = extension === "rule" ? parseRule(rule).name : title || "lifecast";
    download(file, `${name}.${extension}`);
  }

  function clearPreview() {
    URL.revokeObjectURL(preview.src);
    byId("picture-preview").hidden = true;
    return ++asked;
  }

  /** @type {(extension: string, options: string) => Promise<void>} */
  async function showPicture(extension, options) {
    const request = clearPreview();
    const area = tools.selection.query() || `?area=${areaOf(camera.clear())}`;
    const file = await make(extension, `${area}&${options}`);
    if (request !== asked) return;
    // If the person has gone on to other things meanwhile, it would be lost unseen.
    if (!byId("export-panel", HTMLDialogElement).open) return save(file, extension);
    preview.src = URL.createObjectURL(file);
    preview.onload = () => byId("picture-save").scrollIntoView({ block: "nearest" });
    byId("picture-save").onclick = () => save(file, extension);
    byId("picture-save").textContent = `Save ${extension.toUpperCase()}`;
    byId("picture-preview").hidden = false;
  }

  for (const button of all("[data-format]")) {
    const extension = button.dataset.format ?? "";
    button.addEventListener("click", async () =>
      save(await make(extension, tools.selection.query()), extension),
    );
  }
  byId("make-png").addEventListener("click", () =>
    showPicture("png", `width=${LARGEST_PICTURE}&height=${LARGEST_PICTURE}`),
  );
  onSubmit("gif-form", () =>
    showPicture(
      "gif",
      `follow=1&frames=${byId("gif-frames", HTMLInputElement).valueAsNumber || 0}`,
    ),
  );

  return () => {
    const isSelected = Boolean(tools.selection.rect.get());
    byId("picture-preview").hidden = true;
    byId("export-rule").hidden = !session.status.get().has_file;
    byId("export-scope").hidden = !isSelected;
    byId("picture-heading").textContent = `Picture of the ${isSelected ? "selection" : "view"}`;
  };
}
