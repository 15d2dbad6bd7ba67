/** The page that lists lessons, and starts new ones. */

import { describeTime } from "../../core/numbers.js";
import { Value } from "../../core/value.js";
import { sentence, t } from "../../core/words.js";
import { exchangeKeys, lessons } from "../../net/keyring.js";
import { drawClasses } from "../board/classes.js";
import { bind, bindList, byId, saying } from "../page/dom.js";
import { onPress } from "../page/presses.js";
import { manageToasts } from "../page/toast.js";
import { BLANK, goToNewLesson } from "../step/library.js";

const { root = "/" } = document.body.dataset;
const read = () =>
  lessons
    .entries()
    .map(([, lesson]) => lesson)
    .sort((a, b) => b.time - a.time);
const [mine, problem] = [new Value(read()), new Value("")];
const picker = byId("file", HTMLInputElement);

manageToasts();
addEventListener("pageshow", () => mine.set(read()));
exchangeKeys(root)
  .then(() => mine.set(read()))
  .then(drawClasses("classes", root));
bind("none", () => ({ hidden: mine.get().length > 0 }));
bind("problem", () => saying(problem.get()));
bindList("mine", () =>
  mine.get().map(({ id, title, time }) => {
    const strong = title || t("Untitled");
    return [id, { a: { href: `${root}lessons/${id}` }, strong, small: describeTime(time) }];
  }),
);
onPress("new", () => goToNewLesson(root, "", JSON.stringify({ steps: [BLANK] })));
onPress("open-file", () => picker.click());
picker.addEventListener("change", async () => {
  const [file] = picker.files ?? [];
  problem.set("");
  if (file)
    await goToNewLesson(root, "/files", file).catch(({ message }) =>
      problem.set(sentence(message)),
    );
  picker.value = "";
});
