/** @import {App} from "../main.js" */
/** @import {Person} from "../ui/company.js" */
import { colourOf } from "../ui/company.js";
import { closeDialogs } from "../ui/dialogs.js";
import { byId, element } from "../ui/dom.js";

/** @param {App} app */
export function setUp({ session, company, name }) {
  const field = byId("name", HTMLInputElement);
  field.value = name.get();
  field.addEventListener("input", () => name.set(field.value.toWellFormed()));

  /** @param {Person} person */
  function row({ who, name, edits }) {
    const dot = element("span", { className: "dot" });
    dot.style.background = colourOf(who);
    const role = who === session.who ? "you" : edits ? "editing" : "watching";
    const item = element("li", {}, dot, element("bdi", {}, name), element("small", {}, role));
    const onclick = () => {
      company.following.set(who);
      closeDialogs();
    };
    if (role === "editing") item.append(element("button", { type: "button", onclick }, "Follow"));
    return item;
  }

  company.roster.watch(({ people, count }) => {
    const more =
      count > people.length ? [element("li", {}, `and ${count - people.length} more`)] : [];
    byId("people").replaceChildren(...people.map(row), ...more);
  });
  return () => {};
}
