import { Value } from "../../core/value.js";
import { bind } from "./dom.js";
import { close, showAsWell } from "./panels.js";
import { onPress } from "./presses.js";

const asked = new Value({ question: "", consequence: "", verb: "", action: () => {} });

/**
 * Asks first, over whatever sheet is open.
 * @type {(question: string, consequence: string, verb: string, action: () => unknown) => void}
 */
export function confirmThen(question, consequence, verb, action) {
  asked.set({ question, consequence, verb, action });
  showAsWell("confirm");
}

bind("confirm-heading", () => asked.get().question);
bind("confirm-text", () => asked.get().consequence);
bind("confirm-yes", () => asked.get().verb);
onPress("confirm-yes", () => {
  close("confirm");
  return asked.get().action();
});
