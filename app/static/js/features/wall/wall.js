/** The teacher's page. */

import { derived, effect, Latest, Value } from "../../core/value.js";
import { sentence, t, tc } from "../../core/words.js";
import {
  exchangeKeys,
  fatesOf,
  keepClass,
  keyOf,
  knownClass,
  noteClassGone,
} from "../../net/keyring.js";
import { joinAddress, spaced } from "../classroom/work.js";
import { all, bind, bindField, draw, passFocus, saying } from "../page/dom.js";
import { closeSheets, managePanels, showAsWell } from "../page/panels.js";
import { guardPresses, onEveryPress, onPress } from "../page/presses.js";
import { manageToasts } from "../page/toast.js";
import { TaughtClass, UNHEARD } from "./class.js";
import { offerHandouts } from "./handouts.js";
import { managePace } from "./homework.js";
import { offerLink } from "./link.js";
import { showProgress } from "./progress.js";
import { Projector } from "./projector.js";
import { manageClass } from "./settings.js";
import { showTiles } from "./tiles.js";

const { root = "/", identifier = "" } = document.body.dataset;
const isNew = location.hash === "#new";
history.replaceState(null, "", location.pathname);
if (identifier === keyOf(identifier) && !knownClass(identifier)) await exchangeKeys(root);
const id = identifier === keyOf(identifier) ? knownClass(identifier)?.id : identifier;

/** @type {(heading: string, text: string) => void} */
function end(heading, text) {
  closeSheets();
  draw("over-heading", heading);
  draw("over-text", text);
  draw("over", { hidden: false });
  draw("wall", { hidden: true });
}

/** @param {TaughtClass} taught */
function showTitle({ outline, id }) {
  derived(() => outline.get() !== UNHEARD && (outline.get().title || t("Class"))).onChange(
    (title) => {
      if (!title) return;
      draw("wall", { hidden: false });
      draw("class-title", title);
      draw(all("title")[0], [title, t("Class"), "Lifecast"].join(" · "));
      // The address bar may be on a projector.
      if (keepClass(id, title) && !location.pathname.endsWith(keyOf(id)))
        history.replaceState(null, "", `${root}class/${keyOf(id)}`);
      exchangeKeys(root);
    },
  );
}

/** @param {TaughtClass} taught */
function showInvitation(taught) {
  const { outline, socket } = taught;
  const isLarge = new Value(false);
  const problem = derived(() => {
    const { open, code_has_expired } = outline.get();
    return !open
      ? t("Closed to new pupils.")
      : code_has_expired
        ? tc("the class's code", "It has expired.")
        : "";
  });
  derived(() => outline.get().handouts.length).onChange((count) => isLarge.set(count === 1));
  problem.onChange((words) => words || passFocus("admit", "resize"));
  effect(() => {
    const { code, open } = outline.get();
    const remedy = open ? tc("the class's code", "Renew") : tc("to new pupils", "Open");
    draw("invitation", { classes: { large: isLarge.get(), shut: problem.get() } });
    draw("code", spaced(code));
    draw("door-note", problem.get());
    draw("admit", saying(problem.get() && remedy));
    draw(
      "resize",
      isLarge.get() ? tc("the invitation", "Shrink") : tc("the invitation", "Enlarge"),
    );
  });
  draw("join-address", joinAddress(root));
  onEveryPress("resize", () => isLarge.set(!isLarge.get()));
  onPress("admit", () => taught.change({ open: true, code: "renew" }));

  // The picture's own address holds the teacher's secret, so the element does not get that.
  const drawing = new Latest();
  derived(() => socket.isOpen && outline.get().code).onChange(
    (code) =>
      code &&
      drawing.run(
        async () => (await taught.ask("GET", "/qr.svg")).blob(),
        (picture) => draw("join-qr", { src: URL.createObjectURL(picture) }),
      ),
  );
}

/** @type {(taught: TaughtClass, projector: Projector) => void} */
function offerAttention(taught, projector) {
  const hasAttention = () => taught.outline.get().attention;
  async function toggle() {
    const attention = !hasAttention();
    await taught.change({ attention });
    if (attention) projector.mine();
  }
  for (const button of ["attend", "stage-attend"]) {
    onPress(button, toggle);
    bind(button, () => ({
      textContent: hasAttention() ? t("Let pupils work") : t("Ask for attention"),
      classes: { primary: hasAttention() },
    }));
  }
  bind("attending", () =>
    hasAttention() ? t("Pupils' boards are held, and they see yours.") : "",
  );
  onPress("open-mine", () => projector.mine());
}

/** @param {TaughtClass} taught */
function offerHidingNames({ hidesNames }) {
  for (const id of ["hide-names", "stage-hide-names"]) bindField(id, hidesNames);
}

/** @param {TaughtClass} taught */
function showConnection(taught) {
  const { socket, id } = taught;
  const trouble = () => socket.state.get().reason ?? t("Connection lost. Reconnecting…");
  bind("connection", () => (socket.isLongCutOff.get() ? sentence(trouble()) : ""));
  bind("wall", () => ({ classes: { stale: socket.isLongCutOff.get() } }));
  socket.state.onChange(async ({ name }) => {
    if (name !== "ended") return;
    noteClassGone(id);
    const [fate] = await fatesOf(root, [id]);
    if (!fate || fate === "replaced")
      end(t("This link no longer opens the class"), t("If it was replaced, open the new one."));
    else
      end(
        t("This class has been deleted"),
        t("Its pupils' names, boards and results have gone with it."),
      );
  });
}

managePanels();
manageToasts();
for (const button of all("[data-opens]"))
  onPress(button, () => showAsWell(button.dataset.opens ?? ""));

if (id) {
  const taught = new TaughtClass(root, id);
  const projector = new Projector(taught);
  for (const part of [showTitle, showInvitation, showConnection]) part(taught);
  for (const part of [offerHandouts, offerHidingNames, manageClass, managePace]) part(taught);
  offerLink(taught, isNew);
  offerAttention(taught, projector);
  showProgress(taught, projector);
  showTiles(taught, projector);
  guardPresses();
} else {
  const advice = t(
    "Open it with the teacher's link. In the browser where you started the class, that is under Class. If you have lost both, whoever runs this server can give you a new link.",
  );
  end(t("This browser does not know that class"), advice);
}
