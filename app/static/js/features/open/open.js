/** @import {App} from "../../main.js" */
import { byId } from "../page/dom.js";
import { onSubmit } from "../page/presses.js";

/** @param {App} app */
export function setUp({ transfer }) {
  const picker = byId("file", HTMLInputElement);
  const box = byId("pasted", HTMLTextAreaElement);
  picker.addEventListener("change", async () => {
    const [file] = picker.files ?? [];
    if (!file) return;
    await transfer.open(file).finally(() => {
      picker.value = "";
    });
  });
  onSubmit("paste-form", () => transfer.open(box.value));
  byId("paste-add").addEventListener("click", () => transfer.offer({ pattern: box.value }));
}
