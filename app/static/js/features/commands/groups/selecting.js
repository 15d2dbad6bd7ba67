/** What is done to a selection or a paste. */
/** @import {App} from "../../../main.js" */
/** @import {Command} from "../table.js" */

import { areaOf, grown, overlap } from "../../../core/geometry.js";
import { t, tc } from "../../../core/words.js";
import { close, isOpen } from "../../page/panels.js";
import { ICONS } from "../icons.js";

// A machine's guns reach in and out as it plays, and one cell left behind would wreck it.
const MACHINES_MARGIN = 16n;

/** @type {(move: string) => Partial<Command>} */
const building = (move) => ({
  needs: ["edit"],
  actsOn: "piece",
  opens: "build",
  detail: () => move,
});

/** @type {Record<string, Command>} */
export const SELECTING = {
  selectAll: {
    name: t("Select all"),
    keys: ["Ctrl A", "A"],
    icon: ICONS.select,
    places: ["selecting"],
    needs: ["explore"],
    run: selectAll,
  },
  place: {
    name: t("Place the paste"),
    label: tc("a button 7 letters wide", "Place"),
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
    words: tc("search words: any number, and keep the names", "clipboard selection"),
    label: tc("a button 7 letters wide", "Copy"),
    icon: ICONS.copy,
    places: ["selection"],
    run: ({ transfer }) => transfer.copy(),
  },
  copyForForum: { name: t("Copy for a forum"), run: ({ transfer }) => transfer.copyForForum() },
  copyApgcode: {
    name: t("Copy apgcode"),
    words: "Catagolue",
    run: ({ transfer }) => transfer.copyApgcode(),
  },
  cut: {
    name: tc("a button 7 letters wide", "Cut"),
    keys: ["Ctrl X"],
    icon: ICONS.cut,
    places: ["selection"],
    needs: ["edit"],
    actsOn: "selection",
    leavesFloating: true,
    once: true,
    run: cut,
  },
  paste: {
    name: tc("a button 7 letters wide", "Paste"),
    keys: ["V", "Ctrl V"],
    words: tc("search words: any number, and keep the names", "clipboard"),
    icon: ICONS.paste,
    places: ["selecting", "selection"],
    needs: ["edit"],
    once: true,
    run: async ({ transfer, features }) => (await transfer.paste()) || features.open("open"),
  },
  turnRight: {
    name: t("Rotate clockwise"),
    keys: [">"],
    words: tc("search words: any number, and keep the names", "turn selection"),
    label: tc("a button 7 letters wide", "Rotate"),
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
    words: tc("search words: any number, and keep the names", "turn selection counterclockwise"),
    needs: ["edit"],
    actsOn: "piece",
    leavesFloating: true,
    run: ({ tools }) => tools.held?.turn(3, false),
  },
  flipAcross: {
    name: t("Mirror left to right"),
    keys: ["X"],
    words: tc("search words: any number, and keep the names", "flip selection horizontal"),
    label: tc("a button 7 letters wide: flip left to right", "Mirror"),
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
    words: tc("search words: any number, and keep the names", "mirror selection vertical"),
    label: tc("a button 7 letters wide: flip top to bottom", "Flip"),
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
    label: tc("a button 7 letters wide: fill at random", "Fill"),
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
    words: tc("search words: any number, and keep the names", "clear delete"),
    label: tc("a button 7 letters wide: the selection", "Erase"),
    icon: ICONS.clear,
    places: ["selection"],
    needs: ["edit"],
    actsOn: "piece",
    leavesFloating: true,
    run: erase,
  },
  eraseOutside: {
    name: t("Crop to the selection"),
    keys: ["Shift Delete"],
    words: tc("search words: any number, and keep the names", "clear erase outside"),
    label: tc("a button 7 letters wide: the selection", "Crop"),
    icon: ICONS.crop,
    places: ["selection"],
    needs: ["edit"],
    actsOn: "selection",
    run: ({ tools }) => tools.selection.edit("erase", { outside: true }),
  },
  build: {
    name: tc("a button 7 letters wide", "Build"),
    words: tc("search words: any number, and keep the names", "collision synthesis"),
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
    words: tc("search words: any number, and keep the names", "phase"),
    label: tc("a button 7 letters wide: by a generation", "Later"),
    icon: ICONS.step,
    leavesFloating: true,
    ...building("later"),
  },
  pieceEarlier: {
    name: t("Step the piece earlier"),
    keys: [","],
    words: tc("search words: any number, and keep the names", "phase"),
    label: tc("a button 7 letters wide: by a generation", "Earlier"),
    icon: ICONS.back,
    leavesFloating: true,
    ...building("earlier"),
  },
  pieceMode: {
    name: t("Change how the piece lands"),
    keys: ["M"],
    words: tc("search words: any number, and keep the names", "cycle paste mode xor"),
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
    words: tc("search words: any number, and keep the names", "lanes timings outcomes"),
    icon: ICONS.collide,
    leavesFloating: true,
    ...building("everyCollision"),
  },
  shrink: {
    name: t("Shrink the selection to fit"),
    keys: ["Shift S"],
    label: tc("a button 7 letters wide: the selection", "Shrink"),
    icon: ICONS.fit,
    ...building("shrink"),
  },
  advanceInside: {
    name: t("Step inside the selection"),
    keys: ["Ctrl Space"],
    words: tc("search words: any number, and keep the names", "advance"),
    label: tc("a button 7 letters wide: the selection", "Step inside"),
    icon: ICONS.step,
    ...building("advanceInside"),
  },
  advanceOutside: {
    name: t("Step outside the selection"),
    keys: ["Shift Space"],
    words: tc("search words: any number, and keep the names", "advance"),
    label: tc("a button 7 letters wide: the selection", "Step outside"),
    icon: ICONS.step,
    ...building("advanceOutside"),
  },
  clips: {
    name: tc("a button 7 letters wide: earlier copies", "Clips"),
    keys: ["Shift V"],
    words: tc("search words: any number, and keep the names", "recent clipboard"),
    icon: ICONS.clips,
    places: ["selecting", "selection"],
    needs: ["edit"],
    once: true,
    run: ({ transfer }) => transfer.offerClips(),
  },
  openGhost: {
    name: t("Open the paste as the whole board"),
    label: tc("a button 7 letters wide", "Open"),
    icon: ICONS.open,
    places: ["paste"],
    when: ({ tools }) => tools.held === tools.ghost,
    run: ({ transfer }) => transfer.openGhost(),
  },
};

/** @param {App} app */
function selectAll({ session, tools }) {
  tools.use("select");
  const { contents, world } = session;
  const margin = session.labels.get().console ? MACHINES_MARGIN : 0n;
  tools.selection.select(contents && overlap(world, grown(contents, margin)));
}

/** @param {App} app */
async function cut({ session, tools, transfer }) {
  const { stepping } = tools.selection;
  if (stepping && !(await stepping)) return;
  const [{ turns, flip }, later] = [
    tools.selection.placement,
    tools.selection.later?.generations ?? 0,
  ];
  tools.selection.putBack();
  const area = areaOf(tools.selection.extent);
  await transfer.copy({
    query: `?area=${area}&turns=${turns}&flip=${Number(flip)}&later=${later}`,
  });
  session.send({ type: "erase", area });
}

/** @param {App} app */
function erase({ tools }) {
  if (tools.held === tools.ghost) return tools.letGo();
  tools.selection.putBack(); // or the cells that it floats over would go too
  return tools.selection.edit("erase");
}
