/** The sheet in which a question is chosen. The card of answer.js takes it from there. */
/** @import {App} from "../../main.js" */
/** @import {Kind, Question} from "./answer.js" */

import { areaOf, max } from "../../core/geometry.js";
import { parseRule } from "../../core/grid.js";
import { Value } from "../../core/value.js";
import { t } from "../../core/words.js";
import { request } from "../../net/http.js";
import { all, bind, bindField, bindRadios, byId, saying } from "../page/dom.js";
import { bindNumber, numberIn } from "../page/numbers.js";
import { isOpen } from "../page/panels.js";
import { onPress, onSubmit } from "../page/presses.js";
import { toast } from "../page/toast.js";
import { AnswerCard } from "./answer.js";
import { FreeCells } from "./free.js";
import { lettered } from "./lettering.js";

const LARGEST_PAINTED = 200n; // cells a side

/** @type {Kind[]} */
const KINDS = ["parent", "complete", "synthesis", "ship", "word"];

/** @param {App} app */
export function setUp(app) {
  const { session, stage, tools } = app;
  const card = new AnswerCard(app);
  const kind = new Value(/** @type {Kind} */ ("parent"));
  const [word, seconds] = [
    new Value(""),
    new Value(byId("solve-seconds", HTMLSelectElement).value),
  ];
  bindField("solve-text", word);
  bindField("solve-seconds", seconds);
  /** @type {Record<string, Value<number | null>>} */
  const numbers = {};
  for (const field of /** @type {HTMLInputElement[]} */ (all("#solve-form [data-number]"))) {
    numbers[field.id] = new Value(numberIn(field));
    bindNumber(field, numbers[field.id]);
  }

  const number = (/** @type {string} */ name) => numbers[`solve-${name}`].get() ?? 0;
  const isAboutCells = () => !["ship", "word"].includes(kind.get());
  /** The selection, or what was last asked about if the card still has that, or the whole board. */
  const subject = () => tools.selection.rect.get() ?? card.area ?? session.frame.get()?.bounds;

  /** @returns {Question} */
  function question() {
    const area = (isAboutCells() && subject()) || undefined;
    const rule = parseRule(session.status.get().rule).name;
    const details = {
      parent: () => ({ generations: number("generations") }),
      complete: () => ({ margin: 0, period: number("repeat") }),
      synthesis: () => ({ gliders: number("gliders") }),
      ship: () => ({
        rule,
        period: number("period"),
        move: [number("dx"), number("dy")],
        width: number("width"),
      }),
      word: () => ({
        pattern: `!Rule: ${rule}\n${lettered(word.get())}`,
        generations: number("depth"),
      }),
    }[kind.get()]();
    /** @param {AbortSignal} signal */
    async function body(signal) {
      if (!area) return details;
      const url = `${await session.api.address()}/pattern.rle?area=${areaOf(area)}`;
      return { ...details, pattern: await (await request(url, { signal })).text() };
    }
    const free =
      area && kind.get() === "complete"
        ? new FreeCells(stage, area, BigInt(number("margin")))
        : undefined;
    return { kind: kind.get(), seconds: Number(seconds.get()), area, free, body };
  }

  /** @param {(question: Question) => unknown} begin */
  function handTo(begin) {
    const area = subject();
    if (isAboutCells() && !area) return toast(t("Draw something first, or select it."));
    if (kind.get() === "complete" && area && max(area.width, area.height) > LARGEST_PAINTED)
      return toast(t("That is too large to finish. Select a smaller part."));
    const asked = question();
    if (session.isRunning) session.send({ type: "pause" }); // or the answer would soon not fit
    tools.use("pan"); // whose bar leaves room for the card
    begin(asked);
  }

  bindRadios(
    "question",
    () => kind.get(),
    (chosen) => kind.set(/** @type {Kind} */ (chosen)),
  );
  for (const one of KINDS) bind(`solve-${one}`, () => ({ disabled: one !== kind.get() }));
  bind("solve-paint", () => ({ hidden: kind.get() !== "complete" }));
  bind("solve-subject", () => {
    const area = isAboutCells() && isOpen("solve") && subject();
    if (!area) return saying("");
    const size = { width: area.width, height: area.height };
    return saying(
      area === session.frame.get()?.bounds
        ? t("This asks about the whole board. Select a part to ask about that alone.")
        : t("This asks about the {width}×{height} cells that are outlined.", size),
    );
  });
  onSubmit("solve-form", () => handTo((asked) => card.ask(asked)));
  onPress("solve-paint", () => {
    if (byId("solve-form", HTMLFormElement).reportValidity()) handTo((asked) => card.paint(asked));
  });
}
