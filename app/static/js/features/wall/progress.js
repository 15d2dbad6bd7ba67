/** The wall as a table of pupils against steps. */
/** @import {Work} from "../classroom/work.js" */
/** @import {Pupil, TaughtClass} from "./class.js" */
/** @import {Projector} from "./projector.js" */

import { dotted, numbered, t, tc, tn } from "../../core/words.js";
import { openNumbers } from "../classroom/work.js";
import { bind, bindList, bindRadios, drawParts, element, fromTemplate } from "../page/dom.js";

/** @type {(taught: TaughtClass, projector: Projector) => void} */
export function showProgress(taught, projector) {
  const { layout } = taught;
  const outline = () => taught.outline.get();
  const [numbers, pupils] = [
    () => openNumbers(outline().handouts),
    () => (layout.get() === "progress" ? outline().pupils : []),
  ];
  /** @type {Map<string, HTMLElement>} kept, so that none loses the focus */
  const cells = new Map();
  /** @type {(key: string, make: () => HTMLElement) => HTMLElement} */
  const kept = (key, make) => cells.set(key, cells.get(key) ?? make()).get(key) ?? make();

  /** @type {(pupil: Pupil, number: number) => HTMLElement} */
  function cell(pupil, number) {
    const work = pupil.work.find(({ handout }) => handout === number);
    const { task } = outline().handouts[number - 1];
    const isLate = (work?.solved_at ?? 0) > (outline().due_at ?? Infinity);
    const extras = [
      isLate && tc("a pupil's work on a step", "late"),
      work?.comment && tc("a pupil's work on a step", "commented"),
    ];
    return drawParts(
      kept(`${pupil.number} ${number}`, () => fromTemplate("progress-cell")),
      {
        button: {
          disabled: !work,
          classes: { solved: work?.solved, current: pupil.at_handout === number },
          onclick: () => projector.help(pupil.number, number),
        },
        span: dotted(describe(work, Boolean(task)), ...extras),
        small: taught.answerOf(work),
      },
    );
  }

  /** @param {Pupil} pupil */
  function row(pupil) {
    const name = kept(`${pupil.number}`, () => element("th", { scope: "row", dir: "auto" }));
    drawParts(name, { "&": taught.nameOf(pupil) });
    return { "&": [name, ...numbers().map((number) => cell(pupil, number))] };
  }

  /** @param {number} number */
  function heading(number) {
    const { title, task } = outline().handouts[number - 1];
    const solved = pupils().filter(({ work }) =>
      work.some((one) => one.handout === number && one.solved),
    );
    const tally = t("{solved} of {total} solved", {
      solved: solved.length,
      total: pupils().length,
    });
    return { span: numbered(number, title), small: task ? tally : "" };
  }

  bindRadios(
    "layout",
    () => layout.get(),
    (value) => layout.set(value),
  );
  bind("pupils", () => ({ hidden: layout.get() !== "boards" }));
  bind("progress", () => ({ hidden: !pupils().length }));
  bindList("progress-steps", () => [
    [0, { span: t("Pupil"), small: "" }],
    ...numbers().map((number) => /** @type {[number, {}]} */ ([number, heading(number)])),
  ]);
  bindList("progress-pupils", () => pupils().map((pupil) => [pupil.number, row(pupil)]));
}

/** @type {(work: Work | undefined, hasTask: boolean) => string} */
function describe(work, hasTask) {
  if (!work) return tc("a pupil's work on a step", "not opened");
  if (!hasTask || !work.checks) return tc("a pupil's work on a step", "opened");
  const tries = tn("{count} try", "{count} tries", work.checks);
  return `${work.solved ? "✓" : "✗"} ${work.score ? tc("best score", "best {score}", { score: work.score }) : tries}`;
}
