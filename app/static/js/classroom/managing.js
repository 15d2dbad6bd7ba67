/** The sheets in which a teacher looks after the class, and after one pupil. */
/** @import {Lectern} from "./lectern.js" */
import { describeTime } from "../core/numbers.js";
import { jsonOf } from "../net/http.js";
import { keyOf } from "../net/keyring.js";
import { copySecret } from "../ui/clipboard.js";
import { confirmThen, dialog, openDialog } from "../ui/dialogs.js";
import { all, byId, download, onSubmit } from "../ui/dom.js";
import { remembered } from "../ui/memory.js";
import { toast } from "../ui/toast.js";

const DAY = new Intl.DateTimeFormat("en-GB", { dateStyle: "long" });

/** @type {(code: string) => string} */
export const spaced = (code) => `${code.slice(0, 4)} ${code.slice(4)}`;
/** @type {(root: string) => string} */
export const joinAddress = (root) => `${location.host}${root}join`;

/** @param {Lectern} lectern */
export function manageClass(lectern) {
  const [title, door] = ["title-field", "door"].map((id) => byId(id, HTMLInputElement));
  let shownTitle = "";
  lectern.onChange((outline) => {
    if (outline.title !== shownTitle) title.value = outline.title;
    shownTitle = outline.title;
    door.checked = outline.open;
    const when = describeTime(1000 * outline.code_expires_at);
    const state = outline.code_has_expired ? "expired on" : "works until";
    byId("code-life").textContent = `The code ${spaced(outline.code)} ${state} ${when}.`;
    const end = outline.expires_at && DAY.format(1000 * outline.expires_at);
    byId("class-life").textContent = end
      ? `Kept until ${end}, and longer each time it is used.`
      : "";
  });
  onSubmit("title-form", async () => {
    await lectern.change({ title: title.value });
    toast("Renamed.");
  });
  door.addEventListener("change", () =>
    lectern.change({ open: door.checked }).catch((error) => {
      door.checked = !door.checked;
      throw error;
    }),
  );
  byId("renew").addEventListener("click", async () => {
    await lectern.change({ code: "renew" });
    toast("Renewed.");
  });
  byId("replace-code").addEventListener("click", async () => {
    await lectern.change({ code: "replace" });
    toast("The old code no longer works. Pupils who have joined stay.");
  });
  // A browser shows where a link leads, and this address holds the teacher's secret.
  byId("results").addEventListener("click", async (event) => {
    event.preventDefault();
    download(await (await lectern.ask("GET", "/results.csv")).blob(), `${shownTitle} results.csv`);
  });
  byId("delete-class").addEventListener("click", () =>
    confirmThen(
      "Delete the class?",
      "Every pupil's name, boards and results go with it, and cannot be brought back.",
      "Delete",
      () => lectern.ask("DELETE", ""),
    ),
  );
}

/**
 * Hands over the teacher's link without showing it. A new class asks until that has been done.
 * @type {(lectern: Lectern, isNew: boolean) => void}
 */
export function offerLink(lectern, isNew) {
  const link = `${location.origin}${lectern.root}class/${lectern.id}`;
  const isOwed = remembered(`linkOwed.${keyOf(lectern.id)}`, false);
  if (isNew) isOwed.set(true);
  isOwed.watch((owed) => Object.assign(byId("keep-link"), { hidden: !owed }));
  const ways = {
    copy: () => copySecret(link),
    save() {
      const text = `The teacher's link. Keep it to yourself.\n${link}\n`;
      download(new Blob([text]), `${lectern.outline.get()?.title} teacher's link.txt`);
    },
    later() {},
  };
  for (const [name, way] of Object.entries(ways))
    for (const button of all(`[data-link="${name}"]`))
      button.addEventListener("click", () => {
        way();
        if (button.closest("#keep-link")) byId("next-step").focus();
        isOwed.set(false);
      });
}

/**
 * Returns what opens the sheet for a pupil.
 * @param {Lectern} lectern
 */
export function managePupils(lectern) {
  const name = byId("name-field", HTMLInputElement);
  let number = 0;
  lectern.onChange(() => lectern.pupil(number) || dialog("pupil").close());
  onSubmit("name-form", async () => {
    await lectern.ask("PATCH", `/pupils/${number}`, { name: name.value });
    dialog("pupil").close();
  });
  byId("reconnect").addEventListener("click", async () => {
    const { code } = await lectern.ask("POST", `/pupils/${number}/reconnect`).then(jsonOf);
    byId("reconnection-address").textContent = joinAddress(lectern.root);
    byId("reconnection-code").textContent = spaced(code);
    byId("reconnection").hidden = false;
  });
  byId("remove").addEventListener("click", () =>
    confirmThen(
      `Remove ${byId("pupil-heading").textContent}?`,
      "Their boards and results are deleted. To keep them from joining again, close the class to new pupils.",
      "Remove",
      () => lectern.ask("DELETE", `/pupils/${number}`),
    ),
  );
  return (/** @type {number} */ chosen) => {
    const pupil = lectern.pupil(chosen);
    if (!pupil) return;
    [number, name.value] = [chosen, pupil.name];
    byId("pupil-heading").textContent = lectern.nameOf(pupil);
    byId("reconnection").hidden = true;
    openDialog("pupil");
  };
}
