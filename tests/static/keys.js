import assert from "node:assert/strict";
import test from "node:test";
import { keyPressed } from "../../app/static/js/core/keys.js";

const [SHIFT, CTRL] = [{ shiftKey: true }, { ctrlKey: true }];
const ALT_GR = { ctrlKey: true, altKey: true };

for (const [layout, presses] of Object.entries({
  Arabic: [
    ["ئ", "KeyZ", CTRL, "Ctrl Z"],
    ["~", "KeyZ", SHIFT, "Shift Z"],
    ["{", "KeyV", SHIFT, "Shift V"],
    ["\u064d", "KeyS", SHIFT, "Shift S"],
    ["لا", "KeyB", {}, "B"],
    ["؟", "Slash", SHIFT, "?"],
    ["د", "BracketRight", {}, "]"],
    ["٥", "Digit5", {}, "5"],
  ],
  French: [
    ["a", "KeyQ", CTRL, "Ctrl A"],
    ["(", "Digit5", CTRL, "Ctrl 5"],
    ["5", "Digit5", SHIFT, "5"],
    ["[", "Digit5", ALT_GR, "["],
    ["?", "KeyM", SHIFT, "?"],
    ["-", "Digit6", {}, "-"],
  ],
  German: [
    ["z", "KeyY", CTRL, "Ctrl Z"],
    ["]", "Digit9", ALT_GR, "]"],
    ["+", "BracketRight", {}, "+"],
    ["?", "Minus", SHIFT, "?"],
  ],
}))
  test(`the keys of the ${layout} layout`, () => {
    for (const [key, code, held, name] of presses)
      assert.equal(keyPressed({ key, code, shiftKey: false, ...held }), name);
  });
