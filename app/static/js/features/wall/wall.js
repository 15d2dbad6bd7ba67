/** The teacher's page. */

import { Value } from "../../core/value.js";
import { sentence, t, tc } from "../../core/words.js";
import { exchangeKeys, forgetClass, keepClass, keyOf, knownClass } from "../../net/keyring.js";
import { all, bind, bindField, byId } from "../page/dom.js";
import { closeSheets, managePanels, showAsWell } from "../page/panels.js";
import { guardPresses } from "../page/presses.js";
import { manageToasts } from "../page/toast.js";
import { TaughtClass } from "./class.js";
import { offerHandouts } from "./handouts.js";
import { Projector } from "./projector.js";
import { joinAddress, manageClass, offerLink, spaced } from "./settings.js";
import { showTiles } from "./tiles.js";

const { root = "/", identifier = "" } = document.body.dataset;
const isNew = location.hash === "#new";
history.replaceState(null, "", location.pathname);
if (identifier === keyOf(identifier) && !knownClass(identifier)) await exchangeKeys(root);
const id = identifier === keyOf(identifier) ? knownClass(identifier)?.id : identifier;

/** @type {(heading: string, text: string) => void} */
function end(heading, text) {
  closeSheets();
  byId("over-heading").textContent = heading;
  byId("over-text").textContent = text;
  [byId("over").hidden, byId("wall").hidden] = [false, true];
}

/** @param {TaughtClass} taught */
function showTitle(taught) {
  let shown = "";
  taught.outline.onChange((outline) => {
    const title = outline?.title || t("Class");
    byId("wall").hidden = false;
    byId("class-title").textContent = title;
    document.title = [title, t("Class"), "Lifecast"].join(" · ");
    // The address bar may be on a projector.
    const isSafe = keepClass(taught.id, title) && !location.pathname.endsWith(keyOf(taught.id));
    if (isSafe) history.replaceState(null, "", `${root}class/${keyOf(taught.id)}`);
    if (title !== shown) exchangeKeys(root);
    shown = title;
  });
}

/** @param {TaughtClass} taught */
function showInvitation(taught) {
  const [invitation, picture] = [byId("invitation"), byId("join-qr", HTMLImageElement)];
  const isLarge = new Value(false);
  bind(invitation, () => ({ classes: { large: isLarge.get() } }));
  bind("resize", () => (isLarge.get() ? tc("the invitation", "Shrink") : t("Enlarge")));
  let [handoutCount, pictured] = [0, ""];
  /** Its own address holds the teacher's secret, so the picture does not get that. */
  async function drawCode(/** @type {string} */ code) {
    pictured = code;
    const drawn = await taught.ask("GET", "/qr.svg").catch(() => null);
    if (!drawn) pictured = "";
    else if (pictured === code) picture.src = URL.createObjectURL(await drawn.blob());
  }
  byId("join-address").textContent = joinAddress(root);
  byId("resize").addEventListener("click", () => isLarge.set(!isLarge.get()));
  byId("admit").addEventListener("click", () => taught.change({ open: true, code: "renew" }));
  taught.onChange(({ code, code_has_expired, open, handouts }) => {
    if (handouts.length !== handoutCount) isLarge.set(handouts.length === 1);
    handoutCount = handouts.length;
    if (code !== pictured) drawCode(code);
    byId("code").textContent = spaced(code);
    const problem = !open
      ? t("Closed to new pupils.")
      : code_has_expired
        ? t("It has expired.")
        : "";
    byId("door-note").textContent = problem;
    invitation.classList.toggle("shut", Boolean(problem));
    if (!problem && byId("admit").matches(":focus")) byId("resize").focus();
    Object.assign(byId("admit"), {
      hidden: !problem,
      textContent: open ? t("Renew") : tc("to new pupils", "Open"),
    });
  });
}

/** @type {(taught: TaughtClass, projector: Projector) => void} */
function offerAttention(taught, projector) {
  const buttons = [byId("attend"), byId("stage-attend")];
  async function toggle() {
    const attention = !taught.outline.get()?.attention;
    await taught.change({ attention });
    if (attention) projector.mine();
  }
  for (const button of buttons)
    button.addEventListener("click", ({ detail }) => detail > 1 || toggle());
  byId("open-mine").addEventListener("click", () => projector.mine());
  taught.onChange(({ attention }) => {
    for (const button of buttons) {
      button.textContent = attention ? t("Let pupils work") : t("Ask for attention");
      button.classList.toggle("primary", attention);
    }
    byId("attending").textContent = attention
      ? t("Pupils' boards are held, and they see yours.")
      : "";
  });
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
  socket.state.onChange(({ name }) => {
    if (name !== "ended") return;
    forgetClass(id);
    if (taught.isDeleted)
      return end(
        t("This class has been deleted"),
        t("Its pupils' names, boards and results have gone with it."),
      );
    end(
      t("This link no longer opens the class"),
      t("If the link was replaced, open the new one. If not, the class was deleted or expired."),
    );
  });
}

managePanels();
manageToasts();
for (const button of all("[data-opens]"))
  button.addEventListener("click", () => showAsWell(button.dataset.opens ?? ""));

if (id) {
  const taught = new TaughtClass(root, id);
  const projector = new Projector(taught);
  for (const part of [showTitle, showInvitation, showConnection]) part(taught);
  for (const part of [offerHandouts, offerHidingNames, manageClass]) part(taught);
  offerLink(taught, isNew);
  offerAttention(taught, projector);
  showTiles(taught, projector);
  guardPresses();
} else {
  const advice = t(
    "Open it with the teacher's link. In the browser where you started the class, that is under Class. If you have lost both, whoever runs this server can give you a new link.",
  );
  end(t("This browser does not know that class"), advice);
}
