/** @import {App} from "../../main.js" */

import { min } from "../../core/geometry.js";
import { parseRule } from "../../core/grid.js";
import { halvesOf, withCount } from "../../core/rule.js";
import { sentence, t } from "../../core/words.js";
import { byId, focusUnlessTouching } from "../page/dom.js";
import { closeSheets, isOpen, show } from "../page/panels.js";
import { onSubmit } from "../page/presses.js";
import { galleryOf } from "./gallery.js";

const LARGEST_SIDE = 16_384n;
/** @type {Record<string, [warning: string, consent: string]>} */
const LOSSES = {
  would_crop: [t("Cells beyond its edges would be lost."), t("Crop and apply")],
  would_lose_states: [t("They would be lost."), t("Drop them and apply")],
};
const HALVES = /** @type {const} */ (["B", "S"]);

/** @param {App} app */
export function setUp(app) {
  const { session, camera } = app;
  const form = byId("world-form", HTMLFormElement);
  const rule = byId("rule", HTMLInputElement);
  /** The text of a rule file that has been brought, but not yet applied. */
  let file = "";
  const [width, height] = ["width", "height"].map((id) => byId(`grid-${id}`, HTMLInputElement));
  const shape = /** @type {RadioNodeList} */ (form.shape);
  const toggles = (/** @type {string} */ half) =>
    /** @type {HTMLInputElement[]} */ ([...form.querySelectorAll(`[name=${half}]`)]);

  /** The text field is the truth; the toggles follow it. */
  function reflect() {
    const halves = halvesOf(rule.value);
    for (const half of HALVES) {
      for (const box of toggles(half)) {
        const term = halves?.[half].find((term) => term[0] === box.value) ?? "";
        // A count with letters after it applies to only some arrangements of the neighbours.
        Object.assign(box, { checked: term.length === 1, indeterminate: term.length > 1 });
        box.disabled = !halves;
      }
    }
    byId("grid-size", HTMLFieldSetElement).disabled = !shape.value;
    height.disabled = shape.value === "S";
    byId("world-problem").textContent = "";
    byId("endless").hidden = !["T", "P"].includes(shape.value);
    byId("crop").hidden = true;
  }

  form.addEventListener("input", ({ target }) => {
    const halves = halvesOf(rule.value);
    if (halves && target instanceof HTMLInputElement && target.type === "checkbox") {
      const half = target.name === "B" ? "B" : "S";
      rule.value = withCount(halves, half, target.value, target.checked);
    }
    reflect();
  });

  /** The board's own keeps any shift or twist, which the form does not show. */
  function chosenGrid() {
    const { suffix, grid } = parseRule(session.status.get().rule);
    const isSquare = shape.value === "S";
    const sides = [width.value, height.value];
    if (grid?.shape === shape.value && !isSquare && sides.every(Number)) {
      return suffix.replace(/(?<=^\D|,)\d+/g, () => sides.shift() ?? "");
    }
    return shape.value + (isSquare ? sides[0] : sides.join());
  }

  /** @param {boolean} crop */
  async function apply(crop) {
    const hasGrid = shape.value && !rule.value.includes(":");
    const text = rule.value + (hasGrid ? `:${chosenGrid()}` : "") + file;
    const command = { type: "rule", rule: text, crop };
    const { error, code } = await session.send(command, { quiet: true });
    if (!error && file) session.notify(t("The rule is now {rule}.", { rule: rule.value }));
    if (!error) return closeSheets();
    if (!isOpen("world")) show("world");
    const [loss, consent] = LOSSES[code ?? ""] ?? [];
    const cause = error.slice(0, error.lastIndexOf(":"));
    byId("world-problem").textContent = sentence(loss ? `${cause}. ${loss}` : error);
    Object.assign(byId("crop"), { hidden: !loss, textContent: consent });
    byId("world-problem").scrollIntoView({ block: "center" });
  }
  onSubmit("world-form", () => apply(false));
  byId("crop").addEventListener("click", () => apply(true));

  /** @param {string} text a rule, or a rule file */
  function use(text) {
    const named = /@RULE[ \t]+([^\s[`]+)/.exec(text);
    [rule.value, file] = named ? [named[1], `\n${text.slice(named.index)}`] : [text, ""];
    reflect();
    return apply(false);
  }
  rule.addEventListener("paste", (event) => {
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
    [rule.value, shape.value] = [name, suffix.charAt(0)];
    width.value = String(min(size.width, LARGEST_SIDE));
    height.value = String(min(size.height, LARGEST_SIDE));
    // An empty value would otherwise leave the last choice ticked.
    byId("shape-infinite", HTMLInputElement).checked = !suffix;
    reflect();
    focusUnlessTouching(rule);
    await (given ? use(given) : fillGallery());
  };
}
