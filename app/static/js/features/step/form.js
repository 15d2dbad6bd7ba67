/** The form that edits one step, with its board beside it. It knows no kind of task by name. */
/** @import {Guide} from "../classroom/work.js" */
/** @import {Field} from "./fields.js" */
/** @import {Step} from "./library.js" */

import { batched } from "../../core/timing.js";
import { derived, effect, Latest, Value } from "../../core/value.js";
import { joined, sentence, t } from "../../core/words.js";
import { requestJson } from "../../net/http.js";
import { all, bind, bindList, byId, draw, saying } from "../page/dom.js";
import { onEveryPress, onPress } from "../page/presses.js";
import { toast } from "../page/toast.js";
import { bindTyped, firstValue, valueAt, withArea, withValue } from "./fields.js";

/**
 * @typedef {object} Editing
 * @property {() => Step} step
 * @property {() => unknown} key the same for as long as it is the same step, or null for no board
 * @property {(key: unknown, change: (step: Step) => Step) => unknown} update
 *
 * @typedef {object} Board What draft.js offers.
 * @property {(pattern: string | null, onDraw: (pattern: string) => unknown) => void} begin
 * @property {(tell: (state: typeof LOADING) => unknown) => void} watch
 * @property {() => unknown} goBack to the board that the step keeps
 * @property {() => unknown} startHere makes the present generation that board
 * @property {(guide: Guide | null) => void} show
 * @property {() => number[] | null} takeSelection
 *
 * @typedef {{title: string, text: string, problem: string, guide: Guide | null, remark?: string}} Review
 */

const REVIEW_AFTER = 300;
const LOADING = { isReady: false, hasRun: false };
const KINDS = all("[data-task]");

const fieldsIn = (/** @type {ParentNode} */ part) =>
  /** @type {Field[]} */ (all("[data-type]", part));

/** @type {(type: string | undefined) => string} */
export const nameOfKind = (type) =>
  KINDS.find(({ dataset }) => dataset.task === type)?.dataset.name ?? t("No task");

/** @type {(root: string, editing: Editing) => void} */
export function bindStepForm(root, editing) {
  const { step, key, update } = editing;
  const board = new Value(/** @type {Board | null} */ (null));
  /** The task's field that the board stands for, if not the step's own pattern. */
  const drawn = new Value("");
  /** @type {(name: string, value: unknown) => unknown} */
  const setTask = (name, value) =>
    update(key(), (old) => ({ ...old, task: withValue(old.task, name, value) }));

  for (const field of all("[data-of=step]").flatMap(fieldsIn))
    bindTyped(
      field,
      () => valueAt(step(), field.name),
      (value) => update(key(), (old) => withValue(old, field.name, value)),
    );
  offerKinds(editing);
  for (const kind of KINDS) {
    const task = () => (step().task?.type === kind.dataset.task ? step().task : null);
    bind(kind, () => ({ disabled: !task() }));
    for (const field of fieldsIn(kind)) {
      const value = () => valueAt(task(), field.name);
      bindTyped(field, value, (latest) => setTask(field.name, latest));
      for (const button of all(`[data-selects="${field.name}"]`, kind))
        onEveryPress(button, () => {
          const area = board.get()?.takeSelection();
          if (area) setTask(field.name, withArea(field, area, value()));
          else toast(t("Press Select on the board, and drag out an area first."));
        });
    }
    for (const part of all("[data-only]", kind)) {
      const [name, wanted] = (part.dataset.only ?? "").split(" ");
      const applies = derived(() => valueAt(task(), name) === wanted);
      bind(part, () => ({ hidden: !applies.get() }));
      applies.onChange(() => drawn.set(""));
    }
  }
  for (const button of all("[data-draws]")) {
    const { draws = "" } = button.dataset;
    bind(button, () => ({ "aria-pressed": drawn.get() === draws }));
    onEveryPress(button, () => drawn.set(drawn.get() ? "" : draws));
  }
  derived(key).onChange(() => drawn.set(""));
  bind("step-drawing", () => ({ hidden: !drawn.get() }));
  showBoard(root, editing, drawn, board);
  showReview(root, editing, board);
}

