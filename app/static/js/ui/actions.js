/** Everything that a button or a key can do, by name. Buttons name theirs in `data-action`. */
/** @import {App} from "../main.js" */

import { areaOf, around, middleOf, min } from "../core/geometry.js";
import { RATES, stopFor } from "../core/numbers.js";
import { jsonOf } from "../net/http.js";
import { closeDialogs } from "./dialogs.js";
import { byId } from "./dom.js";
import { goToNewBoard } from "./making.js";
import { manageMenu, showMenu, showSearch } from "./menu.js";
import { closeCard, closeLastCard, moduleOf, openPanel, show } from "./panels.js";
import { toast } from "./toast.js";

/** @typedef {Record<string, (query?: string) => unknown>} Actions `query` is from the search */

const LARGEST_FILL = 4096n;
const NOTHING_HELD = "Select something first, or paste a pattern.";
// Anything else puts a floating selection down first.
const WHILE_FLOATING =
  /^(turn|flip|zoom|fit|autoFit|undo|keys|search|select$|faster|slower|build|piece)/;

/**
 * @param {App} app
 * @returns {Actions} only those that this visitor may use
 */
export function createActions(app) {
  const edits = app.session.setup.canEdit ? editing(app) : {};
  const actions = { ...viewing(app), ...edits };
  manageMenu(actions);
  app.session.on("shutOut", () => {
    for (const name of Object.keys(edits)) delete actions[name];
  });
  for (const [name, action] of Object.entries(actions)) {
    actions[name] = (query) => {
      if (!WHILE_FLOATING.test(name)) app.tools.selection.putDown();
      return action(query);
    };
  }
  addEventListener("click", ({ target }) => {
    const button = target instanceof Element ? target.closest("[data-action]") : null;
    if (!(button instanceof HTMLElement)) return;
    if (button.closest("#menu-panel")) closeDialogs();
    actions[button.dataset.action ?? ""]?.(button.dataset.query);
  });
  const speed = byId("speed", HTMLInputElement);
  speed.addEventListener("input", () => setSpeed(app, speed.valueAsNumber));
  return actions;
}

/** @type {(app: App, panels: string[]) => Actions} */
const opening = (app, panels) =>
  Object.fromEntries(panels.map((name) => [name, (query) => openPanel(app, name, query)]));

/** @type {(app: App) => Actions} */
function viewing(app) {
  const { session, camera, tools, viewport, transfer, company } = app;
  const panels = ["share", "people", "boards", "export", "identify", "look", "notes", "precise"];
  return {
    ...opening(app, panels),
    identifyPointed: () => openPanel(app, "identify", tools.held ? null : tools.pointer.get()),
    menu: showMenu,
    search: showSearch,
    keys: () => openPanel(app, "keys"),
    fit: () => viewport.fit({ byHand: true }),
    autoFit: () => viewport.autoFit.set(!viewport.autoFit.get()),
    zoomIn: () => camera.zoomBy(2),
    zoomOut: () => camera.zoomBy(0.5),
    pan: () => tools.use("pan"),
    select: () => tools.use("select"),
    selectAll: () => {
      tools.use("select");
      tools.selection.select(session.frame.get()?.bounds ?? null);
    },
    letGo: () => (tools.isBusy ? tools.letGo() : closeLastCard()),
    copy: () => transfer.copy(),
    copyForForum: () => transfer.copy("for a forum", (rle) => `[code]\n${rle}[/code]\n`),
    copyApgcode: () => transfer.copyApgcode(),
    nextView: () => viewport.tour(1),
    lastView: () => viewport.tour(-1),
    unfollow: () => company.following.set(null),
    follow: () => company.following.set(company.guide.get()),
    startClass: async () => (await moduleOf("classes")).startClass(session),
    fork: () =>
      goToNewBoard(session.setup.root, () =>
        session.api.job("Making a copy", "fork", { method: "POST" }).then(jsonOf),
      ),
  };
}

