/** Every button that stands for a command: those that the table places, and those in views. */
/** @import {App} from "../../main.js" */
/** @import {Permission} from "../../net/permissions.js" */
import { describeRate, FEWER_RATES, RATES, stopFor } from "../../core/rates.js";
import { effect } from "../../core/value.js";
import { all, bind, byId, draw, fromTemplate } from "../page/dom.js";
import { closeSheets } from "../page/panels.js";
import { isSecondClick, onEveryPress } from "../page/presses.js";

/** @param {App} app */
export function drawButtons(app) {
  const { session, tools, commands } = app;
  for (const button of all("[data-action]")) connect(app, button, button.dataset.action ?? "");
  for (const holder of all("[data-place]")) {
    const make = holder.matches(".menu") ? menuItem : barButton;
    for (const [id, { places = [] }] of Object.entries(commands.table))
      if (places.some((place) => place === holder.dataset.place)) holder.append(make(app, id));
  }
  all("#bar [data-action=play] span")[0].id = "play-label";
  // Anything else in a view says which permissions it is for.
  for (const part of all("[data-needs]")) {
    const needs = /** @type {Permission[]} */ (part.dataset.needs?.split(" "));
    bind(part, () => ({ classes: { barred: !session.can(...needs) } }));
  }

  draw("bar", { hidden: session.setup.role === "embed" });
  bind("ghost-bar", () => ({ hidden: tools.held !== tools.ghost }));
  bind("selection-bar", () => ({ hidden: tools.held !== tools.selection }));
  bind("select-bar", () => ({ hidden: tools.held !== null || tools.chosen.get() !== "select" }));
  drawSpeed(app);
}

/** @type {(app: App, id: string) => HTMLElement} */
function barButton(app, id) {
  const classes = { primary: app.commands.table[id].isPrimary };
  return connect(app, fromTemplate("bar-button", { "&": { classes } }), id);
}

/** @type {(app: App, id: string, query?: string) => HTMLElement} for More, and its search */
export function menuItem(app, id, query) {
  const { link } = app.commands.table[id];
  const item = fromTemplate(link ? "menu-link" : "menu-button");
  if (link) draw(item, { href: app.session.setup.root + link.path, target: link.target ?? "" });
  else onEveryPress(item, closeSheets);
  return connect(app, item, id, query);
}

/**
 * Has a button run a command, and show as much of it as the button has parts for.
 * @type {(app: App, button: HTMLElement, id: string, query?: string) => HTMLElement}
 */
function connect(app, button, id, query) {
  const { commands } = app;
  const { name, label = name, icon = "", isOn, once } = commands.table[id];
  const now = (/** @type {typeof label} */ one) => (typeof one === "string" ? one : one(app));
  onEveryPress(button, (click) => (once && isSecondClick(click)) || commands.run(id, query));
  bind(button, () => ({
    "data-action": id,
    "aria-pressed": isOn?.(app) ?? null,
    classes: { barred: !commands.isAvailable(id) },
  }));
  for (const part of all("path", button)) bind(part, () => ({ d: now(icon) }));
  for (const part of all(".name", button)) draw(part, name);
  for (const part of all(".label", button)) bind(part, () => now(label));
  return button;
}

/** @param {App} app */
function drawSpeed({ session }) {
  const slider = byId("speed", HTMLInputElement);
  const rates = matchMedia("(pointer: coarse)").matches ? FEWER_RATES : RATES;
  draw(slider, { max: String(rates.length - 1) });
  slider.addEventListener("input", () =>
    session.send({ type: "speed", rate: rates[slider.valueAsNumber] }),
  );
  effect(() => {
    const { rate } = session.expected;
    if (!slider.matches(":active")) draw(slider, { value: String(stopFor(rate, rates)) });
    draw(slider, { ariaValueText: describeRate(rate) });
    draw("speed-value", describeRate(rate));
  });
}
