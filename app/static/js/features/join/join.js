/** The page where a pupil types the code and a name. */
/** @import {Refusal} from "../../net/http.js" */

import { pause } from "../../core/timing.js";
import { sentence } from "../../core/words.js";
import { requestJson } from "../../net/http.js";
import { randomToken } from "../../net/outbox.js";
import { attempt, remembered } from "../../net/storage.js";
import { byId } from "../page/dom.js";

const [MOST_TRIES, MOST_PUPILS] = [8, 250];
const PASSING = ["busy", "restarting", "storage_failed"];

const { root = "/", codeLength } = document.body.dataset;
const [code, name] = ["code", "name"].map((id) => byId(id, HTMLInputElement));
const button = byId("join", HTMLButtonElement);
// No name stays on a computer that pupils share. The server says which of these has the one typed.
const earlier = remembered("pupils", /** @type {string[]} */ ([]));
const typed = remembered("typedName", "", { perTab: true });
attempt(() => localStorage.removeItem("lifecast.pupil")); // where earlier releases left one
const device = remembered("device", "");
device.set(device.get() || randomToken() + randomToken());

const hasWholeCode = () => code.value.replace(/[^a-z0-9]/gi, "").length === Number(codeLength);
/** Two pupils may take turns at one computer, so the name is part of it. */
const token = () => `${device.get()} ${name.value.toLowerCase().replace(/\s/g, "")}`;

/**
 * A whole school may press Join at once, so a server that is busy is asked again.
 * @type {(body: string, tries?: number) => Promise<{id: string}>}
 */
async function ask(body, tries = MOST_TRIES) {
  try {
    return await requestJson(`${root}api/classes/join`, { method: "POST", body });
  } catch (error) {
    if (tries === 1 || !PASSING.includes(/** @type {Refusal} */ (error).code ?? "")) throw error;
    await pause(500 + 1000 * Math.random());
    return ask(body, tries - 1);
  }
}

/** @param {SubmitEvent} event */
async function join(event) {
  event.preventDefault();
  button.disabled = true;
  byId("problem").textContent = "";
  try {
    const asked = { code: code.value, name: name.value, token: token(), earlier: earlier.get() };
    const { id } = await ask(JSON.stringify(asked));
    earlier.set([...new Set([id, ...earlier.get()])].slice(0, MOST_PUPILS));
    typed.set(name.value.trim()); // their page says if it became another
    name.value = "";
    location.assign(`${root}s/${id}`);
  } catch (error) {
    byId("problem").textContent = sentence(/** @type {Error} */ (error).message);
    button.disabled = false;
  }
}

byId("join-form", HTMLFormElement).addEventListener("submit", join);
code.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || name.value) return;
  event.preventDefault();
  name.focus();
});
addEventListener("pageshow", () => {
  button.disabled = false;
});
code.value ||= new URLSearchParams(location.search).get("code") ?? "";
if (hasWholeCode() && !name.value) name.focus();
button.disabled = false;
