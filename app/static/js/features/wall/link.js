/** The teacher's link. */
/** @import {TaughtClass} from "./class.js" */

import { t, tc } from "../../core/words.js";
import { keyOf } from "../../net/keyring.js";
import { remembered } from "../../net/storage.js";
import { copySecret } from "../page/clipboard.js";
import { all, bind, byId, download } from "../page/dom.js";
import { onPress } from "../page/presses.js";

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
