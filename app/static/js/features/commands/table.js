/**
 * Everything that a person can ask for. The bars, More, the search, the keys, the Keyboard sheet
 * and the tests of every panel are all made from this table, in its order.
 */
/** @import {App} from "../../main.js" */
/** @import {Permission} from "../../net/permissions.js" */
/** @import {ToolName} from "../../tools/registry.js" */

import { middleOf } from "../../core/geometry.js";
import { formatted } from "../../core/numbers.js";
import { t, tc } from "../../core/words.js";
import { isPresenting, stopPresenting } from "../../net/presenting.js";
import { AUTO_FIT, BY_HAND } from "../board/viewport.js";
import { close, isOpen, lastCard } from "../page/panels.js";
import * as actions from "./actions.js";
import { ICONS } from "./icons.js";
import { showMenu, showSearch } from "./menu.js";

/**
 * Where a command has a button: a group of the bar, a bar for what is held, or a group of More.
 * @typedef {"run" | "tools" | "last" | "selecting" | "selection" | "paste"
 *   | "find" | "make" | "view" | "keep"} Place
 *
 * @typedef {object} Command
 * @property {string} name for More, the search and the Keyboard sheet
 * @property {string | ((app: App) => string)} [label] for a bar, if the name is not right there
 * @property {string | ((app: App) => string)} [icon] a path in a square of 24
 * @property {string} [words] what else people call it, in Golly too, or hope to find behind it
 * @property {string[]} [keys] Golly's, where it has them. A command with `when` has first call.
 * @property {Place[]} [places]
 * @property {boolean} [isPrimary]
 * @property {boolean} [isUnlisted] in the search
 * @property {(app: App) => boolean} [isOn] for a button that stays pressed
 * @property {Permission[]} [needs]
 * @property {(app: App) => unknown} [when] whether it applies just now
 * @property {"piece" | "selection"} [actsOn] a piece is a selection or a paste
 * @property {boolean} [leavesFloating] any other command puts a floating selection down first
 * @property {boolean} [once] a double click counts once, as does a press while it is at work
 * @property {string} [opens] the feature whose panel it opens, which is given the search's query
 * @property {(app: App) => unknown} [detail] what that panel is given instead
 * @property {(app: App, query?: string) => unknown} [run] what it does, if it opens no panel
 * @property {{path: string, target?: string}} [link] or the page that it leads to
 */

/** @type {(name: ToolName) => Partial<Command>} */
const choosing = (name) => ({
  isOn: ({ tools }) => tools.isUsing(name),
  run: ({ tools }) => tools.use(name),
});

/** @type {(move: string) => Partial<Command>} */
const building = (move) => ({
  needs: ["edit"],
  actsOn: "piece",
  opens: "build",
  detail: () => move,
});

