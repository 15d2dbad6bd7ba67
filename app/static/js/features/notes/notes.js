/** The run's name, author and comments, with its viewpoints and labels. */
/** @import {Label, Viewpoint} from "../../core/notes.js" */
/** @import {App} from "../../main.js" */

import { cellOf, nameOfViewpoint } from "../../core/notes.js";
import { effect } from "../../core/value.js";
import { t, tn } from "../../core/words.js";
import { byId, element } from "../page/dom.js";
import { closeSheets } from "../page/panels.js";
import { onSubmit } from "../page/presses.js";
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
  const { session, camera, viewport } = app;
  const [name, author, viewName] = ["notes-name", "notes-author", "viewpoint-name"].map((id) =>
    byId(id, HTMLInputElement),
  );
  const comments = byId("notes-comments", HTMLTextAreaElement);
  /** As they were when editing began. Only what was changed is sent, to spare others' changes. */
  let original = session.notes.get();

  /** @param {boolean} isEditing */
  function edit(isEditing) {
    const [form, reading] = [byId("notes-form"), byId("notes-reading")];
    const losesFocus = (isEditing ? reading : form).contains(document.activeElement);
    [form.hidden, reading.hidden] = [!isEditing, isEditing];
    if (losesFocus) (isEditing ? name : byId("notes-edit")).focus();
    original = session.notes.get();
    [name.value, author.value] = [original.name, original.author];
    comments.value = original.comments.join("\n");
  }
  let { run } = session.status.get();
  session.status.onChange((status) => {
    if (status.run !== run) edit(false); // the draft was about another pattern
    ({ run } = status);
  });
  byId("notes-edit").addEventListener("click", () => edit(true));
  byId("notes-cancel").addEventListener("click", () => edit(false));
  onSubmit("notes-form", async () => {
    const { error } = await session.send({
      type: "notes",
      name: name.value === original.name ? null : name.value,
      author: author.value === original.author ? null : author.value,
      comments: comments.value === original.comments.join("\n") ? null : [comments.value],
    });
    if (!error) edit(false);
  });

  session.notes.watch((notes) => {
    byId("notes-title").textContent = notes.name;
    const lines = [
      notes.author && t("By {author}", { author: notes.author }),
      ...notes.comments,
    ].filter(Boolean);
    byId("notes").replaceChildren(...withLinks(lines.join("\n") || t("There are no notes yet.")));
  });

  /** @type {(words: string, go: () => unknown, verb: string, ariaLabel: string, act: () => unknown) => HTMLElement} */
  function row(words, go, verb, ariaLabel, act) {
    const visit = () => {
      closeSheets();
      go();
    };
    return element(
      "li",
      {},
      element("button", { type: "button", onclick: visit }, words),
      element(
        "button",
        { type: "button", hidden: !session.can("edit"), ariaLabel, onclick: act },
        verb,
      ),
    );
  }
  /** @type {(view: Viewpoint, index: number) => HTMLElement} */
  const viewpointRow = (view, index) =>
    row(
      nameOfViewpoint(view, index),
      () => viewport.visit(view),
      t("Remove"),
      t("Remove {name}", { name: nameOfViewpoint(view, index) }),
      () => session.send({ type: "remove", key: view.key }),
    );
  /** @param {Label} label */
  function labelRow(label) {
    function go() {
      const { x, y } = cellOf(label, session.frame.get()?.generation ?? 0n);
      viewport.visit({ key: "", name: "", x: `${x}`, y: `${y}`, zoom: label.zoom });
    }
    const name = label.text || t("Empty label");
    return row(name, go, t("Edit"), t("Edit {name}", { name }), () =>
      app.features.open("notes/label", label),
    );
  }
  effect(() => {
    const { labels, viewpoints } = session.labels.get();
    byId("viewpoints").replaceChildren(...viewpoints.map(viewpointRow));
    byId("labels").replaceChildren(...labels.slice(0, MOST_LISTED).map(labelRow));
    const unlisted = labels.length - MOST_LISTED;
    byId("more-labels").textContent =
      unlisted > 0
        ? tn("And {count} more on the board.", "And {count} more on the board.", unlisted)
        : "";
  });

  onSubmit("viewpoint-form", async () => {
    const { x, y, scale } = camera.position;
    const [across, down] = [x, y].map(
      ([cell, past]) => `${BigInt(cell) + BigInt(Math.round(past))}`,
    );
    const command = { type: "viewpoint", name: viewName.value, x: across, y: down, zoom: scale };
    if (!(await session.send(command)).error) viewName.value = "";
  });
  byId("label-add").addEventListener("click", () =>
    askForCell(app, t("Tap where the label goes, or a label to change it"), (cell) =>
      app.features.open("notes/label", cell),
    ),
  );
}
