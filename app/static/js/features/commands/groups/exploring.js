/** Finding out about a board, and making things on it. */
/** @import {App} from "../../../main.js" */
/** @import {Command} from "../table.js" */

import { middleOf } from "../../../core/geometry.js";
import { t, tc } from "../../../core/words.js";
import { ICONS } from "../icons.js";

/** @type {Record<string, Command>} */
export const EXPLORING = {
  identify: {
    name: t("What is this?"),
    words: tc(
      "search words: any number, and keep the names",
      "identify census period apgcode oscar heat",
    ),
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
    words: tc(
      "search words: any number, and keep the names",
      "solve search parent predecessor Garden of Eden complete spaceship synthesis name",
    ),
    label: tc("a button 7 letters wide", "Ask"),
    icon: ICONS.solve,
    places: ["selection", "find"],
    needs: ["edit"],
    opens: "solve",
  },
  timeline: {
    name: t("Timeline"),
    words: tc(
      "search words: any number, and keep the names",
      "rewind population graph plot history",
    ),
    icon: ICONS.timeline,
    places: ["find"],
    needs: ["edit"],
    opens: "timeline",
  },
  soups: {
    name: t("Explore soups"),
    words: tc("search words: any number, and keep the names", "apgsearch census"),
    icon: ICONS.soups,
    places: ["find"],
    needs: ["edit"],
    opens: "soups",
  },
  stencil: {
    name: t("Words and pictures"),
    words: tc("search words: any number, and keep the names", "type text name photo camera"),
    icon: ICONS.words,
    places: ["make"],
    needs: ["edit"],
    opens: "stencil",
  },
  world: {
    name: t("Rule and board size"),
    words: tc(
      "search words: any number, and keep the names",
      "set change grid torus wrap edges bounded gallery HighLife WireWorld LifeHistory",
    ),
    icon: ICONS.world,
    places: ["make"],
    needs: ["edit"],
    opens: "world",
  },
  circuit: {
    name: t("Make a circuit"),
    words: tc("search words: any number, and keep the names", "logic gate formula truth table"),
    icon: ICONS.circuit,
    places: ["make"],
    needs: ["edit"],
    opens: "circuit",
  },
  program: {
    name: t("Write a program"),
    words: tc("search words: any number, and keep the names", "computer code Python primes"),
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
    words: tc(
      "search words: any number, and keep the names",
      "pattern info comments author viewpoints",
    ),
    icon: ICONS.notes,
    places: ["make"],
    opens: "notes",
  },
  label: {
    name: t("Add a label at the pointer"),
    keys: ["N"],
    words: tc("search words: any number, and keep the names", "text"),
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
};
