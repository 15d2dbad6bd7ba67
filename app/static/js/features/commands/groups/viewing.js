/** How the board is shown, and how it is controlled. */
/** @import {App} from "../../../main.js" */
/** @import {Command} from "../table.js" */

import { nameOfViewpoint } from "../../../core/notes.js";
import { t, tc } from "../../../core/words.js";
import { AUTO_FIT, BY_HAND } from "../../board/viewport.js";
import { toast } from "../../page/toast.js";
import { ICONS } from "../icons.js";

let visitedViewpoint = -1;

/** @type {Record<string, Command>} */
export const VIEWING = {
  look: {
    name: t("Colours and density"),
    words: tc(
      "search words: any number, and keep the names",
      "color palette trails theme dark light neighbour counts flashing envelope LifeHistory",
    ),
    icon: ICONS.look,
    places: ["view"],
    opens: "look",
  },
  autoFit: {
    name: t("Auto-fit"),
    keys: ["T"],
    words: tc("search words: any number, and keep the names", "autofit follow track"),
    icon: ICONS.fit,
    isOn: ({ viewport }) => viewport.isAutoFitting,
    places: ["view"],
    leavesFloating: true,
    run: ({ viewport }) => viewport.handTo(viewport.isAutoFitting ? BY_HAND : AUTO_FIT),
  },
  followShip: {
    name: t("Follow a spaceship"),
    words: tc("search words: any number, and keep the names", "track glider camera"),
    icon: ICONS.fit,
    places: ["view"],
    needs: ["explore"],
    run: async (app) => (await app.features.module("follow")).choose(app),
  },
  nextView: {
    name: t("Next viewpoint"),
    keys: ["PageDown"],
    run: (app) => visitViewpoint(app, 1),
  },
  lastView: {
    name: t("Previous viewpoint"),
    keys: ["PageUp"],
    run: (app) => visitViewpoint(app, -1),
  },
  precise: {
    name: t("Precise controls"),
    keys: ["J"],
    words: tc(
      "search words: any number, and keep the names",
      "go to cell coordinates origin set base step size speed",
    ),
    icon: ICONS.precise,
    places: ["view"],
    opens: "precise",
  },
  keys: {
    name: t("Keyboard"),
    keys: ["?"],
    words: tc("search words: any number, and keep the names", "help keys shortcuts"),
    icon: ICONS.keys,
    places: ["view"],
    leavesFloating: true,
    opens: "keys",
  },
  language: {
    name: t("Language"),
    // In English too, for whoever cannot read the page.
    words: "language English translation",
    icon: ICONS.language,
    places: ["view"],
    opens: "language",
  },
};

/** @type {(app: App, step: number) => unknown} to the next viewpoint, or back */
function visitViewpoint({ session, viewport }, step) {
  const { viewpoints } = session.labels.get();
  if (!viewpoints.length) return toast(t("This board has no viewpoints."));
  const at = (Math.max(visitedViewpoint + step, -1) + viewpoints.length) % viewpoints.length;
  visitedViewpoint = at;
  viewport.visit(viewpoints[at]);
  return toast(nameOfViewpoint(viewpoints[at], at));
}
