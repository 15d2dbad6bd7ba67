/** @import {App} from "../../main.js" */

import { areaOf } from "../../core/geometry.js";
import { parseRule } from "../../core/grid.js";
import { Latest, Value } from "../../core/value.js";
import { t } from "../../core/words.js";
import { noticeOf } from "../../net/http.js";
import { all, bind, byId, download, draw } from "../page/dom.js";
import { isOpen, onClose } from "../page/panels.js";
import { onSubmit } from "../page/presses.js";

const LARGEST_PICTURE = 2048;

/** @param {App} app */
export function setUp({ session, camera, tools }) {
  const preview = byId("picture", HTMLImageElement);
  const picture = new Value(/** @type {{file: Blob, extension: string} | null} */ (null));
  const asking = new Latest();

  /** @type {(extension: string, query: string) => Promise<Blob>} */
  async function make(extension, query) {
    const response = await session.api.job(t("Making the file…"), `pattern.${extension}${query}`);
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

  /** @type {(extension: string, options: string) => void} */
  function showPicture(extension, options) {
    const area = tools.selection.query() || `?area=${areaOf(camera.clear())}`;
    picture.set(null);
    asking.run(
      () => make(extension, `${area}&${options}`),
      // If the person has gone on to other things meanwhile, it would be lost unseen.
      (file) => (isOpen("export") ? picture.set({ file, extension }) : save(file, extension)),
    );
  }

  picture.watch((shown) => {
    URL.revokeObjectURL(preview.src);
    draw("picture-preview", { hidden: !shown });
    if (!shown) return;
    const { file, extension } = shown;
    const textContent = t("Save {format}", { format: extension.toUpperCase() });
    draw(preview, { src: URL.createObjectURL(file) });
    draw("picture-save", { textContent, onclick: () => save(file, extension) });
  });
  preview.onload = () => byId("picture-save").scrollIntoView({ block: "nearest" });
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

  bind("export-rule", () => ({ hidden: !session.status.get().has_file }));
  bind("export-scope", () => ({ hidden: !tools.selection.rect.get() }));
  bind("picture-heading", () =>
    tools.selection.rect.get() ? t("Picture of the selection") : t("Picture of the view"),
  );
  onClose("export", () => picture.set(null));
}