/** @type {(app: App) => Actions} */
function editing(app) {
  const { session, tools, transfer, density, presenting } = app;
  const { selection } = tools;
  const status = () => session.status.get();
  /** @type {(turns: number, flip: boolean) => unknown} */
  const turn = (turns, flip) => (tools.held ? tools.held.turn(turns, flip) : toast(NOTHING_HELD));
  /** @type {typeof selection.edit} */
  const edit = (type, fields) =>
    selection.rect.get() ? selection.edit(type, fields) : toast("Select something first.");
  /** @param {string} [move] */
  async function build(move) {
    if (!tools.held) return toast(NOTHING_HELD);
    const [wasHidden, view] = [byId("build-panel").hidden, app.camera.clear()];
    await openPanel(app, "build", move);
    if (wasHidden) app.viewport.keepInView(view);
  }
  const simple = ["pause", "redo"];
  const panels = ["world", "open", "timeline", "circuit", "soups"];
  return {
    ...Object.fromEntries(simple.map((type) => [type, () => session.send({ type })])),
    ...opening(app, panels),
    library: (query) =>
      "hasTask" in document.body.dataset
        ? toast("Patterns is closed during a task.")
        : openPanel(app, "library", query),
    play: () =>
      session.send({ type: byId("play-label").textContent === "Play" ? "play" : "pause" }),
    clear: () => isClear(app) || session.send({ type: "clear" }),
    undo: () => selection.putBack() || session.send({ type: "undo" }),
    goto: (generation) => {
      if (generation) return openPanel(app, "timeline", generation);
      // At once, since what is typed next must not be taken for shortcuts.
      show("timeline");
      byId("goto", HTMLInputElement).select();
      return openPanel(app, "timeline");
    },
    step: () => session.send({ type: "step", generations: app.stepSize.get() }),
    back: () => session.send({ type: "step", generations: -stepsBack(app) }),
    build: () => (byId("build-panel").hidden ? build() : closeCard(byId("build-panel"))),
    pieceEarlier: () => build("earlier"),
    pieceLater: () => build("later"),
    pieceMode: () => build("nextMode"),
    piecePreview: () => build("preview"),
    shrink: () => build("shrink"),
    advanceInside: () => build("advanceInside"),
    advanceOutside: () => build("advanceOutside"),
    clips: () => transfer.offerClips(),
    label: () => openPanel(app, "label", tools.pointer.get() ?? middleOf(app.camera.clear())),
    restart: () => session.send({ type: "goto", generation: status().start }),
    faster: () => setSpeed(app, stopFor(session.expected.rate) + 1),
    slower: () => setSpeed(app, stopFor(session.expected.rate) - 1),
    random: () => session.send({ type: "random", density: density.get(), area: fillArea(app) }),
    draw: () => tools.use("draw"),
    caret: () => tools.caret.toggle(),
    turnRight: () => turn(1, false),
    turnLeft: () => turn(3, false),
    flipAcross: () => turn(0, true),
    flipDown: () => turn(2, true),
    erase: () => (tools.held === tools.ghost ? tools.letGo() : edit("erase")),
    eraseOutside: () => edit("erase", { outside: true }),
    fill: () => edit("fill", { density: density.get() }),
    cut: async () => {
      const rect = selection.rect.get();
      if (!rect) return toast("Select something to cut.");
      await transfer.copy();
      session.send({ type: "erase", area: areaOf(rect) });
    },
    paste: async () => (await transfer.paste()) || openPanel(app, "open"),
    place: () => tools.ghost.place(),
    openGhost: () => transfer.openGhost(),
    gather: () => {
      app.company.lead();
      closeDialogs();
      toast("Everyone is following your view.");
    },
    present: async () => {
      await session.keep();
      closeDialogs();
      presenting.set(!presenting.get());
    },
  };
}

/** A long step back ends at the run's start, and one from there is refused with the reason. */
function stepsBack(/** @type {App} */ { session, stepSize }) {
  const age = (session.frame.get()?.generation ?? 0n) - BigInt(session.status.get().start);
  return Math.min(stepSize.get(), Number(age) || 1);
}

/** Clearing again would only put a blank step between the person and their Undo. */
function isClear(/** @type {App} */ { session }) {
  const [last, frame] = [session.outbox.commands.get().at(-1), session.frame.get()];
  return last ? last.type === "clear" : frame?.population === 0n && frame.generation === 0n;
}

/** @type {(app: App, stop: number) => void} */
function setSpeed({ session }, stop) {
  if (stop >= 0 && stop < RATES.length) session.send({ type: "speed", rate: RATES[stop] });
}

/**
 * What is in view, as far as the limit allows; or null for the whole of a bounded board.
 * @param {App} app
 */
function fillArea({ camera, stage }) {
  if (stage.grid) return null;
  const view = camera.visible();
  const [width, height] = [min(view.width, LARGEST_FILL), min(view.height, LARGEST_FILL)];
  if (width < view.width || height < view.height) toast("Random fills at most 4,096 cells a side.");
  return areaOf(around(middleOf(view), width, height));
}
