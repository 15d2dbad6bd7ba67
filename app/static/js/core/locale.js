/** The visitor's language, and the region whose way of writing numbers and dates they are used to. */

/** @type {(language: string, preferred: readonly string[]) => string} */
export function regionFor(language, preferred) {
  const base = (/** @type {string} */ tag) => tag.split("-")[0].toLowerCase();
  const isRegional = (/** @type {string} */ tag) =>
    /^[a-z]{2,3}(-[a-z]{4})?-([a-z]{2}|\d{3})$/i.test(tag);
  return preferred.find((tag) => isRegional(tag) && base(tag) === base(language)) ?? language;
}

// The server has chosen, and has written it on the page.
export const { lang: language = "en", dir: direction = "ltr" } =
  globalThis.document?.documentElement ?? {};

export const region = regionFor(language, globalThis.navigator?.languages ?? []);
