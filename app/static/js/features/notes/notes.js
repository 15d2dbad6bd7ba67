/** The run's name, author and comments, with its viewpoints and labels. */
/** @import {Label} from "../../core/notes.js" */
/** @import {App} from "../../main.js" */

import { cellOf, nameOfViewpoint } from "../../core/notes.js";
import { derived, Value } from "../../core/value.js";
import { t, tn } from "../../core/words.js";
import { bind, bindField, bindList, byId, draw, element, passFocus, saying } from "../page/dom.js";
import { closeSheets } from "../page/panels.js";
import { isSecondClick, onPress, onSubmit } from "../page/presses.js";
import { askForCell } from "./label.js";

const MOST_LISTED = 100;
const ADDRESS = /\b((?:https?:\/\/|www\.|conwaylife\.com\/)[^\s<>"]+)/i;

/** @type {(text: string) => (Node | string)[]} Only web addresses become links. */
function withLinks(text) {
  return text.split(ADDRESS).flatMap((part, index) => {
    if (index % 2 === 0) return [part];
    const closers = part.includes("(") ? /[.,;:!?'\]]{1,9}$/ : /[.,;:!?')\]]{1,9}$/;
    const address = part.replace(closers, "");
    const href = /^http/i.test(address) ? address : `https://${address}`;
    const link = element(
      "a",
      { href, target: "_blank", rel: "noopener noreferrer nofollow" },
      address,
    );
    return [link, part.slice(address.length)];
  });
}

/** @param {App} app */
export function setUp(app) {
  drawNotes(app);
  listViewpoints(app);
  listLabels(app);
}

/** @param {App} app */
function drawNotes({ session }) {
  const typed = { name: new Value(""), author: new Value(""), comments: new Value("") };
  /** As they were when editing began. Only what was changed is sent, to spare others' changes. */
  const original = new Value(/** @type {Record<string, string> | null} */ (null));

  /** What others have written meanwhile in the fields that this draft would replace. */
  const theirs = new Value(/** @type {string[]} */ ([]));

  /** @returns {Record<string, string>} */
  function stored() {
    const { name, author, comments } = session.notes.get();
    return { name, author, comments: comments.join("\n") };
  }

  function edit() {
    for (const [field, value] of Object.entries(typed)) value.set(stored()[field]);
    theirs.set([]);
    original.set(stored());
  }

  /** Says whether there was any that had not been shown yet. */
  function showTheirs() {
    const [before, now] = [{ ...original.get() }, stored()];
    const clashing = Object.entries(typed)
      .filter(([field, value]) => new Set([before[field], now[field], value.get()]).size === 3)
      .map(([field]) => field);
    if (!clashing.length) return false;
    for (const field of clashing) before[field] = now[field];
    original.set(before);
    theirs.set(clashing.map((field) => now[field]));
    byId("notes-clash").scrollIntoView({ block: "center" });
    return true;
  }

  async function save() {
    if (showTheirs()) return;
    const [name, author, comments] = Object.entries(typed).map(([field, value]) =>
      value.get() === original.get()?.[field] ? null : value.get(),
    );
    const command = {
      type: "notes",
      name,
      author,
      comments: comments === null ? null : [comments],
    };
    if (!(await session.send(command)).error) original.set(null);
  }

  for (const [field, value] of Object.entries(typed)) bindField(`notes-${field}`, value);
  original.watch((isEditing) => {
    const [shown, hidden] = isEditing ? ["form", "reading"] : ["reading", "form"];
    draw(`notes-${shown}`, { hidden: false });
    passFocus(`notes-${hidden}`, isEditing ? "notes-name" : "notes-edit");
    draw(`notes-${hidden}`, { hidden: true });
  });
  bind("notes-clash", () => ({ hidden: !theirs.get().length }));
  bind("notes-theirs", () => theirs.get().join("\n\n"));
  bind("notes-title", () => session.notes.get().name);
  bind("notes", () => {
    const { author, comments } = session.notes.get();
    const lines = author ? [t("By {author}", { author }), ...comments] : comments;
    return withLinks(lines.join("\n") || t("There are no notes yet."));
  });
  // A draft would be about another pattern.
  derived(() => session.status.get().run).onChange(() => original.set(null));
  onPress("notes-edit", edit);
  onPress("notes-cancel", () => original.set(null));
  onSubmit("notes-form", save);
}

/** @param {App} app */
function listViewpoints({ session, camera, viewport }) {
  const name = new Value("");
  bindList("viewpoints", () =>
    session.labels.get().viewpoints.map((view, index) => {
      const [words, { key }] = [nameOfViewpoint(view, index), view];
      const act = {
        hidden: !session.can("edit"),
        ariaLabel: t("Remove {name}", { name: words }),
        onclick: (/** @type {MouseEvent} */ click) =>
          isSecondClick(click) || session.send({ type: "remove", key }),
      };
      return [key, { ".go": going(words, () => viewport.visit(view)), ".act": act }];
    }),
  );
  bindField("viewpoint-name", name);
  onSubmit("viewpoint-form", async () => {
    const { x, y, scale } = camera.position;
    const [across, down] = [x, y].map(
      ([cell, past]) => `${BigInt(cell) + BigInt(Math.round(past))}`,
    );
    const command = { type: "viewpoint", name: name.get(), x: across, y: down, zoom: scale };
    if (!(await session.send(command)).error) name.set("");
  });
}

/** @param {App} app */
function listLabels(app) {
  const { session, viewport, features } = app;
  const labels = () => session.labels.get().labels;

  /** @param {Label} label */
  function visit(label) {
    const { x, y } = cellOf(label, session.frame.get()?.generation ?? 0n);
    viewport.visit({ key: "", name: "", x: `${x}`, y: `${y}`, zoom: label.zoom });
  }

  bindList("labels", () =>
    labels()
      .slice(0, MOST_LISTED)
      .map((label) => {
        const name = label.text || t("Empty label");
        const act = {
          hidden: !session.can("edit"),
          ariaLabel: t("Edit {name}", { name }),
          onclick: () => features.open("notes/label", label),
        };
        return [label.key, { ".go": going(name, () => visit(label)), ".act": act }];
      }),
  );
  bind("more-labels", () => {
    const unlisted = labels().length - MOST_LISTED;
    // Translators: labels.
    const words = tn("And {count} more on the board.", "And {count} more on the board.", unlisted);
    return saying(unlisted > 0 && words);
  });
  onPress("label-add", () =>
    askForCell(app, t("Tap where the label goes, or a label to change it"), (cell) =>
      features.open("notes/label", cell),
    ),
  );
}

/** @type {(textContent: string, go: () => unknown) => Record<string, unknown>} for a button */
const going = (textContent, go) => ({
  textContent,
  onclick() {
    closeSheets();
    go();
  },
});
