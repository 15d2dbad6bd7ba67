/** What only shows state: the counters, and the banners above the bar. */
/** @import {App} from "../../main.js" */

import { describeWorld } from "../../core/grid.js";
import { grouped } from "../../core/numbers.js";
import { derived, effect } from "../../core/value.js";
import { joined, sentence, t } from "../../core/words.js";
import { all, bind, draw, element } from "../page/dom.js";
import { onPress } from "../page/presses.js";

/** @param {App} app */
export function showStatus(app) {
  const { session, tools, commands } = app;
  // Until the first status comes, the page's own markup knows better.
  effect(() => {
    const [{ run, full_rule, problem }, { title }] = [session.status.get(), session.expected];
    if (run < 0) return;
    draw("world-summary", problem ? t("Not open") : describeWorld(full_rule));
    draw("title", title || "Lifecast");
    draw(all("title")[0], title ? `${title} · Lifecast` : "Lifecast");
  });
  bind("about", () => ({ disabled: !commands.isAvailable("boards") }));
  onPress("about", () => commands.run("boards"));
  showCounter("generation", () => session.frame.get()?.generation);
  showCounter("population", () => session.frame.get()?.population);
  bind("coordinates", () => describePointer(app));
  bind("spoken", () => tools.caret.description.get());
  bind("connection", () => describeConnection(app));
  showHint(app);
  showProgress(app);
}

/**
 * Groups of digits are spaced by style, so the text is still a plain number. They change with
 * every frame, so their nodes are kept.
 * @type {(id: string, read: () => bigint | undefined) => void}
 */
function showCounter(id, read) {
  /** @type {Text[]} */
  let texts = [];
  derived(read).watch((number) => {
    if (number === undefined) return;
    const groups = grouped(number).split(/\P{Nd}+/u);
    if (groups.length !== texts.length) {
      texts = groups.map(() => new Text());
      draw(
        id,
        texts.map((text) => element("span", {}, text)),
      );
    }
    for (const [at, text] of texts.entries()) if (text.data !== groups[at]) text.data = groups[at];
  });
}

/** @param {App} app */
function describePointer({ session, tools, camera }) {
  const cell = tools.pointer.get();
  if (!cell) return "";
  const hasStates = session.status.get().palette && session.frame.get() && !camera.zoom;
  const place = `x ${grouped(cell.x)}   y ${grouped(cell.y)}`;
  return hasStates ? `${tools.pen.nameAt(cell)}   ${place}` : place;
}

/** @param {App} app */
function describeConnection({ session }) {
  const { name, reason } = session.socket.state.get();
  const { saving, problem, busy } = session.status.get();
  if (name === "ended") return sentence(reason ?? "");
  if (name === "connecting") return "";
  if (session.socket.isLongCutOff.get()) {
    if (reason) return sentence(reason);
    const trouble =
      name === "silent" ? t("The server is not answering…") : t("Connection lost. Reconnecting…");
    const promise = session.isUnsentSafe.get()
      ? t("What you draw will be kept.")
      : t("What you draw will be sent if this page stays open.");
    return joined(trouble, session.keepsStrokes && promise);
  }
  if (!saving)
    return t("Changes are not being saved: the server's storage has failed. Still trying…");
  if (problem) return sentence(problem);
  if (!session.wasShutOut)
    return busy ? t("The server is busy, so this board is running slowly.") : "";
  return session.unsaved.get().length
    ? t(
        "The editing link has been replaced, so your last changes were not saved. Make a copy to keep them.",
      )
    : t("The editing link has been replaced, so you can only watch.");
}

/** The front page's, until its visitor has played a board of their own. */
function showHint(/** @type {App} */ { session }) {
  session.status.onChange(({ playing }) => {
    if (playing && !session.isWelcome) draw("hint", { hidden: true });
    draw("hint-text", playing ? t("Draw to make it yours.") : t("Draw, then press Play."));
  });
}

/** Of a long jump, and of a slow job. */
function showProgress(/** @type {App} */ { session }) {
  effect(() => {
    const jump = session.longJump.get();
    draw("jump", { hidden: jump === null });
    if (jump === null) return;
    const [target, start] = [BigInt(jump), BigInt(session.status.get().start)];
    const done = Number((session.frame.get()?.generation ?? start) - start);
    draw("jump-text", t("Going to {generation}", { generation: target }));
    draw("jump-progress", { value: Math.min(done / (Number(target - start) || 1), 1) });
  });
  const job = () => session.api.jobs.slow.get().at(-1);
  bind("job", () => ({ hidden: !job() }));
  bind("job-text", () => job()?.label ?? "");
  bind("job-progress", () => ({ value: job()?.done ?? null }));
  onPress("job-cancel", () => job()?.cancel());
}
