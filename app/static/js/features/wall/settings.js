/** The sheets in which a teacher looks after the class, and after one pupil. */
/** @import {TaughtClass} from "./class.js" */

import { region } from "../../core/locale.js";
import { describeTime } from "../../core/numbers.js";
import { derived, Value } from "../../core/value.js";
import { t, tc } from "../../core/words.js";
import { jsonOf } from "../../net/http.js";
import { keyOf } from "../../net/keyring.js";
import { remembered } from "../../net/storage.js";
import { spaced } from "../classroom/work.js";
import { copySecret } from "../page/clipboard.js";
import { confirmThen } from "../page/confirm.js";
import { all, bind, bindField, byId, download } from "../page/dom.js";
import { close, showAsWell } from "../page/panels.js";
import { onPress, onSubmit } from "../page/presses.js";
import { toast } from "../page/toast.js";
import { manageSlips } from "./homework.js";

const DAY = new Intl.DateTimeFormat(region, { dateStyle: "long" });

/** @type {(root: string) => string} */
export const joinAddress = (root) => `${location.host}${root}join`;

/** @param {TaughtClass} taught */
export function manageClass(taught) {
  const title = new Value("");
  derived(() => taught.outline.get().title).watch((stored) => title.set(stored));
  bindField("title-field", title);
  onSubmit("title-form", async () => {
    await taught.change({ title: title.get() });
    toast(t("Renamed."));
  });

  const isDoorOpen = new Value(true);
  const showDoor = () => isDoorOpen.set(taught.outline.get().open);
  derived(() => taught.outline.get().open).watch(showDoor);
  bindField("door", isDoorOpen);
  byId("door").addEventListener("change", () =>
    taught.change({ open: isDoorOpen.get() }).catch((error) => {
      showDoor();
      throw error;
    }),
  );

  bind("code-life", () => {
    const { code, code_expires_at, code_has_expired } = taught.outline.get();
    const facts = { code: spaced(code), when: describeTime(1000 * code_expires_at) };
    return code_has_expired
      ? t("The code {code} expired on {when}.", facts)
      : t("The code {code} works until {when}.", facts);
  });
  bind("class-life", () => {
    const { expires_at } = taught.outline.get();
    const day = expires_at && DAY.format(1000 * expires_at);
    return day ? t("Kept until {day}, and longer each time it is used.", { day }) : "";
  });
  onPress("renew", async () => {
    await taught.change({ code: "renew" });
    toast(t("Renewed."));
  });
  onPress("replace-code", async () => {
    await taught.change({ code: "replace" });
    toast(t("The old code no longer works. Pupils who have joined stay."));
  });
  // A browser shows where a link leads, and this address holds the teacher's secret.
  /** @type {Record<string, (title: string) => string>} */
  const files = {
    results: (title) => tc("a file's name", "{title} results.csv", { title }),
    answers: (title) => tc("a file's name", "{title} answers.csv", { title }),
  };
  for (const [file, nameFor] of Object.entries(files))
    all(`[href="#${file}.csv"]`)[0].addEventListener("click", async (event) => {
      event.preventDefault();
      const content = await (await taught.ask("GET", `/${file}.csv`)).blob();
      download(content, nameFor(taught.outline.get().title));
    });
  onPress("delete-class", () =>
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
  bind("keep-link", () => ({ hidden: !isOwed.get() }));
  const ways = {
    copy: () => copySecret(link),
    save() {
      const warning = t("The teacher's link. Keep it to yourself.");
      const text = `${warning}\n${link}\n`;
      download(
        new Blob([text]),
        tc("a file's name", "{title} teacher's link.txt", { title: taught.outline.get().title }),
      );
    },
    later() {},
  };
  for (const [name, way] of Object.entries(ways))
    for (const button of all(`[data-link="${name}"]`))
      onPress(button, () => {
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
  const [number, name, code] = [new Value(0), new Value(""), new Value("")];
  const pupil = () => taught.pupil(number.get());
  const shownName = () => {
    const chosen = pupil();
    return chosen ? taught.nameOf(chosen) : "";
  };
  const route = () => `/pupils/${number.get()}`;

  bindField("name-field", name);
  bind("pupil-heading", shownName);
  bind("reconnection", () => ({ hidden: !code.get() }));
  bind("reconnection-code", () => spaced(code.get()));
  bind("reconnection-address", () => code.get() && joinAddress(taught.root));
  taught.outline.onChange(() => pupil() || close("pupil"));
  onSubmit("name-form", async () => {
    await taught.ask("PATCH", route(), { name: name.get() });
    close("pupil");
  });
  const showSlips = manageSlips(taught);
  onPress("pupil-slip", () => showSlips(number.get()));
  onPress("reconnect", async () =>
    code.set((await taught.ask("POST", `${route()}/reconnect`).then(jsonOf)).code),
  );
  onPress("remove", () =>
    confirmThen(
      t("Remove {name}?", { name: shownName() }),
      t(
        "Their boards and results are deleted. To keep them from joining again, close the class to new pupils.",
      ),
      t("Remove"),
      () => taught.ask("DELETE", route()),
    ),
  );
  return (/** @type {number} */ chosen) => {
    number.set(chosen);
    name.set(taught.hidesNames.get() ? "" : (pupil()?.name ?? ""));
    code.set("");
    showAsWell("pupil");
  };
}
