/** @import {App} from "../../main.js" */
import { batched } from "../../core/timing.js";
import { forget, keyOf, remember, seenDeleted } from "../../net/keyring.js";
import { element } from "../page/dom.js";

const THUMBNAIL = { width: 192, height: 144 };

/**
 * Keeps this board at the head of the browser's list.
 * @param {App} app
 */
export function trackRecent({ session, stage }) {
  if (["embed", "pupil", "teacher"].includes(session.setup.role)) return;

  function note() {
    const link = session.link.get();
    if (!link || !session.socket.isOpen || session.isForgotten) return;
    const { title } = session.status.get();
    const picture = thumbnail(stage.canvas);
    remember({ watchId: link.watchId, title, time: Date.now(), picture, isGone: false });
  }

  const noteSoon = batched(1000, note);
  // Only a link that has just proved to work may replace the one that is saved.
  session.on("connected", () => {
    const link = session.link.get();
    if (link && !session.isForgotten)
      remember(
        session.can("edit")
          ? { ...link, hasOwner: session.setup.hasOwner }
          : { watchId: link.watchId },
      );
  });
  session.status.onChange(noteSoon);
  session.on("ack", noteSoon);
  session.on("deleted", () => {
    seenDeleted.set(keyOf(session.link.get()?.id ?? ""));
    forget(seenDeleted.get());
  });
  addEventListener("pagehide", note);
}

/** @param {HTMLCanvasElement} source */
function thumbnail(source) {
  const canvas = element("canvas", THUMBNAIL);
  const scale = Math.max(canvas.width / source.width, canvas.height / source.height);
  const [width, height] = [source.width * scale, source.height * scale];
  const [x, y] = [(canvas.width - width) / 2, (canvas.height - height) / 2];
  canvas.getContext("2d")?.drawImage(source, x, y, width, height);
  return canvas.toDataURL("image/jpeg", 0.8);
}
