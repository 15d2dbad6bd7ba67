/** The page where a pupil types the code and a name. */
/** @import {Refusal} from "../../net/http.js" */

import { plain } from "../../core/numbers.js";
import { pause } from "../../core/timing.js";
import { Value } from "../../core/value.js";
import { sentence } from "../../core/words.js";
import { requestJson } from "../../net/http.js";
import { randomToken } from "../../net/outbox.js";
import { attempt, remembered } from "../../net/storage.js";
import { notePupilHere, pupilsHere } from "../classroom/fates.js";
import { bind, bindField, byId } from "../page/dom.js";
import { onKey } from "../page/presses.js";
import { carried } from "../page/reloading.js";

const MOST_TRIES = 8;
const PASSING = ["busy", "restarting", "storage_failed"];

const { root = "/", codeLength, returnLength } = document.body.dataset;
const code = new Value(
  byId("code", HTMLInputElement).value || (new URLSearchParams(location.search).get("code") ?? ""),
);
const name = new Value(byId("name", HTMLInputElement).value); // which may be typed before we run
const before = carried("join", () => ({ code: code.get(), name: name.get() }));
if (before) code.set(before.code);
if (before) name.set(before.name);
const [isJoining, problem] = [new Value(false), new Value("")];
const typed = remembered("typedName", "", { perTab: true });
attempt(() => localStorage.removeItem("lifecast.pupil")); // where earlier releases left one
const device = remembered("device", "");
device.set(device.get() || randomToken() + randomToken());

const letters = () => plain(code.get()).replace(/[^a-z0-9]/gi, "").length;
const hasWholeCode = () => letters() === Number(codeLength);
/** A return code says who they are. */
const isReturning = () => letters() === Number(returnLength);
/** Two pupils may take turns at one computer, so the name is part of it. */
const token = () => `${device.get()} ${name.get().toLowerCase().replace(/\s/g, "")}`;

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
  isJoining.set(true);
  problem.set("");
  try {
    // The server says which of the earlier pupils has the name that was typed.
    const earlier = pupilsHere.get();
    const asked = { code: plain(code.get()), name: name.get(), token: token(), earlier };
    const { id } = await ask(JSON.stringify(asked));
    notePupilHere(id);
    typed.set(isReturning() ? "" : name.get().trim()); // their page says if it became another
    name.set("");
    location.assign(`${root}s/${id}`);
  } catch (error) {
    problem.set(sentence(/** @type {Error} */ (error).message));
    isJoining.set(false);
  }
}

bindField("code", code);
bindField("name", name);
bind("name", () => ({ disabled: isReturning() }));
bind("name-label", () => ({ hidden: isReturning() }));
bind("problem", () => problem.get());
bind("join", () => ({ disabled: isJoining.get() }));
byId("join-form", HTMLFormElement).addEventListener("submit", join);
onKey("code", (event) => {
  if (event.key !== "Enter" || name.get() || isReturning()) return;
  event.preventDefault();
  byId("name").focus();
});
addEventListener("pageshow", () => isJoining.set(false));
if (hasWholeCode() && !name.get()) byId("name").focus();
