/**
 * For the page that says a link is dead. This browser may hold a better one, or one that watches.
 * Failing that, if it has had the link before, it can say what has become of it.
 */
import { t } from "./core/words.js";
import { PUPILS_FATES, pupilsHere } from "./features/classroom/fates.js";
import { draw } from "./features/page/dom.js";
import { fatesOf, keyOf, known, recover, seenDeleted, watchInstead } from "./net/keyring.js";

const { root = "/", deadId = "" } = document.body.dataset;
const board = known(deadId);
const state =
  (await recover(root, deadId)) ?? (board?.id === deadId && (await watchInstead(root, board)));
if (state) location.replace(state.url + location.hash);
else await explain();

async function explain() {
  const secretOf = (/** @type {string} */ id) => id.slice(keyOf(id).length);
  const isPupil = pupilsHere.get().some((id) => secretOf(id) === secretOf(deadId));
  if (!(isPupil || board || seenDeleted.get() === keyOf(deadId))) return;
  const [fate] = await fatesOf(root, [deadId]);
  if (isPupil && PUPILS_FATES[fate]) {
    draw("dead-heading", t("This board has closed"));
    draw("dead-reason", PUPILS_FATES[fate]);
  } else if (fate === "deleted") {
    draw("dead-heading", t("This board has been deleted"));
    draw("dead-reason", t("Its owner deleted it, or nobody had opened it for too long."));
  }
}
