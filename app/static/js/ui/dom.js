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

/**
 * Strings among the children are always text, never markup.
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
 * Returns a function that has `action` run after a delay, once however often it is called meanwhile.
 * @type {(delay: number, action: () => unknown) => () => void}
 */
export function batched(delay, action) {
  let pending = false;
  return () => {
    if (pending) return;
    pending = true;
    setTimeout(() => {
      pending = false;
      action();
    }, delay);
  };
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

/** @type {(id: string, action: () => void) => void} */
export function onSubmit(id, action) {
  byId(id).addEventListener("submit", action);
}

/** The server's messages are fragments, such as "there is nothing to undo". */
export function sentence(/** @type {string} */ text) {
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.?!…]$/.test(text) ? "" : ".");
}

/** @type {(blob: Blob, name: string) => void} */
export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** On a phone, that would cover what lies below the field with a keyboard. */
export function focusUnlessTouching(/** @type {HTMLInputElement} */ field) {
  if (!matchMedia("(pointer: fine)").matches) return;
  field.focus();
  field.select();
}

export const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;
