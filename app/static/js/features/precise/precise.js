/** What is quicker typed than dragged: a place, a speed and a step. */
/** @import {App} from "../../main.js" */
import { holds, PLANE } from "../../core/geometry.js";
import { parseWhole } from "../../core/numbers.js";
import { t, tc } from "../../core/words.js";
import { byId, focusUnlessTouching } from "../page/dom.js";
import { closeSheets } from "../page/panels.js";
import { onSubmit } from "../page/presses.js";
import { toast } from "../page/toast.js";

const FASTEST = 60n * 2n ** 40n;

/** @param {App} app */
export function setUp({ session, camera, viewport, tools, preferences: { stepSize } }) {
  const [x, y, rate, step] = ["x", "y", "rate", "step"].map((id) =>
    byId(`precise-${id}`, HTMLInputElement),
  );
  const numberIn = (/** @type {HTMLInputElement} */ field) => parseWhole(field.value);

  onSubmit("place-form", () => {
    const [across, down] = [x, y].map(numberIn);
    if (across === null || down === null)
      return toast(
        t("Type whole numbers, such as {negative} or {power}.", { negative: -120, power: "2^40" }),
      );
    if (!holds(PLANE, { x: across, y: down }))
      return toast(t("The plane ends at {limit}.", { limit: "±2^62" }));
    closeSheets();
    viewport.visit({
      key: "",
      name: "",
      x: `${across}`,
      y: `${down}`,
      zoom: camera.position.scale,
    });
    tools.caret.cell.set(
      holds(session.world, { x: across, y: down }) ? { x: across, y: down } : null,
    );
  });
  onSubmit("pace-form", () => {
    const isMax = ["max", tc("as fast as possible", "Max").toLowerCase()].includes(
      rate.value.trim().toLowerCase(),
    );
    const [speed, size] = [isMax ? 1n : numberIn(rate), numberIn(step)];
    if (!speed || !size || speed < 0n || size < 0n)
      return toast(
        t("Type whole numbers from 1 up, such as 46, {million} or {power}.", {
          million: "1e6",
          power: "2^10",
        }),
      );
    if (speed > FASTEST || size > FASTEST)
      return toast(t("Either may be at most {limit}.", { limit: "60 × 2^40" }));
    const wanted = isMax ? null : Number(speed);
    if (wanted !== session.expected.rate) session.send({ type: "speed", rate: wanted });
    stepSize.set(Number(size));
    closeSheets();
  });
  return () => {
    [x.value, y.value] = [camera.position.x[0], camera.position.y[0]];
    [rate.value, step.value] = [
      String(session.expected.rate ?? tc("as fast as possible", "Max")),
      String(stepSize.get()),
    ];
    focusUnlessTouching(x);
  };
}
