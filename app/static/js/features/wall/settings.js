/** The sheet in which a teacher looks after the class. */
/** @import {TaughtClass} from "./class.js" */

import { region } from "../../core/locale.js";
import { describeTime } from "../../core/numbers.js";
import { derived, Value } from "../../core/value.js";
import { t, tc } from "../../core/words.js";
import { spaced } from "../classroom/work.js";
import { confirmThen } from "../page/confirm.js";
import { all, bind, bindField, byId, download } from "../page/dom.js";
import { onPress, onSubmit } from "../page/presses.js";
import { toast } from "../page/toast.js";

const DAY = new Intl.DateTimeFormat(region, { dateStyle: "long" });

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
