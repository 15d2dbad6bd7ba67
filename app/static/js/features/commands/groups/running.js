/** Running the board, and starting it afresh. */
/** @import {App} from "../../../main.js" */
/** @import {Command} from "../table.js" */

import { areaOf, around, middleOf, min } from "../../../core/geometry.js";
import { formatted } from "../../../core/numbers.js";
import { RATES, stopFor } from "../../../core/rates.js";
import { t, tc, tn } from "../../../core/words.js";
import { byId } from "../../page/dom.js";
import { close, show } from "../../page/panels.js";
import { toast } from "../../page/toast.js";
import { ICONS } from "../icons.js";

const LARGEST_FILL = 4096n;

/** @type {Record<string, Command>} */
export const RUNNING = {
  play: {
    name: t("Play or pause"),
    keys: ["Enter"],
    words: tc("search words: any number, and keep the names", "run start stop generating"),
    label: ({ session }) =>
      session.isRunning
        ? tc("a button 7 letters wide: the board's running", "Pause")
        : tc("a button 7 letters wide: the board's running", "Play"),
    icon: ({ session }) => (session.isRunning ? ICONS.pause : ICONS.play),
    isPrimary: true,
    places: ["run"],
    needs: ["edit"],
    run: ({ session }) => session.send({ type: session.isRunning ? "pause" : "play" }),
  },
  step: {
    name: tc("a button 7 letters wide: run one generation", "Step"),
    keys: ["Space"],
    words: tc("search words: any number, and keep the names", "next generation advance"),
    icon: ICONS.step,
    label: ({ preferences }) => {
      const size = formatted(preferences.stepSize.get(), { notation: "compact" });
      return preferences.stepSize.get() > 1
        ? tc("a button 7 letters wide: run one generation", "Step {size}", { size })
        : tc("a button 7 letters wide: run one generation", "Step");
    },
    places: ["run"],
    needs: ["edit"],
    run: ({ session, preferences }) =>
      session.send({ type: "step", generations: preferences.stepSize.get() }),
  },
  back: {
    name: t("Step back"),
    keys: ["B"],
    words: tc("search words: any number, and keep the names", "previous generation rewind"),
    icon: ICONS.back,
    label: tc("a button 7 letters wide: one generation back", "Back"),
    needs: ["edit"],
    run: (app) => app.session.send({ type: "step", generations: -stepsBack(app) }),
  },
  restart: {
    name: t("Return to the start"),
    keys: ["R"],
    words: tc("search words: any number, and keep the names", "reset rewind restart"),
    icon: ICONS.restart,
    label: tc("a button 7 letters wide: to the first generation", "Start"),
    needs: ["edit"],
    run: ({ session }) => session.send({ type: "goto", generation: session.status.get().start }),
  },
  goto: {
    name: t("Go to generation"),
    keys: ["G"],
    words: tc("search words: any number, and keep the names", "goto set jump"),
    needs: ["edit"],
    run: goTo,
  },
  pause: {
    name: tc("a button 7 letters wide: the board's running", "Pause"),
    isUnlisted: true,
    needs: ["edit"],
    run: ({ session }) => session.send({ type: "pause" }),
  },
  faster: {
    name: t("Faster"),
    keys: ["+", "="],
    words: tc(
      "search words: any number, and keep the names",
      "speed rate hyperspeed HashLife algorithm",
    ),
    needs: ["edit"],
    leavesFloating: true,
    run: (app) => changeSpeed(app, 1),
  },
  slower: {
    name: t("Slower"),
    keys: ["-", "_"],
    words: tc("search words: any number, and keep the names", "speed rate"),
    needs: ["edit"],
    leavesFloating: true,
    run: (app) => changeSpeed(app, -1),
  },
  random: {
    name: tc("a button 7 letters wide: fill the board at random", "Random"),
    words: tc("search words: any number, and keep the names", "soup fill"),
    icon: ICONS.random,
    places: ["run"],
    needs: ["edit"],
    run: (app) =>
      app.session.send({
        type: "random",
        density: app.preferences.density.get(),
        area: fillArea(app),
      }),
  },
  clear: {
    name: tc("a button 7 letters wide: empty the board", "Clear"),
    words: tc("search words: any number, and keep the names", "new pattern empty erase delete"),
    icon: ICONS.clear,
    places: ["run"],
    needs: ["edit"],
    run: (app) => isClear(app) || app.session.send({ type: "clear" }),
  },
};

/** A long step back ends at the run's start, and one from there is refused with the reason. */
function stepsBack(/** @type {App} */ { session, preferences: { stepSize } }) {
  const age = (session.frame.get()?.generation ?? 0n) - BigInt(session.status.get().start);
  return Math.min(stepSize.get(), Number(age) || 1);
}

/** @type {(app: App, generation?: string) => Promise<void>} */
async function goTo({ features }, generation) {
  if (generation) return features.open("timeline", generation);
  // At once, since what is typed next must not be taken for shortcuts.
  show("timeline");
  byId("goto", HTMLInputElement).select();
  await features.module("timeline").catch((error) => {
    close("timeline");
    throw error;
  });
  return features.open("timeline");
}

/** @type {(app: App, stops: number) => void} */
function changeSpeed({ session }, stops) {
  const stop = stopFor(session.expected.rate) + stops;
  if (stop >= 0 && stop < RATES.length) session.send({ type: "speed", rate: RATES[stop] });
}

/**
 * What is in view, as far as the limit allows; or null for the whole of a bounded board.
 * @param {App} app
 */
function fillArea({ camera, stage }) {
  if (stage.grid) return null;
  const view = camera.visible();
  const [width, height] = [min(view.width, LARGEST_FILL), min(view.height, LARGEST_FILL)];
  if (width < view.width || height < view.height)
    toast(
      tn(
        "Random fills at most {count} cell a side.",
        "Random fills at most {count} cells a side.",
        LARGEST_FILL,
      ),
    );
  return areaOf(around(middleOf(view), width, height));
}

/** Clearing again would only put a blank step between the person and their Undo. */
function isClear(/** @type {App} */ { session }) {
  const [last, frame] = [session.outbox.commands.get().at(-1), session.frame.get()];
  if (last) return last.type === "clear";
  return frame?.generation === 0n && !session.contents && !session.labels.get().viewpoints.length;
}
