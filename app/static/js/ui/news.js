/** Says what has happened to the board that the person may not expect, with a way back. */
/** @import {Frame} from "../core/frame.js" */
/** @import {App} from "../main.js" */
/** @import {Command} from "../net/outbox.js" */
import { toast } from "./toast.js";

/** @type {Record<string, string>} */
const EVENTS = {
  clear: "cleared the board",
  random: "filled the board at random",
  load: "opened a pattern",
  rule: "changed the rule or the board size",
  rewind: "rewound the board",
};
// A stroke of fewer cells cannot last a generation by itself.
const FEWEST_THAT_LIVE = 3;

/** @param {Pick<App, "session">} app */
export function tellNews({ session }) {
  /** @type {(text: string, label: string, command: Command, lasting?: boolean) => () => unknown} */
  const offer = (text, label, command, lasting) =>
    toast(
      text,
      session.setup.canEdit ? { label, run: () => session.send(command), lasting } : undefined,
    );

  session.on("notice", ({ text }) => toast(text));

  session.on("event", ({ event, who, name, left, edit }) => {
    if (who === session.who || session.api.isUploading) return;
    const command =
      event === "rewind" ? { type: "goto", generation: left } : { type: "undo", edit };
    offer(`${name} ${EVENTS[event]}`, "Undo", command);
  });

  /** @type {{before: Frame | null, withdraw: () => unknown}} */
  let displacement = { before: null, withdraw: () => {} };
  session.on("displaced", ({ who, name, edit }) => {
    const text =
      who === session.who
        ? "Editing the past removed what someone else drew later"
        : `${name} edited the past, which removed what you drew later`;
    const withdraw = offer(text, "Bring it back", { type: "restore", edit }, true);
    displacement = { before: session.frame.get(), withdraw };
  });
  session.frame.onChange((frame) => {
    const { before, withdraw } = displacement;
    const isUndone = frame?.lineage === before?.lineage && frame?.generation === before?.generation;
    if (isUndone && frame?.revision !== before?.revision) withdraw();
  });

  session.on("restored", ({ who, name }) => {
    const doer = who === session.who ? "You" : name;
    toast(`${doer} brought back later drawing, by undoing edits to the past`);
  });

  /** @param {Command} command */
  const goesBack = ({ generation, generations }) =>
    Number(generations) < 0 || Number(generation) < Number(session.frame.get()?.generation);
  let { full_rule: rule, run } = session.status.get();
  session.status.onChange((status) => {
    const isByTravel = status.run === run && session.outbox.commands.get().some(goesBack);
    if (isByTravel && status.full_rule !== rule) {
      const text = `At this generation the rule was ${status.full_rule}`;
      offer(text, `Use ${rule}`, { type: "rule", rule }, true);
    }
    ({ full_rule: rule, run } = status);
  });

  session.on("done", ({ command: { type, alive, cells } }) => {
    const isLone = type === "set" && alive && cells.length < FEWEST_THAT_LIVE;
    if (isLone && session.expected.playing && !session.status.get().palette) {
      offer("The board is playing, and lone cells die at once", "Pause to draw", { type: "pause" });
    }
  });
}
