/** @import {App} from "../../main.js" */

import { overlap } from "../../core/geometry.js";
import { parseRule } from "../../core/grid.js";
import { Latest, Value } from "../../core/value.js";
import { t } from "../../core/words.js";
import { noticeOf } from "../../net/http.js";
import { all, bind, bindField, byId, download, draw, prefersStillness } from "../page/dom.js";
import { bindNumber } from "../page/numbers.js";
import { isOpen, onClose } from "../page/panels.js";
import { onPress, onSubmit } from "../page/presses.js";
import { gif, mp4, png } from "./pictures.js";
import { chaseOf } from "./studio.js";

/** @param {App} app */
export function setUp(app) {
  const { session, tools, camera, board } = app;
  const [image, video] = [byId("picture", HTMLImageElement), byId("video", HTMLVideoElement)];
  const count = new Value(/** @type {number | null} */ (null));
  const picture = new Value(/** @type {{file: Blob, extension: string} | null} */ (null));
  const asking = new Latest();
  const fromDrawing = new Value(false);
  const canGoBack = () =>
    !chaseOf(app) && (session.frame.get()?.generation ?? 0n) > BigInt(session.status.get().start);

  /** @type {(extension: string, query: string) => Promise<Blob>} */
  async function make(extension, query) {
    const response = await session.api.job(t("Making the file…"), `pattern.${extension}${query}`);
    if (noticeOf(response)) session.notify(noticeOf(response));
    return response.blob();
  }
  /** @param {string} extension */
  function nameFor(extension) {
    const { title, rule } = session.status.get();
    // Golly finds a rule by its file's name.
    const name = extension === "rule" ? parseRule(rule).name : title || "lifecast";
    return `${name}.${extension}`;
  }
  /** @type {(file: Blob, extension: string) => void} */
  const save = (file, extension) => download(file, nameFor(extension));

  /** @param {"png" | "gif" | "mp4"} extension */
  function showPicture(extension) {
    const wish = { count: count.get() ?? 0, drawn: canGoBack() && fromDrawing.get() };
    picture.set(null);
    asking.run(
      (signal) => ({ png, gif, mp4 })[extension](app, wish, signal),
      // If the person has gone on to other things meanwhile, it would be lost unseen.
      (file) => (isOpen("export") ? picture.set({ file, extension }) : save(file, extension)),
    );
  }

  picture.watch((shown) => {
    for (const preview of [image, video]) URL.revokeObjectURL(preview.src);
    video.pause();
    draw("picture-preview", { hidden: !shown });
    if (!shown) return;
    const { file, extension } = shown;
    const [preview, other] = extension === "mp4" ? [video, image] : [image, video];
    const textContent = t("Save {format}", { format: extension.toUpperCase() });
    const files = [new File([file], nameFor(extension), { type: file.type })];
    const send = () => navigator.share({ files }).catch(() => {}); // as when they change their mind
    draw(other, { hidden: true });
    draw(preview, { hidden: false, src: URL.createObjectURL(file) });
    draw("picture-save", { textContent, onclick: () => save(file, extension) });
    draw("picture-send", { hidden: !navigator.canShare?.({ files }), onclick: send });
  });
  video.autoplay = !prefersStillness();
  image.onload = () => byId("picture-save").scrollIntoView({ block: "nearest" });
  video.onloadeddata = image.onload;
  for (const button of all("[data-format]")) {
    const extension = button.dataset.format ?? "";
    button.addEventListener("click", async () =>
      save(await make(extension, tools.selection.query()), extension),
    );
  }
  onPress("make-png", () => showPicture("png"));
  onSubmit("gif-form", () => showPicture("gif"));
  onPress(
    "make-video",
    () => byId("gif-form", HTMLFormElement).reportValidity() && showPicture("mp4"),
  );

  bind("export-rule", () => ({ hidden: !session.status.get().has_file }));
  bind("export-scope", () => ({ hidden: !tools.selection.rect.get() }));
  bind("picture-heading", () =>
    tools.selection.rect.get() ? t("Picture of the selection") : t("Picture of the view"),
  );
  bindNumber("gif-frames", count);
  bindField("from-drawing", fromDrawing);
  bind("from-drawing-choice", () => ({ hidden: !(isOpen("export") && canGoBack()) }));
  onClose("export", () => picture.set(null));
  return () => {
    const bounds = session.frame.get()?.bounds;
    const isAnyNear = board.tiles.some((tile) => tile?.bits.some(Boolean));
    fromDrawing.set(!(isAnyNear && bounds && overlap(bounds, camera.visible())));
  };
}
