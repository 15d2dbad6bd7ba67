/** For the page that says a link is dead: this browser may hold a better one, or one that watches. */
import { known, recover, watchInstead } from "./net/keyring.js";

const { root = "/", deadId = "" } = document.body.dataset;
const board = known(deadId);
const state =
  (await recover(root, deadId)) ?? (board?.id === deadId && (await watchInstead(root, board)));
if (state) location.replace(state.url + location.hash);
