/** @import {App} from "../../main.js" */
import { derived } from "../../core/value.js";

/** Keeps the canvas in the colours of the theme, the rule and the person's choice. */
export function keepColoured(/** @type {App} */ { session, stage, preferences: { colouring } }) {
  const recolour = () => stage.recolour(colouring.get(), session.status.get());
  derived(() => JSON.stringify([colouring.get(), session.status.get().palette])).watch(recolour);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", recolour);
}
