/** "Explore soups": the controls of a search. */
/** @import {App} from "../../main.js" */

import { derived, effect, Value } from "../../core/value.js";
import { sentence, t, tc } from "../../core/words.js";
import { remembered } from "../../net/storage.js";
import { bind, bindField, byId } from "../page/dom.js";
import { onClose } from "../page/panels.js";
import { onSubmit } from "../page/presses.js";
import { Census } from "./census.js";
import { SoupSearch } from "./search.js";
import { soupOpener } from "./soup.js";

/** @param {App} app */
export function setUp(app) {
  const { session } = app;
  const lastSeed = remembered("seed", "", { perTab: true }); // it finds the same things again
  const seed = new Value(lastSeed.get() || Math.random().toString(36).slice(2, 8));
  const symmetry = new Value("C1");
  const search = new Value(/** @type {SoupSearch | null} */ (null));
  const state = derived(() => search.get()?.state.get() ?? { isRunning: false, problem: "" });
  const onlyShips = new Value(false);
  const openSoup = soupOpener(app);

  function recipe() {
    const { rule, has_file } = session.status.get();
    const holder = has_file && session.link.get()?.watchId; // a rule file may be this board's alone
    const chosen = { rule: rule.split(":")[0], seed: seed.get(), symmetry: symmetry.get() };
    return holder ? { ...chosen, session: holder } : chosen;
  }
  const isCurrent = () => JSON.stringify(search.get()?.recipe) === JSON.stringify(recipe());

  bindField("soups-seed", seed);
  bindField("soups-symmetry", symmetry);
  bindField("soups-ships", onlyShips);
  for (const field of ["soups-seed", "soups-symmetry"])
    bind(field, () => ({ disabled: state.get().isRunning }));
  bind("soups-rule", () => recipe().rule);
  bind("soups-problem", () => state.get().problem && sentence(state.get().problem));
  bind("soups-results", () => ({ hidden: !(state.get().isRunning || search.get()?.soups) }));
  bind("soups-run", () => {
    if (state.get().isRunning) return t("Stop");
    return search.get()?.soups && isCurrent()
      ? t("Continue")
      : tc("button: start searching", "Search");
  });
  const census = new Census(session.setup.root, onlyShips, openSoup);
  effect(() => {
    const source = search.get();
    if (source) census.follow(source);
  });

  onSubmit("soups-form", () => {
    if (state.get().isRunning) return search.get()?.stop();
    if (!isCurrent()) {
      lastSeed.set(seed.get());
      search.set(new SoupSearch(`${session.setup.root}api`, recipe()));
    }
    byId("soups-run").focus(); // the fields are about to be disabled
    search.get()?.run();
  });
  onClose("soups", () => search.get()?.stop());
}
