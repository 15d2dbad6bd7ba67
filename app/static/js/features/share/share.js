/** @import {App} from "../../main.js" */
/** @import {Frozen, Offer} from "./frozen.js" */

import { areaOf } from "../../core/geometry.js";
import { derived, effect, Latest, Value } from "../../core/value.js";
import { sentence, t } from "../../core/words.js";
import { Refusal } from "../../net/http.js";
import { drawClasses } from "../board/classes.js";
import { copyText } from "../page/clipboard.js";
import { confirmThen } from "../page/confirm.js";
import { bindField, bindRadios, byId, draw } from "../page/dom.js";
import { isOpen } from "../page/panels.js";
import { onEveryPress, onPress } from "../page/presses.js";
import { toast } from "../page/toast.js";
import { freeze, frozenOffer } from "./frozen.js";

/** @param {App} app */
export function setUp({ session, camera }) {
  const { root, retentionDays } = session.setup;
  const wanted = new Value("edit");
  const withView = new Value(false);
  const frozen = new Value(/** @type {Frozen | Refusal | null} */ (null));
  const freezing = new Latest();
  const relistClasses = drawClasses("share-classes", root);
  /** Which kind of link is on offer. */
  const kind = derived(() =>
    wanted.get() === "edit" && !session.can("edit", "secrets") ? "watch" : wanted.get(),
  );

  /** @type {(view: string) => Offer | string} or why there is none */
  function offerFor(view) {
    const [link, copy] = [session.link.get(), frozen.get()];
    if (kind.get() === "frozen" && copy)
      return copy instanceof Refusal ? sentence(copy.message) : frozenOffer(copy);
    if (kind.get() === "frozen" || !link) return t("Making the link…");
    const id = kind.get() === "edit" ? link.id : link.watchId;
    return {
      page: `s/${id}`,
      embed: `s/${link.watchId}/embed`,
      code: `api/sessions/${id}/qr.svg?${view}`,
      meaning:
        kind.get() === "edit"
          ? t("Anyone with this link can draw on the board and run it.")
          : t("Anyone with this link can watch and take a copy, but cannot change anything."),
    };
  }

  // A closed sheet holds no link, so none can show for a moment when it opens on a projector.
  const shown = derived(() => {
    const view = withView.get() ? `view=${areaOf(camera.clear())}` : "";
    const offer = isOpen("share") ? offerFor(view) : "";
    if (typeof offer === "string") return { link: "", snippet: "", code: null, meaning: offer };
    const [link, embed] = [offer.page, offer.embed].map(
      (path) => `${location.origin}${root}${path}${view && `#${view}`}`,
    );
    const snippet = `<iframe src="${embed.replaceAll("&", "&amp;")}" width="100%" height="400" style="border: 0" title="Lifecast"></iframe>`;
    return { link, snippet, code: offer.code ? root + offer.code : null, meaning: offer.meaning };
  });

  /** @type {(text: string, box: string) => Promise<void>} */
  async function copy(text, box) {
    const copied = await copyText(text);
    if (!copied) byId(box, HTMLInputElement).select();
    toast(copied ? t("Copied.") : t("Selected: copy it with your browser's own Copy."));
  }

  effect(() => {
    const [{ link, snippet, code, meaning }, isFrozen] = [shown.get(), kind.get() === "frozen"];
    draw("share-link", { value: link });
    draw("embed-code", { value: snippet });
    draw("share-meaning", meaning);
    draw("share-code", { hidden: isFrozen, src: code });
    draw("relink", { hidden: isFrozen });
    draw("share-expiry", { hidden: isFrozen || !retentionDays });
    for (const id of ["share-copy", "share-send", "embed-copy"]) draw(id, { disabled: !link });
  });
  draw("share-send", { hidden: !navigator.share });
  bindField("share-view", withView);
  bindRadios(
    "access",
    () => kind.get(),
    (value) => {
      wanted.set(value);
      if (value !== "frozen") session.keep();
    },
  );
  onPress("share-copy", () => copy(shown.get().link, "share-link"));
  onPress("embed-copy", () => copy(shown.get().snippet, "embed-code"));
  onPress("share-send", () =>
    navigator.share({ title: document.title, url: shown.get().link }).catch(() => {}),
  );
  onEveryPress("relink", () =>
    confirmThen(
      t("Replace the editing link?"),
      t("Everyone else who has it will only be able to watch, until you send them the new one."),
      t("Replace"),
      async () => {
        await session.relink();
        toast(t("The editing link has been replaced. The old one no longer works."));
      },
    ),
  );

  /** @param {"frozen"} [preferred] for a board that one visitor would spoil for the next */
  return async (preferred) => {
    relistClasses();
    frozen.set(null);
    wanted.set(preferred ?? (session.patternQuery ? "frozen" : "edit"));
    if (!session.patternQuery) await session.keep();
    await freezing.run(
      () => freeze(session),
      (copy) => {
        frozen.set(copy);
        if (preferred && copy instanceof Refusal && wanted.get() === preferred) wanted.set("watch");
      },
    );
  };
}
