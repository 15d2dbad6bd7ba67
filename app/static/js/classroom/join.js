/** The page where a pupil types the code and a name. */
/** @import {Refusal} from "../net/http.js" */
import { request, requestJson } from "../net/http.js";
import { randomToken } from "../net/outbox.js";
import { byId, sentence } from "../ui/dom.js";
import { remembered } from "../ui/memory.js";

const MOST_TRIES = 8;
const PASSING = ["busy", "restarting", "storage_failed"];

const { root = "/", codeLength } = document.body.dataset;
const [code, name] = ["code", "name"].map((id) => byId(id, HTMLInputElement));
const button = byId("join", HTMLButtonElement);
const lastPupil = remembered("pupil", { id: "", name: "" });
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
    await new Promise((resume) => setTimeout(resume, 500 + 1000 * Math.random()));
    return ask(body, tries - 1);
  }
}

/** @param {SubmitEvent} event */
async function join(event) {
  event.preventDefault();
  button.disabled = true;
  byId("problem").textContent = "";
  try {
    const body = JSON.stringify({ code: code.value, name: name.value, token: token() });
    const { id } = await ask(body);
    lastPupil.set({ id, name: name.value.trim() }); // their page says if it became another
    location.assign(`${root}s/${id}`);
  } catch (error) {
    byId("problem").textContent = sentence(/** @type {Error} */ (error).message);
    button.disabled = false;
  }
}

async function offerReturn() {
  const last = lastPupil.get();
  const isThere = last.id && (await request(`${root}api/sessions/${last.id}`).catch(() => null));
  const link = byId("return", HTMLAnchorElement);
  link.hidden = !isThere;
  Object.assign(link, { href: `${root}s/${last.id}`, textContent: `Carry on as ${last.name}` });
}

byId("join-form", HTMLFormElement).addEventListener("submit", join);
code.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || name.value) return;
  event.preventDefault();
  name.focus();
});
addEventListener("pageshow", () => {
  button.disabled = false;
  offerReturn();
});
code.value ||= new URLSearchParams(location.search).get("code") ?? "";
if (hasWholeCode() && !name.value) name.focus();
button.disabled = false;
