/** @import {App} from "../main.js" */
import { batched, element } from "./dom.js";
import { remembered } from "./memory.js";

/** @typedef {{id: string, watchId: string, title: string, time: number, picture: string}} Recent */

const MOST = 24;
const THUMBNAIL = { width: 192, height: 144 };

/** Read afresh each time, since other tabs write it too. */
export const recentBoards = () => remembered("recent", /** @type {Recent[]} */ ([]));

/**
 * Keeps this board at the head of the browser's list of recent ones.
 * @param {App} app
 */
export function trackRecent({ session, stage }) {
  function note() {
    const link = session.link.get();
    if (!link) return;
    const boards = recentBoards();
    const earlier = boards.get().find(({ watchId }) => watchId === link.watchId);
    // Watching a board must not lose the link that edits it.
    const id = session.setup.canEdit ? link.id : (earlier?.id ?? link.id);
    const { title } = session.status.get();
    const entry = { ...link, id, title, time: Date.now(), picture: thumbnail(stage.canvas) };
    boards.set([entry, ...boards.get().filter((board) => board !== earlier)].slice(0, MOST));
  }

  const noteSoon = batched(1000, note);
  session.link.onChange(note);
  session.status.onChange(noteSoon);
  session.on("ack", noteSoon);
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
