/** Views to come back to: this tab's after a reload, and each run's after an undo. */
/** @import {Position} from "../../core/camera.js" */
/** @import {App} from "../../main.js" */
import { remembered } from "../../net/storage.js";

/** @typedef {{board: string, run: number, position: Position, autoFit: boolean}} View */

/** @param {Pick<App, "session" | "camera" | "viewport">} app */
export function rememberViews({ session, camera, viewport }) {
  const last = remembered("view", /** @type {View | null} */ (null), { perTab: true });
  /** @type {Map<number, View>} */
  const byRun = new Map();
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  const before = navigation?.type === "navigate" ? null : last.get();
  if (before && before.board === session.link.get()?.watchId) byRun.set(before.run, before);
  let { run } = session.status.get();

  /** @returns {View} */
  const present = () => ({
    board: session.link.get()?.watchId ?? "",
    run,
    position: camera.position,
    autoFit: viewport.isAutoFitting,
  });

  session.status.onChange((status) => {
    if (status.run === run || !session.link.get()) return;
    byRun.set(run, present());
    ({ run } = status);
    const view = byRun.get(run);
    if (view) viewport.returnTo(view.position, view.autoFit);
  });
  addEventListener("pagehide", () => session.frame.get() && last.set(present()));
}
