/** The sheets in which a teacher looks after the class, and after one pupil. */
/** @import {TaughtClass} from "./class.js" */

import { describeTime, region } from "../../core/numbers.js";
import { t } from "../../core/words.js";
import { jsonOf } from "../../net/http.js";
import { keyOf } from "../../net/keyring.js";
import { remembered } from "../../net/storage.js";
import { copySecret } from "../page/clipboard.js";
import { confirmThen } from "../page/confirm.js";
import { all, byId, download, draw } from "../page/dom.js";
import { close, showAsWell } from "../page/panels.js";
import { onPress, onSubmit } from "../page/presses.js";
import { toast } from "../page/toast.js";

const DAY = new Intl.DateTimeFormat(region, { dateStyle: "long" });

/** @type {(code: string) => string} */
export const spaced = (code) => `${code.slice(0, 4)} ${code.slice(4)}`;
/** @type {(root: string) => string} */
export const joinAddress = (root) => `${location.host}${root}join`;

/** @param {TaughtClass} taught */
export function manageClass(taught) {
  const [title, door] = ["title-field", "door"].map((id) => byId(id, HTMLInputElement));
  let shownTitle = "";
  taught.onChange((outline) => {
    if (outline.title !== shownTitle) title.value = outline.title;
    shownTitle = outline.title;
    door.checked = outline.open;
    const when = describeTime(1000 * outline.code_expires_at);
    const facts = { code: spaced(outline.code), when };
    byId("code-life").textContent = outline.code_has_expired
      ? t("The code {code} expired on {when}.", facts)
      : t("The code {code} works until {when}.", facts);
    const end = outline.expires_at && DAY.format(1000 * outline.expires_at);
    byId("class-life").textContent = end
      ? t("Kept until {day}, and longer each time it is used.", { day: end })
      : "";
  });
  onSubmit("title-form", async () => {
    await taught.change({ title: title.value });
    toast(t("Renamed."));
  });
  door.addEventListener("change", () =>
    taught.change({ open: door.checked }).catch((error) => {
      door.checked = !door.checked;
      throw error;
    }),
  );
  onPress("renew", async () => {
    await taught.change({ code: "renew" });
    toast(t("Renewed."));
  });
  onPress("replace-code", async () => {
    await taught.change({ code: "replace" });
    toast(t("The old code no longer works. Pupils who have joined stay."));
  });
  // A browser shows where a link leads, and this address holds the teacher's secret.
  byId("results").addEventListener("click", async (event) => {
    event.preventDefault();
    const name = t("{title} results.csv", { title: shownTitle });
    download(await (await taught.ask("GET", "/results.csv")).blob(), name);
  });
  byId("delete-class").addEventListener("click", () =>
    confirmThen(
      t("Delete the class?"),
      t("Every pupil's name, boards and results go with it, and cannot be brought back."),
      t("Delete"),
      () => taught.ask("DELETE", ""),
    ),
  );
}

/**
 * Hands over the teacher's link without showing it. A new class asks until that has been done.
 * @type {(taught: TaughtClass, isNew: boolean) => void}
 */
export function offerLink(taught, isNew) {
  const link = `${location.origin}${taught.root}class/${taught.id}`;
  const isOwed = remembered(`linkOwed.${keyOf(taught.id)}`, false);
  if (isNew) isOwed.set(true);
  isOwed.watch((owed) => Object.assign(byId("keep-link"), { hidden: !owed }));
  const ways = {
    copy: () => copySecret(link),
    save() {
      const warning = t("The teacher's link. Keep it to yourself.");
      const text = `${warning}\n${link}\n`;
      download(
        new Blob([text]),
        t("{title} teacher's link.txt", { title: taught.outline.get()?.title ?? "" }),
      );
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
 * @param {TaughtClass} taught
 */
export function managePupils(taught) {
  const name = byId("name-field", HTMLInputElement);
  let [number, shownName] = [0, ""];
  taught.onChange(() => taught.pupil(number) || close("pupil"));
  onSubmit("name-form", async () => {
    await taught.ask("PATCH", `/pupils/${number}`, { name: name.value });
    close("pupil");
  });
  onPress("reconnect", async () => {
    const { code } = await taught.ask("POST", `/pupils/${number}/reconnect`).then(jsonOf);
    byId("reconnection-address").textContent = joinAddress(taught.root);
    byId("reconnection-code").textContent = spaced(code);
    byId("reconnection").hidden = false;
  });
  byId("remove").addEventListener("click", () =>
    confirmThen(
      t("Remove {name}?", { name: shownName }),
      t(
        "Their boards and results are deleted. To keep them from joining again, close the class to new pupils.",
      ),
      t("Remove"),
      () => taught.ask("DELETE", `/pupils/${number}`),
    ),
  );
  return (/** @type {number} */ chosen) => {
    const pupil = taught.pupil(chosen);
    if (!pupil) return;
    [number, name.value] = [chosen, taught.hidesNames.get() ? "" : pupil.name];
    shownName = taught.nameOf(pupil);
    draw("pupil-heading", shownName);
    byId("reconnection").hidden = true;
    showAsWell("pupil");
  };
}
