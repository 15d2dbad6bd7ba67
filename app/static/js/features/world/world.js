/** @import {App} from "../../main.js" */

import { min } from "../../core/geometry.js";
import { parseRule } from "../../core/grid.js";
import { plain } from "../../core/numbers.js";
import { halvesOf, withCount } from "../../core/rule.js";
import { derived, Value } from "../../core/value.js";
import { joined, sentence, t, tc } from "../../core/words.js";
import {
  all,
  bind,
  bindField,
  bindRadios,
  byId,
  focusUnlessTouching,
  saying,
} from "../page/dom.js";
import { bindNumber } from "../page/numbers.js";
import { closeSheets, isOpen, show } from "../page/panels.js";
import { onPress, onSubmit } from "../page/presses.js";
import { galleryOf } from "./gallery.js";

const LARGEST_SIDE = 16_384n;
/** @type {Record<string, [warning: string, consent: string]>} */
const LOSSES = {
  would_crop: [t("Cells beyond its edges would be lost."), t("Crop and apply")],
  would_lose_states: [
    tc("cells or marks that a new rule lacks", "They would be lost."),
    tc("cells or marks that a new rule lacks", "Drop them and apply"),
  ],
};
const NO_REFUSAL = { reason: "", consent: "" };
const HALVES = /** @type {const} */ (["B", "S"]);

/** @param {App} app */
export function setUp(app) {
  const { session, camera } = app;
  const [rule, shape] = [new Value(""), new Value("")];
  const [width, height] = [0, 0].map((side) => new Value(/** @type {number | null} */ (side)));
  const refusal = new Value(NO_REFUSAL);
  /** The text of a rule file that has been brought, but not yet applied. */
  let file = "";

  /** The board's own keeps any shift or twist, which the form does not show. */
  function chosenGrid() {
    const { suffix, grid } = parseRule(session.status.get().rule);
    const isSquare = shape.get() === "S";
    const sides = [width.get(), height.get()];
    if (grid?.shape === shape.get() && !isSquare && sides.every(Number)) {
      return suffix.replace(/(?<=^\D|,)\d+/g, () => `${sides.shift()}`);
    }
    return shape.get() + (isSquare ? sides[0] : sides.join());
  }

  /** @param {boolean} crop */
  async function apply(crop) {
    const typed = plain(rule.get());
    const hasGrid = shape.get() && !typed.includes(":");
    const text = typed + (hasGrid ? `:${chosenGrid()}` : "") + file;
    const { error, code } = await session.send({ type: "rule", rule: text, crop }, { quiet: true });
    if (!error && file) session.notify(t("The rule is now {rule}.", { rule: rule.get() }));
    if (!error) return closeSheets();
    if (!isOpen("world")) show("world");
    const [loss, consent = ""] = LOSSES[code ?? ""] ?? [];
    // After its last colon, the server says what a script should do about it.
    const cause = error.replace(/\s*[:：][^:：]*$/, "");
    refusal.set({ reason: loss ? joined(sentence(cause), loss) : sentence(error), consent });
    byId("world-problem").scrollIntoView({ block: "center" });
  }

  /** @param {string} text a rule, or a rule file */
  function use(text) {
    const named = /@RULE[ \t]+([^\s[`]+)/.exec(text);
    rule.set(named ? named[1] : text);
    file = named ? `\n${text.slice(named.index)}` : "";
    return apply(false);
  }

  bindField("rule", rule);
  bindNumber("grid-width", width);
  bindNumber("grid-height", height);
  bindRadios(
    "shape",
    () => shape.get(),
    (chosen) => shape.set(chosen),
  );
  bindCounts(rule);
  bind("grid-size", () => ({ disabled: !shape.get() }));
  bind("grid-height", () => ({ disabled: shape.get() === "S" }));
  bind("endless", () => ({ hidden: !["T", "P"].includes(shape.get()) }));
  bind("world-problem", () => refusal.get().reason);
  bind("crop", () => saying(refusal.get().consent));
  for (const value of [rule, shape, width, height]) value.onChange(() => refusal.set(NO_REFUSAL));
  onSubmit("world-form", () => apply(false));
  onPress("crop", () => apply(true));
  byId("rule").addEventListener("paste", (event) => {
    const text = event.clipboardData?.getData("text/plain") ?? "";
    if (!text.includes("@RULE")) return;
    event.preventDefault();
    use(text);
  });
  const fillGallery = galleryOf(app, use);

  /** @param {string} [given] a rule or a rule file, to apply at once */
  return async (given) => {
    file = "";
    const { name, suffix, grid } = parseRule(session.status.get().full_rule);
    const size = grid ?? camera.clear();
    rule.set(name);
    shape.set(suffix.charAt(0));
    width.set(Number(min(size.width, LARGEST_SIDE)));
    height.set(Number(min(size.height, LARGEST_SIDE)));
    refusal.set(NO_REFUSAL);
    focusUnlessTouching(byId("rule", HTMLInputElement));
    await (given ? use(given) : fillGallery());
  };
}

/** @param {Value<string>} rule Its text is the truth, and the boxes of neighbour counts follow it. */
function bindCounts(rule) {
  const halves = derived(() => halvesOf(plain(rule.get())));
  for (const half of HALVES) {
    for (const [count, box] of all(`#world-form [name=${half}]`).entries()) {
      const term = () => halves.get()?.[half].find((term) => term[0] === `${count}`) ?? "";
      // A count with letters after it applies to only some arrangements of the neighbours.
      bind(box, () => ({
        checked: term().length === 1,
        indeterminate: term().length > 1,
        disabled: !halves.get(),
      }));
      box.addEventListener("input", () => {
        const before = halves.get();
        if (before) rule.set(withCount(before, half, `${count}`, term().length !== 1));
      });
    }
  }
}
