/** Drawing the page from state. */
/** @import {Value} from "../../core/value.js" */

import { effect } from "../../core/value.js";
import { PLACEHOLDER } from "../../core/words.js";

/**
 * @typedef {string | EventTarget} Target an element, or its id
 * @typedef {string | (Node | string)[] | Record<string, unknown>} Content
 * An element's text, its children, or its properties. Strings are always text, never markup. A name
 * with a hyphen is an attribute, as is `src`, whose property is never as it was set. Null
 * removes an attribute, `classes` switches those it names, and `style` sets those it names.
 */

/**
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [_kind] only for the type checker
 * @returns {T}
 */
export function byId(id, _kind) {
  return /** @type {T} */ (document.getElementById(id));
}

/** @type {(selector: string, within?: ParentNode) => HTMLElement[]} */
export const all = (selector, within = document) =>
  /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);

/** @type {(target: Target) => any} */
export const elementOf = (target) => (typeof target === "string" ? byId(target) : target);

/**
 * Touches only what is different, so drawing twice changes nothing, and announces nothing.
 * @type {(target: Target, content: Content) => void}
 */
export function draw(target, content) {
  const part = elementOf(target);
  if (Array.isArray(content)) return arrange(part, content);
  const properties = typeof content === "string" ? { textContent: content } : content;
  for (const [name, value] of Object.entries(properties)) {
    if (name === "classes") {
      for (const [one, isOn] of Object.entries(value ?? {})) part.classList.toggle(one, !!isOn);
    } else if (name === "style") {
      for (const [one, to] of Object.entries(value ?? {})) part.style.setProperty(one, to);
    } else if (value === null) {
      part.removeAttribute(name);
    } else if (name.includes("-") || name === "src" || part instanceof SVGElement) {
      if (part.getAttribute(name) !== `${value}`) part.setAttribute(name, `${value}`);
    } else if (part[name] !== value) {
      part[name] = value;
    }
  }
}

/**
 * Leaves alone those that are in place already, since one that is moved loses the focus.
 * @type {(parent: Element, children: (Node | string)[]) => void}
 */
function arrange(parent, children) {
  const wanted = new Set(children.map((one) => (typeof one === "string" ? new Text(one) : one)));
  for (const child of [...parent.childNodes]) if (!wanted.has(child)) child.remove();
  let next = parent.firstChild;
  for (const child of wanted) {
    if (child === next) next = next.nextSibling;
    else parent.insertBefore(child, next);
  }
}

/**
 * Draws now, and again whenever a value that `content` reads has changed.
 * @type {(target: Target, content: () => Content) => void}
 */
export const bind = (target, content) => effect(() => draw(target, content()));

/** Content for an element that is there only while it has something to say. */
export const saying = (/** @type {string | false | null | undefined} */ words) => ({
  hidden: !words,
  textContent: words || "",
});

/**
 * Keeps a text field, a list or a checkbox the same as a value.
 * @type {(target: Target, value: Value<any>) => void}
 */
export function bindField(target, value) {
  const field = elementOf(target);
  const property = field.type === "checkbox" ? "checked" : "value";
  field.addEventListener("input", () => value.set(field[property]));
  bind(field, () => ({ [property]: value.get() }));
}

/**
 * The same for the radio buttons that have a name.
 * @type {(name: string, chosen: () => string, choose: (value: string) => unknown) => void}
 */
export function bindRadios(name, chosen, choose) {
  for (const radio of /** @type {HTMLInputElement[]} */ (all(`[type=radio][name=${name}]`))) {
    radio.addEventListener("input", () => choose(radio.value));
    bind(radio, () => ({ checked: radio.value === chosen() }));
  }
}

/**
 * Draws the parts of an element, each found by a selector. `&` is the element itself.
 * @type {(whole: HTMLElement, parts: Record<string, Content>) => HTMLElement}
 */
export function drawParts(whole, parts) {
  for (const [selector, content] of Object.entries(parts))
    draw(selector === "&" ? whole : all(selector, whole)[0], content);
  return whole;
}

/**
 * A copy of what a `<template>` holds, with its parts drawn.
 * @type {(id: string, parts?: Record<string, Content>) => HTMLElement}
 */
export function fromTemplate(id, parts = {}) {
  return drawParts(copyOf(byId(id, HTMLTemplateElement)), parts);
}

/** @type {(template: HTMLTemplateElement) => HTMLElement} */
const copyOf = ({ content }) =>
  /** @type {HTMLElement} */ (document.importNode(content.children[0], true));

/**
 * Fills an element with a copy of the `<template>` in it for each row. A key keeps its copy, and
 * with it the focus.
 * @type {(target: Target, rows: () => [key: unknown, parts: Record<string, Content>][]) => void}
 */
export function bindList(target, rows) {
  const template = elementOf(target).querySelector(":scope > template");
  /** @type {Map<unknown, HTMLElement>} */
  let copies = new Map();
  bind(target, () => {
    const copyFor = (/** @type {unknown} */ key) => copies.get(key) ?? copyOf(template);
    copies = new Map(rows().map(([key, parts]) => [key, drawParts(copyFor(key), parts)]));
    return [...copies.values()];
  });
}

/**
 * For what is too small to have a template.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {object} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  Object.assign(made, properties);
  made.append(...children);
  return made;
}

/**
 * A translated message with elements in its placeholders.
 * @type {(message: string, parts: Record<string, Node | string>) => (Node | string)[]}
 */
export const phrase = (message, parts) =>
  message.split(PLACEHOLDER).map((piece, at) => (at % 2 ? parts[piece] : piece));

/**
 * For a control that is about to go, or the focus would fall back to the start of the page.
 * @type {(from: Target, to: Target) => void}
 */
export function passFocus(from, to) {
  if (elementOf(from).contains(document.activeElement)) elementOf(to).focus();
}

/** @type {WeakMap<HTMLElement, number>} */
const hidingTimers = new WeakMap();

/**
 * Hides a message after a delay, but not from under the focus. A new call starts the wait again.
 * @type {(message: HTMLElement, delay: number, hide: () => unknown) => void}
 */
export function hideLater(message, delay, hide) {
  const expire = () =>
    message.matches(":focus-within") ? hideLater(message, delay, hide) : hide();
  clearTimeout(hidingTimers.get(message));
  hidingTimers.set(message, setTimeout(expire, delay));
}

/** @type {(blob: Blob, name: string) => void} */
export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  // A browser would turn a translation's marks of direction into underscores.
  element("a", { href, download: name.replace(/\p{Bidi_Control}/gu, "") }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** On a phone, that would cover what lies below the field with a keyboard. */
export function focusUnlessTouching(/** @type {HTMLInputElement | HTMLTextAreaElement} */ field) {
  if (!matchMedia("(pointer: fine)").matches) return;
  field.focus();
  field.select();
}

export const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/**
 * Makes each thing's element only once, since one that is replaced loses the focus.
 * @template T
 * @param {(thing: T) => HTMLElement} make
 * @param {keyof T} [key] the property that tells things apart, if they are not plain values
 * @returns {(thing: T) => HTMLElement}
 */
export function once(make, key) {
  const made = new Map();
  return (thing) => {
    const name = key ? thing[key] : thing;
    if (!made.has(name)) made.set(name, make(thing));
    return made.get(name);
  };
}
