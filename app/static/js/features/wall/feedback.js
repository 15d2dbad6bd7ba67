/** Beside a pupil's board: what they have answered, and the teacher's comment on it. */
/** @import {TaughtClass} from "./class.js" */

import { describeTime } from "../../core/numbers.js";
import { derived, Latest, Value } from "../../core/value.js";
import { t, tc, tn } from "../../core/words.js";
import { jsonOf } from "../../net/http.js";
import { bind, bindField, bindList } from "../page/dom.js";
import { onSubmit } from "../page/presses.js";
import { toast } from "../page/toast.js";

/** @typedef {{given_at: number, answer: string, solved: boolean, score: number | null}} Answer */

/** @type {(taught: TaughtClass, helped: () => {board: string, number?: number} | undefined) => void} */
export function offerFeedback(taught, helped) {
  const pupil = () => taught.pupil(helped()?.number ?? 0);
  const work = () => pupil()?.work.find(({ watch_id }) => watch_id === helped()?.board);
  const route = derived(() => work() && `/pupils/${pupil()?.number}/handouts/${work()?.handout}`);
  const [comment, answers] = [new Value(""), new Value(/** @type {Answer[]} */ ([]))];
  const reading = new Latest();

  route.onChange(() => {
    comment.set(work()?.comment ?? "");
    answers.set([]);
  });
  derived(() => route.get() && `${route.get()} ${work()?.checks}`).onChange((isWanted) => {
    const read = () => taught.ask("GET", `${route.get()}/answers`).then(jsonOf);
    if (isWanted) reading.run(read, (found) => answers.set(found.toReversed()));
    else reading.cancel();
  });

  bind("feedback", () => ({ hidden: !route.get() }));
  bind("answers-fold", () => ({ hidden: !answers.get().length }));
  bind("answers-count", () => {
    const [count, answer] = [answers.get().length, taught.answerOf(work())];
    return answer
      ? tn("{count} answer: {answer}", "{count} answers: {answer}", count, { answer })
      : tn("{count} answer", "{count} answers", count);
  });
  bindList("answers", () =>
    answers.get().map(({ given_at, answer, solved, score }, at) => {
      const board =
        score === null
          ? tc("an answer that was drawn, not typed", "A board")
          : tn("{count} generation", "{count} generations", score);
      const span = `${solved ? "✓" : "✗"} ${work()?.answer ? taught.answerOf(work(), answer) : board}`;
      return [at, { span, small: describeTime(1000 * given_at) }];
    }),
  );
  bindField("comment-field", comment);
  onSubmit("comment-form", async () => {
    await taught.ask("PUT", `${route.get()}/comment`, { text: comment.get() });
    toast(
      comment.get() ? t("Sent. It stays with their work on this step.") : t("Comment removed."),
    );
  });
}
