import { exchangeKeys, rememberState } from "../../net/keyring.js";
import { addressOf } from "../../net/presenting.js";

let isMaking = false;
addEventListener("pageshow", () => {
  isMaking = false;
});

/**
 * Makes one thing, however often its button is pressed, and goes there.
 * @param {() => Promise<string>} make gives its address
 */
export async function goOnce(make) {
  if (isMaking) return;
  isMaking = true;
  try {
    location.assign(await make());
  } catch (error) {
    isMaking = false;
    throw error;
  }
}

/** @type {(root: string, make: () => Promise<{id: string, watch_id: string}>) => Promise<void>} */
export const goToNewBoard = (root, make) =>
  goOnce(async () => {
    const state = await make();
    rememberState(state);
    await exchangeKeys(root);
    return addressOf(root, { id: state.id, watchId: state.watch_id });
  });
