/** The tools that a person chooses between. A new one is a class, and a line here. */
/** @import {Cell} from "../core/geometry.js" */
/** @import {Value} from "../core/value.js" */
/** @import {App} from "../main.js" */
/** @import {Permission} from "../net/permissions.js" */
/** @import {Drag} from "./gestures.js" */
import { Pen } from "./pen.js";
import { Selection } from "./selection.js";

/**
 * @typedef {object} Tool
 * @property {string} cursor as in CSS
 * @property {Permission} [needs] without it, the person is given Pan instead
 * @property {(cell: Cell, byTouch: boolean) => Drag | null} press null pans
 * @property {() => void} [leave] for when another tool is chosen
 * @typedef {keyof ReturnType<typeof createTools>} ToolName
 */

/**
 * @param {Pick<App, "session" | "stage" | "camera" | "board">} app
 * @param {Value<string>} pasteMode
 */
export const createTools = (app, pasteMode) => ({
  draw: new Pen(app),
  pan: { cursor: "grab", press: () => null },
  select: new Selection(app, pasteMode),
});