/** @param {Editing} editing */
function offerKinds({ step, key, update }) {
  const list = byId("step-kind", HTMLSelectElement);
  const types = ["", ...KINDS.map(({ dataset }) => dataset.task)];
  bindList(list, () => types.map((value) => [value, { "&": { text: nameOfKind(value), value } }]));
  bind(list, () => ({ value: step().task?.type ?? "" }));
  list.addEventListener("input", () => {
    const [type, kind] = [list.value, KINDS[list.selectedIndex - 1]];
    const withFirst = (/** @type {any} */ task, /** @type {Field} */ field) =>
      withValue(task, field.name, firstValue(field));
    const task = kind ? fieldsIn(kind).reduce(withFirst, { type }) : null;
    update(key(), (old) => ({ ...old, task }));
  });
}

/**
 * Each board has a page of its own, so that Undo cannot bring back another step's cells.
 * @type {(root: string, editing: Editing, drawn: Value<string>, board: Value<Board | null>) => void}
 */
function showBoard(root, { step, key, update }, drawn, board) {
  const shown = derived(() => (key() === null ? null : `${key()} ${drawn.get()}`));
  const state = new Value(LOADING);
  shown.onChange(() => board.set(null));
  board.onChange((latest) => {
    state.set(LOADING);
    latest?.watch((now) => latest === board.peek() && state.set(now));
  });
  bind("step-loading", () => ({ hidden: state.get().isReady }));
  bind("step-ahead", () => ({ hidden: !state.get().hasRun }));
  onPress("step-back", () => board.get()?.goBack());
  onPress("step-here", () => board.get()?.startHere());
  bind("step-side", () => ({ hidden: !shown.get() }));
  bindList("step-board", () =>
    shown.get() ? [[shown.get(), { "&": { src: `${root}lessons/board` } }]] : [],
  );
  byId("step-board").addEventListener("board", (event) => {
    const [whose, name] = [key(), drawn.get()];
    board.set(/** @type {CustomEvent<Board>} */ (event).detail);
    board
      .get()
      ?.begin((name && step().task?.[name]) || step().pattern, (pattern) =>
        update(whose, (old) => withValue(old, name ? `task.${name}` : "pattern", pattern)),
      );
  });
}

/**
 * The server says what pupils would be told and shown, or what the step still lacks.
 * @type {(root: string, editing: Editing, board: Value<Board | null>) => void}
 */
function showReview(root, { step, key }, board) {
  const [review, asking] = [new Value(/** @type {Review | null} */ (null)), new Latest()];
  const asked = derived(() => JSON.stringify({ task: step().task, pattern: step().pattern }));
  /** @type {(signal: AbortSignal) => Promise<Review>} */
  const ask = (signal) =>
    requestJson(`${root}api/lessons/reviews`, { method: "POST", body: asked.get(), signal }).catch(
      ({ message }) => ({ title: "", text: "", problem: message, guide: null }),
    );
  const refresh = batched(REVIEW_AFTER, () => asking.run(ask, (latest) => review.set(latest)));
  asked.watch(refresh);
  derived(key).onChange(() => {
    asking.cancel();
    review.set(null);
    refresh();
  });
  effect(() => {
    const { title = "", text = "", problem = "", guide = null, remark } = review.get() ?? {};
    const rules = joined(...(guide?.rules ?? []));
    draw("step-title", { placeholder: title });
    draw("step-text", { placeholder: text });
    draw("step-rules", saying(rules && t("Pupils are also told: {rules}", { rules })));
    draw("step-remark", saying(remark));
    draw("step-problem", saying(problem && sentence(t("Not ready yet: {problem}", { problem }))));
    board.get()?.show(guide);
  });
}
