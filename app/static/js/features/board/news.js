/** Says what has happened to the board that the person may not expect, with a way back. */
/** @import {Frame} from "../../core/frame.js" */
/** @import {Cell} from "../../core/geometry.js" */
/** @import {App} from "../../main.js" */
/** @import {Command} from "../../net/outbox.js" */
import { around, cellsIn } from "../../core/geometry.js";
import { t } from "../../core/words.js";
import { OFFLINE } from "../../net/session.js";
import { toast, withdrawToast } from "../page/toast.js";

/** @type {Record<string, (name: string) => string>} */
const EVENTS = {
  clear: (name) => t("{name} cleared the board.", { name }),
  random: (name) => t("{name} filled the board at random.", { name }),
  load: (name) => t("{name} opened a pattern.", { name }),
  rule: (name) => t("{name} changed the rule or the board size.", { name }),
  rewind: (name) => t("{name} rewound the board.", { name }),
};
// A stroke of fewer cells cannot last a generation by itself.
const FEWEST_THAT_LIVE = 3;
const NEEDS_TWO_NEIGHBOURS = /^B[^/]*\/S(?![01])/;

/** @param {Pick<App, "session" | "board" | "commands">} app */
export function tellNews({ session, board, commands }) {
  /** @type {(text: string, label: string, command: Command, lasting?: boolean) => () => unknown} */
  const offer = (text, label, command, lasting) =>
    toast(
      text,
      session.can("edit") ? { label, run: () => session.send(command), lasting } : undefined,
    );

  session.on("notice", ({ text }) => toast(text));
  session.socket.state.onChange(({ name }) => name === "open" && withdrawToast(OFFLINE));

  const diedOut = t("Everything here has died out. Press Replay to see it from the start.");
  session.frame.onChange((frame, before) => {
    if (before || !frame || frame.population || !commands.isAvailable("replay")) return;
    if (frame.generation > BigInt(session.status.get().start)) toast(diedOut);
  });
  session.isReplaying.onChange(() => withdrawToast(diedOut));

  session.on("event", ({ event, who, name, left, edit }) => {
    if (who === session.who) return;
    const command =
      event === "rewind" ? { type: "goto", generation: left } : { type: "undo", edit };
    offer(EVENTS[event](name), t("Undo"), command);
  });

  /** @type {{before: Frame | null, withdraw: () => unknown}} */
  let displacement = { before: null, withdraw: () => {} };
  session.on("displaced", ({ who, name, edit, own }) => {
    const byMe = own
      ? t("Editing the past removed what you drew later.")
      : t("Editing the past removed what someone else drew later.");
    const byThem = t("{name} edited the past, which removed what you drew later.", { name });
    const text = who === session.who ? byMe : byThem;
    const withdraw = offer(text, t("Bring it back"), { type: "restore", edit }, true);
    displacement = { before: session.frame.get(), withdraw };
  });
  session.frame.onChange((frame) => {
    const { before, withdraw } = displacement;
    const isUndone = frame?.lineage === before?.lineage && frame?.generation === before?.generation;
    if (isUndone && frame?.revision !== before?.revision) withdraw();
  });

  session.on("restored", ({ who, name }) => {
    toast(
      who === session.who
        ? t("You brought back later drawing, by undoing edits to the past.")
        : t("{name} brought back later drawing, by undoing edits to the past.", { name }),
    );
  });

  /** @param {Command} command */
  const goesBack = ({ generation, generations }) =>
    Number(generations) < 0 || Number(generation) < Number(session.frame.get()?.generation);
  let { full_rule: rule, run } = session.status.get();
  session.status.onChange((status) => {
    const isByTravel = status.run === run && session.outbox.commands.get().some(goesBack);
    if (isByTravel && status.full_rule !== rule) {
      const text = t("At this generation the rule was {rule}.", { rule: status.full_rule });
      offer(text, t("Use {rule}", { rule }), { type: "rule", rule }, true);
    }
    ({ full_rule: rule, run } = status);
  });

  /** @type {(cells: (string | number)[][]) => boolean} */
  function areLone(cells) {
    const drawn = cells.map(([x, y]) => ({ x: BigInt(x), y: BigInt(y) }));
    const near = drawn.flatMap((cell) => [...cellsIn(around(cell, 3n, 3n))]);
    const isDrawn = (/** @type {Cell} */ { x, y }) => drawn.some((c) => c.x === x && c.y === y);
    return near.every((cell) => isDrawn(cell) || !board.stateAt(cell));
  }
  /** @type {() => unknown} */
  let withdrawHint = () => {};
  session.on("done", ({ command: { type, alive, cells } }) => {
    const { rule, palette } = session.status.get();
    if (type === "load") withdrawHint();
    if (type !== "set" || !alive || cells.length >= FEWEST_THAT_LIVE) return;
    if (session.expected.playing && !palette && NEEDS_TWO_NEIGHBOURS.test(rule) && areLone(cells)) {
      const text = t("The board is playing, and lone cells die at once");
      withdrawHint = offer(text, t("Pause to draw"), { type: "pause" });
    }
  });
}
