/** A computer's card: its program with the running line marked, its variables, and its printing. */
/** @import {Running} from "../../core/notes.js" */
/** @import {Controls, View} from "./controls.js" */

import { derived, effect } from "../../core/value.js";
import { t, tc } from "../../core/words.js";
import { jsonOf } from "../../net/http.js";
import { pace } from "../board/opening.js";
import { all, bind, bindList, fromTemplate, saying } from "../page/dom.js";
import { onPress } from "../page/presses.js";
import { Following } from "./following.js";

const DOUBLING = 1500; // milliseconds
const TOP_SPEED = 4096; // steps a second

/** @type {(running?: Running) => boolean} */
const hasStopped = (running) =>
  ["ended", "divided_by_zero", "broken"].includes(running?.stage ?? "");

/** @type {View} */
export function computer(controls) {
  const { session } = controls;
  const { source = [], variables = [] } = controls.console.program ?? {};
  const view = fromTemplate("machine-computer");
  const part = (/** @type {string} */ selector) => all(selector, view)[0];
  const running = () => controls.readings?.program;
  const line = derived(() => (running()?.stage === "ended" ? null : running()?.line));
  const following = new Following(controls);

  bindList(part(".listing"), () =>
    source.map((text, at) => [at, { code: text, "&": { "aria-current": at + 1 === line.get() } }]),
  );
  const showLine = () => reveal(part(".listing"), all("[aria-current=true]", view)[0]);
  line.onChange(showLine);
  new ResizeObserver(showLine).observe(part(".listing"));
  bindList(part(".variables"), () =>
    variables.map(([name]) => [
      name,
      { dt: { textContent: name, title: name }, dd: running()?.variables[name] ?? "…" },
    ]),
  );
  const isBroken = () => running()?.stage === "broken";
  const isMidLine = () =>
    !hasStopped(running()) && (session.expected.playing || running()?.stage !== "begins");
  bind(view, () => ({ classes: { "mid-line": isMidLine(), playing: session.expected.playing } }));
  bind(part(".broken"), () =>
    saying(isBroken() && t("It is broken: its signal is lost. Undo mends it.")),
  );
  controls.say(view, "#printed", ({ program }) => (program ? outcome(program) : "…"));
  const showLatest = () => part(".printed").scrollTo(0, part(".printed").scrollHeight);
  effect(() => running() && showLatest());
  new ResizeObserver(showLatest).observe(part(".printed"));

  const isOver = derived(() => isBroken() || Boolean(hasStopped(running()) && running()?.at_rest));
  controls.pauseWhen(isOver);
  isOver.onChange((is) => is && following.isOn.set(false));
  bind(part("#next-line"), () => ({ "aria-disabled": hasStopped(running()) }));
  bind(part("#follow-signal"), () => ({
    "aria-pressed": following.isOn.get(),
    "aria-disabled": isOver.get(),
  }));
  controls.offer(view, "#follow-signal", () =>
    following.isOn.set(!(following.isOn.get() || isOver.get())),
  );
  controls.offer(view, "#next-line", () => {
    following.isOn.set(false);
    return hasStopped(running()) || runLine(controls);
  });
  controls.offer(view, "#start-again", () => {
    following.isOn.set(false);
    controls.lookAtCaption();
    return controls.rewind();
  });
  bind(part("#edit-program"), () => ({ hidden: !session.can("edit", "explore") }));
  onPress(part("#edit-program"), () => controls.app.commands.run("program"));
  gatherSpeed(controls);
  return view;
}

/** @type {(running: Running) => string} */
function outcome({ printed, has_more, stage, line }) {
  const numbers = [...(has_more ? ["…"] : []), ...printed].join(" ");
  const sentences = [
    numbers
      ? tc("a program's output", "Printed: {numbers}", { numbers })
      : tc("a program's output", "Nothing is printed."),
  ];
  if (stage === "ended") sentences.push(t("It has ended."));
  if (stage === "divided_by_zero" && line)
    sentences.push(t("Line {line} divided by zero.", { line }));
  return sentences.join(" · ");
}

/** A short program can then be watched, and a long one ends. It leaves alone a speed set by hand. */
function gatherSpeed(/** @type {Controls} */ controls) {
  const { session, console } = controls;
  const first = session.labels.get().opening.rate;
  let [ours, since] = [first, performance.now()];
  session.frame.onChange(() => {
    const { playing, rate } = session.status.get();
    if (!playing || !rate || ![first, ours].includes(rate) || !controls.isLive)
      since = performance.now();
    else if (performance.now() > since + DOUBLING && rate < TOP_SPEED * console.period) {
      [ours, since] = [2 * rate, performance.now()];
      pace(session, ours);
    }
  });
}

/** A long line is found, and run, a part at a time. */
async function runLine(/** @type {Controls} */ { session }) {
  await session.send({ type: "pause" });
  for (let isFound = false; !isFound; ) {
    const next = await session.api.job(t("Running the line…"), "next-line").then(jsonOf);
    const { error } = await session.send({ type: "goto", generation: `${next.generation}` });
    isFound = next.found || Boolean(error);
  }
}

/** Scrolls the list alone, where `scrollIntoView` would move the card too. */
function reveal(/** @type {HTMLElement} */ list, /** @type {HTMLElement=} */ item) {
  if (!item) return;
  const least = item.offsetTop + item.offsetHeight - list.clientHeight;
  list.scrollTop = Math.min(Math.max(list.scrollTop, least), item.offsetTop);
}
