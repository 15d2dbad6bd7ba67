/** The choice of a look. An editor's is the board's, and a watcher's is their own. */
/** @import {App} from "../../main.js" */
/** @import {Look} from "../../render/theme.js" */

import { effect, Latest, Value } from "../../core/value.js";
import { joined, t, tc } from "../../core/words.js";
import { ownLook } from "../board/colouring.js";
import { palettesOf, styled } from "../board/palettes.js";
import { bind, bindRadios, byId, draw, element, saying } from "../page/dom.js";
import { drawSwatch } from "./swatch.js";

/** @type {Record<string, string>} */
const NAMES = {
  ember: tc("name of a palette", "Ember"),
  ocean: tc("name of a palette", "Ocean"),
  forest: tc("name of a palette", "Forest"),
  blossom: tc("name of a palette", "Blossom"),
  aurora: tc("name of a palette", "Aurora"),
  honey: tc("name of a palette", "Honey"),
  ink: tc("name of a palette", "Ink"),
};

/** @param {App} app */
export function offerLooks({ session, stage }) {
  const counts = byId("counts", HTMLInputElement);
  const palettes = new Value(/** @type {Awaited<ReturnType<typeof palettesOf>> | null} */ (null));
  const sending = new Latest();
  const look = () => /** @type {Look} */ ((ownLook.get() ?? session.status.get()).look ?? {});

  /** @param {Partial<Look>} change */
  async function choose(change) {
    ownLook.set(await styled(session, { ...look(), ...change }));
    if (!session.can("edit")) return;
    await sending.run(
      () => session.send({ type: "look", ...change }),
      () => ownLook.set(null),
    );
  }

  function note() {
    if (look().counts && !session.status.get().neighbours.weights)
      return t("This rule's neighbours reach too far to be counted here.");
    const scope = session.can("edit")
      ? t("Everyone who opens this board sees its look.")
      : t("Only you see what you choose here.");
    return joined(look().counts && t("Counts show when you zoom in."), scope);
  }

  palettes.watch((known) => {
    if (!known) return;
    const chips = known.offered.map((palette) => {
      const [radio, swatch] = [
        { type: "radio", name: "palette", value: palette },
        element("canvas"),
      ];
      const colours = known.colours[palette];
      effect(() => stage.recoloured.get() && drawSwatch(swatch, { look: look(), colours }));
      return element(
        "label",
        { className: "chip" },
        element("input", radio),
        swatch,
        NAMES[palette],
      );
    });
    draw("palettes", chips);
    bindRadios(
      "palette",
      () => look().palette,
      (palette) => choose({ palette }),
    );
  });
  bindRadios(
    "colouring",
    () => look().colouring,
    (colouring) => choose({ colouring }),
  );
  bind(counts, () => ({ checked: Boolean(look().counts) }));
  bind("look-note", () => saying(note()));
  counts.addEventListener("input", () => choose({ counts: counts.checked }));
  return async () => palettes.set(await palettesOf(session));
}
