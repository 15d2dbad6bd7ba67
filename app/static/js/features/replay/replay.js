/** A watcher's own replay of the run. The server plays it, on a socket that shows nobody else. */
/** @import {App} from "../../main.js" */

import { keyPressed } from "../../core/keys.js";
import { batched } from "../../core/timing.js";
import { Value } from "../../core/value.js";
import { tc } from "../../core/words.js";
import { bind, byId } from "../page/dom.js";
import { topSheet } from "../page/panels.js";
import { onEveryPress, onKey, onPress } from "../page/presses.js";
import { frameReplays } from "./framing.js";
import { traceStrokes } from "./tracing.js";

/** @typedef {{at: number, playing: boolean}} Progress `at` goes from 0 to 1 */

const SEEK_EVERY = 50;

/** @param {App} app */
export function setUp(app) {
  const { session, tools } = app;
  const scrubber = byId("replay-at", HTMLInputElement);
  const progress = new Value({ at: 0, playing: true });
  /** @type {Progress | null} where the scrubber has been put, until the server is there too */
  let awaited = null;

  /** @param {Partial<Progress>} wanted */
  function seek(wanted) {
    progress.set({ ...progress.get(), ...wanted });
    session.socket.send({ type: "seek", ...wanted });
  }

  function playOrPause() {
    const { at, playing } = progress.get();
    seek(playing ? { playing: false } : { playing: true, at: at === 1 ? 0 : awaited?.at });
    awaited = null;
  }

  function end() {
    const hadFocus = byId("replay").contains(document.activeElement);
    session.isReplaying.set(false);
    if (hadFocus) byId("replay-start").focus();
  }

  // After a lost connection too, so that it carries on from where it was.
  session.on("connected", () => session.isReplaying.get() && seek(progress.get()));
  session.on("replay", ({ at, playing }) => {
    if (awaited && at !== awaited.at) return;
    awaited = null;
    progress.set({ at, playing });
  });
  const seekSoon = batched(SEEK_EVERY, () => awaited && seek(awaited));
  scrubber.addEventListener("input", () => {
    awaited = { at: scrubber.valueAsNumber / Number(scrubber.max), playing: false };
    progress.set(awaited);
    seekSoon();
  });
  onEveryPress("replay-play", playOrPause);
  onPress("replay-end", end);
  onKey(window, (event) => {
    if (!session.isReplaying.get() || topSheet()) return;
    const [key, isOnButton] = [keyPressed(event), event.target instanceof HTMLButtonElement];
    if (key === "Escape") end();
    else if (["Enter", "Space"].includes(key) && !isOnButton) playOrPause();
  });

  bind("replay", () => ({ hidden: !session.isReplaying.get() || session.level.get() === "none" }));
  bind("replay-play", () =>
    progress.get().playing
      ? tc("a button 7 letters wide: the board's running", "Pause")
      : tc("a button 7 letters wide: the board's running", "Play"),
  );
  bind(scrubber, () => ({ value: String(Math.round(progress.get().at * Number(scrubber.max))) }));
  traceStrokes(app);
  frameReplays(app);

  return () => {
    const isByKeyboard = document.activeElement?.matches("button:focus-visible");
    awaited = null;
    progress.set({ at: 0, playing: true });
    tools.use("pan");
    session.isReplaying.set(true);
    if (isByKeyboard) byId("replay-play").focus();
  };
}
