/** The boards, classes and lessons that this browser has been to, and the IDs that open them. */

import { posting, requestJson } from "./http.js";
import { attempt, remembered, StoredEntries } from "./storage.js";

/**
 * @typedef {object} Known
 * @property {string} id the best link that we have: for editing, or else for watching
 * @property {string} watchId
 * @property {string} [ownerId]
 * @property {boolean} [hasOwner] unlike a board from before there were owners
 * @property {string} [nextId] a replacement that we asked for, which may have been made
 * @property {string} [title]
 * @property {number} time of the last visit
 * @property {string} [picture]
 * @property {boolean} [isGone] It is only left off lists, since a store may be brought back.
 *
 * @typedef {{id: string, title: string, time: number, isGone?: boolean}} KnownClass
 * @typedef {"open" | "replaced" | "removed" | "deleted"} Fate
 */

/** @type {StoredEntries<Known>} */
const boards = new StoredEntries("board");
/** @type {StoredEntries<KnownClass>} those that it teaches */
export const classes = new StoredEntries("class");
/** @type {StoredEntries<KnownClass>} those that it may change */
export const lessons = new StoredEntries("lesson");
/** @type {StoredEntries<{time: number, keys: string}>} when the server last had its keys, and which */
const copies = new StoredEntries("copy");
/** The watch link of the board whose editing link this tab has found to be dead. */
export const shutOutOf = remembered("shutOutOf", "", { perTab: true });
/** The key of the board that this tab has seen deleted. */
export const seenDeleted = remembered("seenDeleted", "", { perTab: true });
const KEY_LENGTH = 10;
const [MOST_COPIED, COPY_AGAIN_AFTER] = [2000, 86_400_000];
// Links are small and precious, so only pictures make way.
const MOST_PICTURES = 60;

export const keyOf = (/** @type {string} */ id) => id.slice(0, KEY_LENGTH);

/** @type {(id: string) => Known | undefined} */
export const known = (id) => boards.get(keyOf(id));

/** @returns {Known[]} latest first */
export function allKnown() {
  return boards
    .entries()
    .map(([, board]) => board)
    .sort((a, b) => b.time - a.time);
}

/**
 * Changes only the fields given, since another tab may know the others better.
 * @param {Partial<Known> & {watchId: string}} fields
 */
export function remember(fields) {
  const { watchId } = fields;
  const earlier = known(watchId);
  const board = { id: watchId, time: Date.now(), ...earlier, ...fields };
  if (fields.picture && !earlier?.picture) {
    const crowded = allKnown().filter(({ picture }) => picture);
    for (const old of crowded.slice(MOST_PICTURES - 1)) remember({ ...old, picture: undefined });
  }
  boards.set(keyOf(watchId), board);
}

/** @param {{id: string, watch_id: string, owner_id?: string, title?: string}} state */
export function rememberState({ id, watch_id, owner_id, title }) {
  remember({ id, watchId: watch_id, title, ...(owner_id && { ownerId: owner_id }) });
}

/** @type {(id: string) => void} */
export const forget = (id) => boards.delete(keyOf(id));

export const knownClass = (/** @type {string} */ id) => classes.get(keyOf(id));
/** @param {string} id A newer link to the same class is kept. */
export function noteClassGone(id) {
  if (knownClass(id)?.id === id) classes.set(keyOf(id), { id, title: "", time: 0, isGone: true });
}

/** @type {(id: string, title: string) => boolean} whether it is safe */
export const keepClass = (id, title) =>
  classes.set(keyOf(id), { id, title, time: knownClass(id)?.time ?? Date.now() });

/**
 * Safari empties a site's storage after a week away, so the server keeps a copy of our owner's and
 * teacher's IDs. This brings the two up to date with each other, if it can.
 * @type {(root: string, forget?: string[]) => Promise<void>}
 */
export async function exchangeKeys(root, forget = []) {
  const last = copies.get("keys");
  const isFresh =
    last?.keys === JSON.stringify(keys()) && Date.now() < last.time + COPY_AGAIN_AFTER;
  if (isFresh && !forget.length) return;
  const keep = keys();
  const options = posting({ keep, forget });
  const kept = await requestJson(`${root}api/keys`, options).catch(() => null);
  const time = Date.now();
  for (const { secret_id, id, watch_id, title, is_lesson } of kept ?? []) {
    if (secret_id in keep) continue;
    if (id) rememberState({ id, watch_id, owner_id: secret_id, title });
    else (is_lesson ? lessons : classes).set(keyOf(secret_id), { id: secret_id, title, time });
  }
  if (kept) copies.set("keys", { time, keys: JSON.stringify(keep) });
}

/** @type {(root: string, ids: string[]) => Promise<Fate[]>} none, if the server cannot be asked */
export async function fatesOf(root, ids) {
  const options = posting({ ids: ids.slice(0, MOST_COPIED) });
  const answer = ids.length && (await requestJson(`${root}api/fates`, options).catch(() => null));
  return answer?.fates ?? [];
}

/** @returns {Record<string, string>} the title for each */
function keys() {
  const taught = [...classes.entries(), ...lessons.entries()].map(([, { id, title }]) => [
    id,
    title,
  ]);
  const owned = allKnown().flatMap(({ ownerId, title = "" }) =>
    ownerId ? [[ownerId, title]] : [],
  );
  return Object.fromEntries([...taught, ...owned].slice(0, MOST_COPIED).sort());
}

/**
 * The state of a board whose link has stopped working, if we hold another that can edit it.
 * @type {(root: string, deadId: string) => Promise<{id: string, watch_id: string, url: string} | null>}
 */
export async function recover(root, deadId) {
  await exchangeKeys(root);
  const board = known(deadId);
  for (const id of [board?.ownerId, board?.nextId, board?.id]) {
    if (!id || id === deadId || id === board?.watchId) continue;
    const state = await requestJson(`${root}api/sessions/${id}`).catch(() => null);
    if (!state) continue;
    rememberState(state);
    return state;
  }
  return null;
}

/**
 * The state of a board whose editing link is dead, for watching it, unless the board has gone too.
 * @type {(root: string, link: {id: string, watchId: string}) => ReturnType<typeof recover>}
 */
export async function watchInstead(root, { id, watchId }) {
  if (id === watchId) return null;
  const state = await requestJson(`${root}api/sessions/${watchId}`).catch(() => null);
  if (!state) return null;
  if (known(id)?.id === id) remember({ id: watchId, watchId });
  shutOutOf.set(watchId);
  return state;
}

// Earlier releases kept one list.
attempt(() => {
  for (const board of JSON.parse(localStorage["lifecast.recent"]))
    remember({ ...board, ...known(board.id) });
  localStorage.removeItem("lifecast.recent");
});
