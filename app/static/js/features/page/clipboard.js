import { t } from "../../core/words.js";
import { byId, element } from "./dom.js";
import { toast } from "./toast.js";

/**
 * Puts text on the system clipboard, and says whether that worked.
 * @param {Promise<string> | string} content
 */
export async function copyText(content) {
  try {
    // Safari allows this only during the click itself, so the text goes in as a promise.
    const blob = Promise.resolve(content).then((text) => new Blob([text], { type: "text/plain" }));
    blob.catch(() => {});
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
    return true;
  } catch {
    return copyBySelecting(await content);
  }
}

/** @type {(content: Promise<string> | string, done: string) => Promise<void>} */
export async function copyAndSay(content, done) {
  toast((await copyText(content)) ? done : t("The browser kept its clipboard."));
}

/** @param {string} secret */
export const copySecret = (secret) => copyAndSay(secret, t("Copied. Keep it to yourself."));

/**
 * The old way, which is the only one on plain HTTP.
 * @param {string} value
 */
function copyBySelecting(value) {
  const focused = /** @type {HTMLElement | null} */ (document.activeElement);
  const box = element("textarea", { value, readOnly: true, className: "unseen" });
  byId("notices").append(box); // which no sheet covers
  box.select();
  const copied = document.execCommand("copy");
  box.remove();
  focused?.focus();
  return copied;
}

/** The system clipboard's text, or null if the browser will not hand it over. */
export async function clipboardText() {
  try {
    return await navigator.clipboard.readText();
  } catch {
    return null;
  }
}
