/** The page where a lesson is written, or read by a colleague. */
/** @import {Entry} from "./document.js" */
/** @import {Step} from "../step/library.js" */

import { Value } from "../../core/value.js";
import { numbered, sentence, t, tc, tn } from "../../core/words.js";
import { Refusal, request, requestJson } from "../../net/http.js";
import { keyOf, lessons } from "../../net/keyring.js";
import { goToNewClass } from "../board/classes.js";
import { tried } from "../classroom/progress.js";
import { copyAndSay } from "../page/clipboard.js";
import { confirmThen } from "../page/confirm.js";
import { all, bind, bindField, bindList, byId, download, draw, saying } from "../page/dom.js";
import { managePanels, show } from "../page/panels.js";
import { guardPresses, onEveryPress, onPress, onSubmit } from "../page/presses.js";
import { carried } from "../page/reloading.js";
import { manageToasts, toast } from "../page/toast.js";
import { bindStepForm, nameOfKind } from "../step/form.js";
import { BLANK, goToNewLesson } from "../step/library.js";
import { LessonDocument } from "./document.js";

const { root = "/", identifier } = document.body.dataset;
const api = `${root}api/lessons/${identifier}`;

managePanels();
manageToasts();
guardPresses();
const lesson = new LessonDocument(root, await requestJson(api));
const { entries } = lesson;
const chosen = new Value(entries.get()[0]?.key ?? 0);
const place = () => entries.get().findIndex(({ key }) => key === chosen.get());
const step = () => entries.get()[place()]?.step ?? BLANK;

function showSteps() {
  /** @type {(entry: Entry, at: number) => Record<string, any>} */
  const row = ({ key, step }, at) => ({
    button: { "aria-current": key === chosen.get() || null, onclick: () => chosen.set(key) },
    strong: numbered(
      at + 1,
      step.title || (step.task ? nameOfKind(step.task.type) : t("Untitled")),
    ),
    small: lesson.problems.get().get(key) ? `⚠ ${t("Not ready yet")}` : nameOfKind(step.task?.type),
  });
  bindList("steps", () => entries.get().map((entry, at) => [entry.key, row(entry, at)]));
  bind("length", () => {
    const minutes = entries.get().reduce((sum, { step }) => sum + step.minutes, 0);
    return minutes ? tn("About {count} minute.", "About {count} minutes.", minutes) : "";
  });
  bind("chosen", () => ({ hidden: place() < 0 }));
  bind("step-heading", () => tc("of a lesson", "Step {number}", { number: place() + 1 }));
  const key = () => (place() < 0 ? null : chosen.get());
  bindStepForm(root, { step, key, update: (key, change) => lesson.update(key, change) });
  draw("lesson", { hidden: false });
}

/** @type {(step: Step, at: number) => void} */
function insert(step, at) {
  const entry = lesson.entryFor(step);
  entries.set(entries.get().toSpliced(at, 0, entry));
  chosen.set(entry.key);
}

function offerArranging() {
  for (const [id, by] of Object.entries({ up: -1, down: 1 })) {
    const isStuck = () => !entries.get()[place() + by];
    bind(id, () => ({ "aria-disabled": isStuck() || null }));
    onEveryPress(id, () => {
      const [list, at] = [entries.get(), place()];
      if (!isStuck()) entries.set(list.with(at, list[at + by]).with(at + by, list[at]));
    });
  }
  onPress("add", () => {
    insert(BLANK, entries.get().length);
    byId("step-title").focus();
  });
  onPress("duplicate", () => insert(step(), place() + 1));
  onPress("remove", () => {
    const [at, removed] = [place(), step()];
    entries.set(entries.get().toSpliced(at, 1));
    chosen.set((entries.get()[at] ?? entries.get().at(-1))?.key ?? 0);
    toast(t("The step is removed."), { label: t("Undo"), run: () => insert(removed, at) });
  });
}

/** What follows is about the lesson as it is stored. */
async function requireSaved() {
  await lesson.save();
  if (!lesson.isSaved) throw new Refusal(lesson.trouble.get());
}

/** Others could do nothing with a step that is not ready, so this goes to the first such step. */
async function requireReady() {
  await requireSaved();
  const [key, problem] = [...lesson.problems.get()].find(([, problem]) => problem) ?? [];
  if (!(key && problem)) return;
  chosen.set(key);
  throw new Refusal(t("Not ready yet: {problem}", { problem }));
}

function offerUses() {
  const name = new Value("");
  bindField("class-name", name);
  onPress("copy", () => {
    const title = t("{title} (copy)", { title: [...lesson.title.get()].slice(0, 80).join("") });
    const { steps } = JSON.parse(lesson.text.get());
    return goToNewLesson(root, "", JSON.stringify({ title, steps }));
  });
  onPress("teach", () => requireReady().then(() => show("teaching")));
  onSubmit("teach-form", () =>
    goToNewClass(root, async () => ({ lesson: identifier, name: name.get() })),
  );
  for (const button of all("[data-tries]"))
    onPress(button, async () => {
      const { play_id: playId } = lesson.links;
      await requireSaved();
      tried.set({
        playId,
        url: location.pathname + location.search,
        label: button.dataset.tries ?? "",
      });
      history.replaceState(null, "", `#${place() + 1}`); // so that Back returns to this step
      location.assign(`${root}puzzles/${playId}-${place() + 1}`);
    });
  onPress("share", () => show("sharing"));
  for (const button of all("[data-copies]"))
    onPress(button, async () => {
      const { copies = "" } = button.dataset;
      const isForPlayers = copies === "play_url";
      if (isForPlayers) await requireReady();
      const done = isForPlayers ? t("Link copied. Paste it into a message.") : t("Link copied.");
      await copyAndSay(lesson.links[copies], done);
    });
  onPress("download", async () => {
    await requireSaved();
    const file = await (await request(`${api}/lesson.toml`)).blob();
    download(
      file.slice(0, file.size, "application/toml"),
      `${lesson.title.get() || t("Lesson")}.toml`,
    );
  });
  onPress("delete", () =>
    confirmThen(
      t("Delete the lesson?"),
      t("Its links stop working. Its copies and its classes stay."),
      t("Delete"),
      async () => {
        await request(api, { method: "DELETE" });
        lessons.delete(keyOf(lesson.links.id));
        location.assign(`${root}lessons`);
      },
    ),
  );
}

function showSaving() {
  bindField("lesson-title", lesson.title);
  bind(all("title")[0], () => `${lesson.title.get() || t("Lesson")} · Lifecast`);
  bind("trouble", () => saying(sentence(lesson.trouble.get())));
  bind("saving", () => {
    if (!lesson.canEdit) return t("Make a copy to change it.");
    return lesson.isSaved ? t("Saved") : lesson.trouble.get() ? t("Not saved") : t("Saving…");
  });
  addEventListener("beforeunload", (event) => lesson.isSaved || event.preventDefault());
  document.addEventListener("visibilitychange", () => lesson.save());
  if (lesson.canEdit) return;
  for (const part of all("[data-edits], #step-fields [data-selects]")) draw(part, { hidden: true });
  for (const field of all(":is(input, textarea):not(#class-name)")) draw(field, { readOnly: true });
  for (const list of all("select")) draw(list, { disabled: true });
}

const number =
  carried("step", () => requireSaved().then(() => place() + 1)) ?? location.hash.slice(1);
chosen.set(entries.get()[Number(number) - 1]?.key ?? chosen.get());
for (const part of [showSteps, offerArranging, offerUses, showSaving]) part();
