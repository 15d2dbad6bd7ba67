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