/** @type {Record<string, Command>} by id */
export const COMMANDS = {
  // Running
  play: {
    name: t("Play or pause"),
    keys: ["Enter"],
    words: t("run start stop generating"),
    label: ({ session }) => (session.isRunning ? t("Pause") : t("Play")),
    icon: ({ session }) => (session.isRunning ? ICONS.pause : ICONS.play),
    isPrimary: true,
    places: ["run"],
    needs: ["edit"],
    run: ({ session }) => session.send({ type: session.isRunning ? "pause" : "play" }),
  },
  step: {
    name: t("Step"),
    keys: ["Space"],
    words: t("next generation advance"),
    icon: ICONS.step,
    label: ({ preferences }) => {
      const size = formatted(preferences.stepSize.get(), { notation: "compact" });
      return preferences.stepSize.get() > 1 ? t("Step {size}", { size }) : t("Step");
    },
    places: ["run"],
    needs: ["edit"],
    run: ({ session, preferences }) =>
      session.send({ type: "step", generations: preferences.stepSize.get() }),
  },
  back: {
    name: t("Step back"),
    keys: ["B"],
    words: t("previous generation rewind"),
    icon: ICONS.back,
    label: tc("in time", "Back"),
    needs: ["edit"],
    run: (app) => app.session.send({ type: "step", generations: -actions.stepsBack(app) }),
  },
  restart: {
    name: t("Return to the start"),
    keys: ["R"],
    words: t("reset rewind restart"),
    icon: ICONS.restart,
    label: tc("of a run", "Start"),
    needs: ["edit"],
    run: ({ session }) => session.send({ type: "goto", generation: session.status.get().start }),
  },
  goto: {
    name: t("Go to generation"),
    keys: ["G"],
    words: t("goto set jump"),
    needs: ["edit"],
    run: actions.goTo,
  },
  pause: {
    name: t("Pause"),
    isUnlisted: true,
    needs: ["edit"],
    run: ({ session }) => session.send({ type: "pause" }),
  },
  faster: {
    name: t("Faster"),
    keys: ["+", "="],
    words: t("speed rate hyperspeed HashLife algorithm"),
    needs: ["edit"],
    leavesFloating: true,
    run: (app) => actions.changeSpeed(app, 1),
  },
  slower: {
    name: t("Slower"),
    keys: ["-", "_"],
    words: t("speed rate"),
    needs: ["edit"],
    leavesFloating: true,
    run: (app) => actions.changeSpeed(app, -1),
  },
  random: {
    name: t("Random"),
    words: t("soup fill"),
    icon: ICONS.random,
    places: ["run"],
    needs: ["edit"],
    run: (app) =>
      app.session.send({
        type: "random",
        density: app.preferences.density.get(),
        area: actions.fillArea(app),
      }),
  },
  clear: {
    name: t("Clear"),
    words: t("new pattern empty erase delete"),
    icon: ICONS.clear,
    places: ["run"],
    needs: ["edit"],
    run: (app) => actions.isClear(app) || app.session.send({ type: "clear" }),
  },

  // Tools
  draw: {
    name: t("Draw"),
    keys: ["D", "F2"],
    words: t("pencil pen size line box ellipse fill symmetry"),
    label: ({ tools }) => (tools.pen.isErasing.get() ? t("Eraser") : t("Draw")),
    icon: ({ tools: { pen } }) =>
      pen.isErasing.get() ? ICONS.eraser : (pen.figure.get().icon ?? ICONS.draw),
    places: ["tools"],
    needs: ["edit"],
    once: true,
    ...choosing("draw"),
    run: actions.draw,
  },
  eraser: {
    name: t("Eraser on or off"),
    keys: ["E"],
    icon: ICONS.eraser,
    needs: ["edit"],
    run: actions.toggleEraser,
  },
  pan: {
    name: t("Pan"),
    keys: ["H"],
    words: t("move hand scroll"),
    icon: ICONS.pan,
    places: ["tools"],
    ...choosing("pan"),
  },
  select: {
    name: t("Select"),
    keys: ["S", "F4"],
    icon: ICONS.select,
    places: ["tools"],
    needs: ["explore"],
    leavesFloating: true,
    ...choosing("select"),
  },
  caret: {
    name: t("Keyboard cursor on or off"),
    keys: ["C"],
    needs: ["edit"],
    run: ({ tools }) => tools.caret.toggle(),
  },
  pressCell: {
    name: t("Press the cell at the keyboard cursor"),
    keys: ["Space"],
    leavesFloating: true,
    when: ({ tools }) => tools.caret.cell.get(),
    run: ({ tools }) => tools.caret.click(),
  },
  zoomIn: {
    name: t("Zoom in"),
    keys: ["]"],
    words: t("scale magnify"),
    leavesFloating: true,
    run: ({ camera }) => camera.zoomBy(2),
  },
  zoomOut: {
    name: t("Zoom out"),
    keys: ["["],
    words: t("scale"),
    leavesFloating: true,
    run: ({ camera }) => camera.zoomBy(0.5),
  },
  fit: {
    name: t("Fit"),
    keys: ["F"],
    words: t("pattern view middle centre center"),
    icon: ICONS.fit,
    places: ["tools"],
    leavesFloating: true,
    run: ({ viewport }) => viewport.fit({ byHand: true }),
  },
  undo: {
    name: t("Undo"),
    keys: ["Ctrl Z", "Z"],
    icon: ICONS.undo,
    places: ["tools"],
    needs: ["edit"],
    leavesFloating: true,
    run: ({ session, tools }) =>
      // The tour's boards go with its pages.
      tools.selection.putBack() || session.send({ type: "undo", loads: session.can("explore") }),
  },

  // A selection or a paste
  selectAll: {
    name: t("Select all"),
    keys: ["Ctrl A", "A"],
    icon: ICONS.select,
    places: ["selecting"],
    needs: ["explore"],
    run: actions.selectAll,
  },
  place: {
    name: t("Place the paste"),
    label: t("Place"),
    icon: ICONS.tick,
    keys: ["Enter"],
    isPrimary: true,
    places: ["paste"],
    when: ({ tools }) => tools.held === tools.ghost,
    run: ({ tools }) => tools.ghost.place(),
  },
  putDown: {
    name: t("Put the selection down"),
    keys: ["Enter"],
    when: ({ tools }) => tools.selection.isFloating,
    run: ({ tools }) => tools.selection.putDown(),
  },
  copy: {
    name: t("Copy as RLE"),
    keys: ["Ctrl C"],
    words: t("clipboard selection"),
    label: t("Copy"),
    icon: ICONS.copy,
    places: ["selection"],
    run: ({ transfer }) => transfer.copy(),
  },
  copyForForum: { name: t("Copy for a forum"), run: ({ transfer }) => transfer.copyForForum() },
  copyApgcode: {
    name: t("Copy apgcode"),
    words: t("Catagolue"),
    run: ({ transfer }) => transfer.copyApgcode(),
  },
  cut: {
    name: t("Cut"),
    keys: ["Ctrl X"],
    icon: ICONS.cut,
    places: ["selection"],
    needs: ["edit"],
    actsOn: "selection",
    leavesFloating: true,
    once: true,
    run: actions.cut,
  },
  paste: {
    name: t("Paste"),
    keys: ["V", "Ctrl V"],
    words: t("clipboard"),
    icon: ICONS.paste,
    places: ["selecting", "selection"],
    needs: ["edit"],
    once: true,
    run: async ({ transfer, features }) => (await transfer.paste()) || features.open("open"),
  },
  turnRight: {
    name: t("Rotate clockwise"),
    keys: [">"],
    words: t("turn selection"),
    label: t("Rotate"),
    icon: ICONS.turnRight,
    places: ["selection", "paste"],
    needs: ["edit"],
    actsOn: "piece",
    leavesFloating: true,
    run: ({ tools }) => tools.held?.turn(1, false),
  },
  turnLeft: {
    name: t("Rotate anticlockwise"),
    keys: ["<"],
    words: t("turn selection counterclockwise"),
    needs: ["edit"],
    actsOn: "piece",
    leavesFloating: true,
    run: ({ tools }) => tools.held?.turn(3, false),
  },
  flipAcross: {
    name: t("Mirror left to right"),
    keys: ["X"],
    words: t("flip selection horizontal"),
    label: t("Mirror"),
    icon: ICONS.flipAcross,
    places: ["selection", "paste"],
    needs: ["edit"],
    actsOn: "piece",
    leavesFloating: true,
    run: ({ tools }) => tools.held?.turn(0, true),
  },
  flipDown: {
    name: t("Flip top to bottom"),
    keys: ["Y"],
    words: t("mirror selection vertical"),
    label: t("Flip"),
    icon: ICONS.flipDown,
    places: ["selection", "paste"],
    needs: ["edit"],
    actsOn: "piece",
    leavesFloating: true,
    run: ({ tools }) => tools.held?.turn(2, true),
  },
  fill: {
    name: t("Fill the selection at random"),
    keys: ["Ctrl 5", "5"],
    label: t("Fill"),
    icon: ICONS.random,
    places: ["selection"],
    needs: ["edit"],
    actsOn: "selection",
    run: ({ tools, preferences }) =>
      tools.selection.edit("fill", { density: preferences.density.get() }),
  },
  erase: {
    name: t("Erase the selection or the paste"),
    keys: ["Delete", "Backspace"],
    words: t("clear delete"),
    label: t("Erase"),
    icon: ICONS.clear,
    places: ["selection"],
    needs: ["edit"],
    actsOn: "piece",
    leavesFloating: true,
    run: actions.erase,
  },
  eraseOutside: {
    name: t("Crop to the selection"),
    keys: ["Shift Delete"],
    words: t("clear erase outside"),
    label: t("Crop"),
    icon: ICONS.crop,
    places: ["selection"],
    needs: ["edit"],
    actsOn: "selection",
    run: ({ tools }) => tools.selection.edit("erase", { outside: true }),
  },
  build: {
    name: t("Build"),
    words: t("collision synthesis"),
    icon: ICONS.build,
    places: ["selection", "paste"],
    needs: ["edit"],
    actsOn: "piece",
    leavesFloating: true,
    once: true,
    run: ({ features }) => (isOpen("build") ? close("build") : features.open("build")),
  },
  pieceLater: {
    name: t("Step the piece later"),
    keys: ["."],
    words: t("phase"),
    label: t("Later"),
    icon: ICONS.step,
    leavesFloating: true,
    ...building("later"),
  },
  pieceEarlier: {
    name: t("Step the piece earlier"),
    keys: [","],
    words: t("phase"),
    label: t("Earlier"),
    icon: ICONS.back,
    leavesFloating: true,
    ...building("earlier"),
  },
  pieceMode: {
    name: t("Change how the piece lands"),
    keys: ["M"],
    words: t("cycle paste mode xor"),
    leavesFloating: true,
    ...building("nextMode"),
  },
  piecePreview: {
    name: t("Preview the piece"),
    keys: ["P"],
    leavesFloating: true,
    ...building("preview"),
  },
  everyCollision: {
    name: t("Try every collision"),
    words: t("lanes timings outcomes"),
    icon: ICONS.collide,
    leavesFloating: true,
    ...building("everyCollision"),
  },
  shrink: {
    name: t("Shrink the selection to fit"),
    keys: ["Shift S"],
    label: t("Shrink"),
    icon: ICONS.fit,
    ...building("shrink"),
  },
  advanceInside: {
    name: t("Step inside the selection"),
    keys: ["Ctrl Space"],
    words: t("advance"),
    label: t("Step inside"),
    icon: ICONS.step,
    ...building("advanceInside"),
  },
  advanceOutside: {
    name: t("Step outside the selection"),
    keys: ["Shift Space"],
    words: t("advance"),
    label: t("Step outside"),
    icon: ICONS.step,
    ...building("advanceOutside"),
  },
  clips: {
    name: t("Clips"),
    keys: ["Shift V"],
    words: t("recent clipboard"),
    icon: ICONS.clips,
    places: ["selecting", "selection"],
    needs: ["edit"],
    once: true,
    run: ({ transfer }) => transfer.offerClips(),
  },
  openGhost: {
    name: t("Open the paste as the whole board"),
    label: t("Open"),
    icon: ICONS.open,
    places: ["paste"],
    when: ({ tools }) => tools.held === tools.ghost,
    run: ({ transfer }) => transfer.openGhost(),
  },

  // Finding out
  identify: {
    name: t("What is this?"),
    words: t("identify census period apgcode oscar heat"),
    icon: ICONS.identify,
    places: ["selection", "find"],
    opens: "identify",
  },
  identifyPointed: {
    name: t("What is under the pointer?"),
    keys: ["W"],
    opens: "identify",
    detail: ({ tools }) => (tools.held ? null : tools.pointer.get()),
  },
  solve: {
    name: t("Ask a question"),
    words: t("solve search parent predecessor Garden of Eden complete spaceship synthesis name"),
    label: t("Ask"),
    icon: ICONS.solve,
    places: ["selection", "find"],
    needs: ["edit"],
    opens: "solve",
  },
  timeline: {
    name: t("Timeline"),
    words: t("rewind population graph plot history"),
    icon: ICONS.timeline,
    places: ["find"],
    needs: ["edit"],
    opens: "timeline",
  },
  soups: {
    name: t("Explore soups"),
    words: t("apgsearch census"),
    icon: ICONS.soups,
    places: ["find"],
    needs: ["edit"],
    opens: "soups",
  },
  learn: {
    name: t("Take the tour"),
    icon: ICONS.learn,
    link: { path: "learn", target: "_blank" },
    places: ["find"],
  },
  puzzles: {
    name: t("Puzzles"),
    words: t("game challenge solve"),
    icon: ICONS.build,
    link: { path: "puzzles", target: "_blank" },
    places: ["find"],
    needs: ["leave"],
  },

  // Making
  stencil: {
    name: t("Words and pictures"),
    words: t("type text name photo camera"),
    icon: ICONS.words,
    places: ["make"],
    needs: ["edit"],
    opens: "stencil",
  },
  world: {
    name: t("Rule and board size"),
    words: t("set change grid torus wrap edges bounded gallery HighLife WireWorld LifeHistory"),
    icon: ICONS.world,
    places: ["make"],
    needs: ["edit"],
    opens: "world",
  },
  circuit: {
    name: t("Make a circuit"),
    words: t("logic gate formula truth table"),
    icon: ICONS.circuit,
    places: ["make"],
    needs: ["edit"],
    opens: "circuit",
  },
  program: {
    name: t("Write a program"),
    words: t("computer code Python primes"),
    icon: ICONS.circuit,
    places: ["make"],
    needs: ["edit"],
    opens: "program",
  },
  machine: {
    name: t("Machine"),
    icon: ICONS.circuit,
    needs: ["explore"],
    when: ({ session }) => session.labels.get().console,
    opens: "machine",
  },
  notes: {
    name: t("Notes and labels"),
    keys: ["I"],
    words: t("pattern info comments author viewpoints"),
    icon: ICONS.notes,
    places: ["make"],
    opens: "notes",
  },
  label: {
    name: t("Add a label at the pointer"),
    keys: ["N"],
    words: t("text"),
    needs: ["edit"],
    opens: "notes/label",
    detail: ({ tools, camera }) => tools.pointer.get() ?? middleOf(camera.clear()),
  },
  redo: {
    name: t("Redo"),
    keys: ["Ctrl Shift Z", "Shift Z", "Ctrl Y"],
    icon: ICONS.redo,
    places: ["make"],
    needs: ["edit"],
    run: ({ session }) => session.send({ type: "redo" }),
  },

  // The view and the controls
  look: {
    name: t("Colours and density"),
    words: t(
      "color palette trails theme dark light neighbour counts flashing envelope LifeHistory",
    ),
    icon: ICONS.look,
    places: ["view"],
    opens: "look",
  },
  autoFit: {
    name: t("Auto-fit"),
    keys: ["T"],
    words: t("autofit follow track"),
    icon: ICONS.fit,
    isOn: ({ viewport }) => viewport.isAutoFitting,
    places: ["view"],
    leavesFloating: true,
    run: ({ viewport }) => viewport.handTo(viewport.isAutoFitting ? BY_HAND : AUTO_FIT),
  },
  followShip: {
    name: t("Follow a spaceship"),
    words: t("track glider camera"),
    icon: ICONS.fit,
    places: ["view"],
    needs: ["explore"],
    run: async (app) => (await app.features.module("follow")).choose(app),
  },
  nextView: {
    name: t("Next viewpoint"),
    keys: ["PageDown"],
    run: (app) => actions.visitViewpoint(app, 1),
  },
  lastView: {
    name: t("Previous viewpoint"),
    keys: ["PageUp"],
    run: (app) => actions.visitViewpoint(app, -1),
  },
  precise: {
    name: t("Precise controls"),
    keys: ["J"],
    words: t("go to cell coordinates origin set base step size speed"),
    icon: ICONS.precise,
    places: ["view"],
    opens: "precise",
  },
  keys: {
    name: t("Keyboard"),
    keys: ["?"],
    words: t("help keys shortcuts"),
    icon: ICONS.keys,
    places: ["view"],
    leavesFloating: true,
    opens: "keys",
  },

  // Keeping and sharing
  open: {
    name: t("Open or paste"),
    keys: ["Ctrl O"],
    words: t("import load upload pattern file clipboard RLE"),
    icon: ICONS.open,
    places: ["keep"],
    needs: ["edit"],
    opens: "open",
  },
  export: {
    name: t("Download"),
    keys: ["Ctrl S"],
    words: t("save export pattern file RLE macrocell PNG GIF picture image screenshot print"),
    icon: ICONS.download,
    places: ["selection", "keep"],
    opens: "export",
  },
  boards: {
    name: t("Your boards"),
    words: t("new open recent rename title delete owner"),
    icon: ICONS.boards,
    places: ["keep"],
    needs: ["leave"],
    opens: "boards",
  },
  fork: {
    name: t("Make a copy"),
    words: t("duplicate clone"),
    icon: ICONS.copy,
    places: ["keep"],
    needs: ["share"],
    run: actions.fork,
  },
  replay: {
    name: t("Replay"),
    keys: ["R"],
    icon: ICONS.restart,
    needs: ["share"],
    when: ({ session }) => !session.can("edit"),
    run: ({ features }) => features.open("replay"),
  },
  forkToEdit: {
    name: t("Make a copy"),
    icon: ICONS.copy,
    isPrimary: true,
    isUnlisted: true,
    places: ["last"],
    needs: ["share"],
    when: ({ session }) => !session.can("edit"),
    run: actions.fork,
  },
  library: {
    name: t("Patterns"),
    keys: ["L"],
    words: t("library lexicon search gun glider machine clock adder Turing"),
    icon: ICONS.library,
    places: ["last"],
    needs: ["edit", "explore", "library"],
    opens: "library",
  },
  share: {
    name: t("Share"),
    words: t("link QR embed invite watch frozen copy"),
    icon: ICONS.share,
    places: ["last"],
    needs: ["share"],
    opens: "share",
  },
  present: {
    name: t("Present to a room"),
    words: t("projector audience"),
    needs: ["edit", "share"],
    once: true,
    when: () => !isPresenting.get(),
    run: actions.present,
  },
  stopPresenting: {
    name: t("Stop presenting"),
    needs: ["leave"],
    when: () => isPresenting.get(),
    run: () => stopPresenting(),
  },
  startClass: {
    name: t("Start a class"),
    words: t("teacher classroom lesson pupils students school homework wall handout"),
    needs: ["share"],
    run: async ({ features, session }) =>
      (await features.module("share/class")).startClass(session),
  },
  people: {
    name: t("People"),
    words: t("name follow"),
    icon: ICONS.people,
    places: ["keep"],
    needs: ["leave"],
    opens: "people",
  },
  gather: {
    name: t("Bring everyone here"),
    needs: ["edit", "share"],
    once: true,
    run: actions.gather,
  },
  lessons: {
    name: t("Lessons"),
    words: t("teacher teach class homework unit worksheet"),
    icon: ICONS.learn,
    link: { path: "lessons" },
    places: ["keep"],
    needs: ["leave", "secrets"],
  },
  join: {
    name: t("Join a class"),
    icon: ICONS.people,
    places: ["keep"],
    when: ({ session }) => session.setup.role === "welcome",
    link: { path: "join" },
  },

  // Ways out, and ways to the rest
  letGo: {
    name: t("Done selecting, or cancel a paste"),
    keys: ["Escape", "K"],
    words: t("deselect remove selection"),
    label: ({ tools }) => (tools.held === tools.ghost ? t("Cancel") : t("Done")),
    icon: ({ tools }) => (tools.held === tools.ghost ? ICONS.cross : ICONS.tick),
    places: ["selection", "paste"],
    run: ({ tools }) => (tools.isBusy ? tools.letGo() : close(lastCard())),
  },
  menu: {
    name: t("More"),
    icon: ICONS.menu,
    isUnlisted: true,
    places: ["last"],
    needs: ["explore"],
    run: showMenu,
  },
  search: {
    name: t("Search commands"),
    keys: ["Ctrl K"],
    isUnlisted: true,
    needs: ["explore"],
    leavesFloating: true,
    run: showSearch,
  },
};
