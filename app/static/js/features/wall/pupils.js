/** The sheet in which a teacher looks after one pupil. */
/** @import {TaughtClass} from "./class.js" */

import { Value } from "../../core/value.js";
import { t } from "../../core/words.js";
import { jsonOf } from "../../net/http.js";
import { joinAddress, spaced } from "../classroom/work.js";
import { confirmThen } from "../page/confirm.js";
import { bind, bindField } from "../page/dom.js";
import { close, showAsWell } from "../page/panels.js";
import { onPress, onSubmit } from "../page/presses.js";
import { manageSlips } from "./slips.js";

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
