/** @import {App} from "../../main.js" */
/** @import {Styled} from "../../render/theme.js" */
import { derived, Value } from "../../core/value.js";
import { DARK, readTheme } from "../../render/theme.js";

/** A look that only this page has, in place of the board's. */
export const ownLook = new Value(/** @type {Styled | null} */ (null));

/** Keeps the canvas in the colours of the theme, the rule and the look, and loads what they need. */
export function keepColoured(/** @type {App} */ { session, stage, features }) {
  const status = () => session.status.get();
  const styled = () => ownLook.get() ?? status();
  const recolour = () => stage.recolour(readTheme(styled(), status()));
  derived(() => JSON.stringify([styled().look, status().palette])).watch(recolour);
  DARK.addEventListener("change", recolour);

  const hasCells = new Value(false);
  stage.layers.add(() => hasCells.set(stage.board.tiles.length > 0));
  features.whenNeeded("flashes", () => hasCells.get());
  features.whenNeeded("hexagons", () => status().neighbours.lattice !== "square");
  features.whenNeeded("counts", () => styled().look?.counts);
  features.whenNeeded("journey", () => session.labels.get().opening.journey);
}
