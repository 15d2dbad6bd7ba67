/** Modal dialogs, on any page. One may lie over another. */
import { all, byId } from "./dom.js";

export const dialog = (/** @type {string} */ name) => byId(`${name}-panel`, HTMLDialogElement);

/** @param {string} name */
export function openDialog(name) {
  if (!dialog(name).open) dialog(name).showModal();
  // A sheet that scrolls takes the focus itself, where it hardly shows.
  all(".sheet:focus .close")[0]?.focus();
  keepNoticesOnTop();
}

export function closeDialogs() {
  // The topmost first, so that each hands the focus back to the one beneath.
  for (const one of [...document.querySelectorAll("dialog")].reverse()) one.close();
}

/** @type {(question: string, consequence: string, verb: string, action: () => unknown) => void} */
export function confirmThen(question, consequence, verb, action) {
  byId("confirm-heading").textContent = question;
  byId("confirm-text").textContent = consequence;
  const onclick = () => {
    dialog("confirm").close();
    return action();
  };
  Object.assign(byId("confirm-yes"), { textContent: verb, onclick });
  openDialog("confirm");
}

/** Each closes by its button, and on its backdrop if it has one. */
export function manageDialogs() {
  // No form leaves the page, even while its own code is still on its way.
  addEventListener("submit", (event) => event.preventDefault());
  for (const one of document.querySelectorAll("dialog")) {
    one.addEventListener("close", keepNoticesOnTop);
    if (!one.matches(".whole"))
      one.addEventListener("pointerdown", ({ target }) => target === one && one.close());
    for (const button of all("[data-close]", one))
      button.addEventListener("click", () => one.close());
  }
}

/** An open dialog covers, and silences, everything outside itself. */
function keepNoticesOnTop() {
  (all("dialog[open]").at(-1) ?? byId("dock")).append(byId("notices"));
}
