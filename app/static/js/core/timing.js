/** @type {(milliseconds: number) => Promise<void>} */
export const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));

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

/**
 * Returns a function that does `action`, unless it is still doing so.
 * @type {(action: () => unknown) => () => Promise<void>}
 */
export function oneAtATime(action) {
  let isBusy = false;
  return async () => {
    if (isBusy) return;
    isBusy = true;
    try {
      await action();
    } finally {
      isBusy = false;
    }
  };
}
