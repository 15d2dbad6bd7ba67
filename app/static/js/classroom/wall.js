/** The teacher's page. */
import { exchangeKeys, keyOf } from "../net/keyring.js";
import { forgetClass, keepClass, knownClass } from "../panels/classes.js";
import { closeDialogs, manageDialogs, openDialog } from "../ui/dialogs.js";
import { all, batched, byId, sentence } from "../ui/dom.js";
import { guardPresses } from "../ui/presses.js";
import { toastRefusals } from "../ui/toast.js";
import { offerHandouts } from "./handouts.js";
import { Lectern } from "./lectern.js";
import { joinAddress, manageClass, offerLink, spaced } from "./managing.js";
import { Projector } from "./projector.js";
import { showTiles } from "./tiles.js";

const BRIEF = 400; // an outage shorter than this is not worth a banner

const { root = "/", identifier = "" } = document.body.dataset;
const isNew = location.hash === "#new";
history.replaceState(null, "", location.pathname);
if (identifier === keyOf(identifier) && !knownClass(identifier)) await exchangeKeys(root);
const id = identifier === keyOf(identifier) ? knownClass(identifier)?.id : identifier;

/** @type {(heading: string, text: string) => void} */
function end(heading, text) {
  closeDialogs();
  byId("over-heading").textContent = heading;
  byId("over-text").textContent = text;
  [byId("over").hidden, byId("wall").hidden] = [false, true];
}

/** @param {Lectern} lectern */
function showTitle(lectern) {
  let shown = "";
  lectern.outline.onChange((outline) => {
    const title = outline?.title || "Class";
    byId("wall").hidden = false;
    byId("class-title").textContent = title;
    document.title = `${title} · Class · Lifecast`;
    // The address bar may be on a projector.
    const isSafe = keepClass(lectern.id, title) && !location.pathname.endsWith(keyOf(lectern.id));
    if (isSafe) history.replaceState(null, "", `${root}class/${keyOf(lectern.id)}`);
    if (title !== shown) exchangeKeys(root);
    shown = title;
  });
}

/** @param {Lectern} lectern */
function showInvitation(lectern) {
  const [invitation, picture] = [byId("invitation"), byId("join-qr", HTMLImageElement)];
  const resize = (/** @type {boolean} */ isLarge) => {
    invitation.classList.toggle("large", isLarge);
    byId("resize").textContent = isLarge ? "Shrink" : "Enlarge";
  };
  let [handoutCount, pictured] = [0, ""];
  /** Its own address holds the teacher's secret, so the picture does not get that. */
  async function draw(/** @type {string} */ code) {
    pictured = code;
    const drawn = await lectern.ask("GET", "/qr.svg").catch(() => null);
    if (!drawn) pictured = "";
    else if (pictured === code) picture.src = URL.createObjectURL(await drawn.blob());
  }
  byId("join-address").textContent = joinAddress(root);
  byId("resize").addEventListener("click", () => resize(!invitation.matches(".large")));
  byId("admit").addEventListener("click", () => lectern.change({ open: true, code: "renew" }));
  lectern.onChange(({ code, code_has_expired, open, handouts }) => {
    if (handouts.length !== handoutCount) resize(handouts.length === 1);
    handoutCount = handouts.length;
    if (code !== pictured) draw(code);
    byId("code").textContent = spaced(code);
    const problem = !open ? "Closed to new pupils." : code_has_expired ? "It has expired." : "";
    byId("door-note").textContent = problem;
    invitation.classList.toggle("shut", Boolean(problem));
    if (!problem && byId("admit").matches(":focus")) byId("resize").focus();
    Object.assign(byId("admit"), { hidden: !problem, textContent: open ? "Renew" : "Open" });
  });
}

/** @type {(lectern: Lectern, projector: Projector) => void} */
function offerAttention(lectern, projector) {
  const buttons = [byId("attend"), byId("stage-attend")];
  async function toggle() {
    const attention = !lectern.outline.get()?.attention;
    await lectern.change({ attention });
    if (attention) projector.mine();
  }
  for (const button of buttons)
    button.addEventListener("click", ({ detail }) => detail > 1 || toggle());
  byId("open-mine").addEventListener("click", () => projector.mine());
  lectern.onChange(({ attention }) => {
    for (const button of buttons) {
      button.textContent = attention ? "Let pupils work" : "Ask for attention";
      button.classList.toggle("primary", attention);
    }
    byId("attending").textContent = attention ? "Pupils' boards are held, and they see yours." : "";
  });
}

/** @param {Lectern} lectern */
function offerHidingNames({ hidesNames }) {
  for (const name of ["hide-names", "stage-hide-names"]) {
    const box = byId(name, HTMLInputElement);
    box.addEventListener("change", () => hidesNames.set(box.checked));
    hidesNames.watch((checked) => Object.assign(box, { checked }));
  }
}

/** @param {Lectern} lectern */
function showConnection({ socket, id }) {
  const update = batched(BRIEF, () => {
    const reason = socket.state.get().reason ?? "Connection lost. Reconnecting…";
    byId("connection").textContent = socket.isCutOff ? sentence(reason) : "";
    byId("wall").classList.toggle("stale", socket.isCutOff);
  });
  socket.state.onChange(({ name }) => {
    update();
    if (name !== "ended") return;
    forgetClass(id);
    end("This class has been deleted", "Its pupils' names, boards and results have gone with it.");
  });
}

manageDialogs();
toastRefusals();
for (const button of all("[data-opens]"))
  button.addEventListener("click", () => openDialog(button.dataset.opens ?? ""));

if (id) {
  const lectern = new Lectern(root, id);
  const projector = new Projector(lectern);
  for (const part of [showTitle, showInvitation, showConnection]) part(lectern);
  for (const part of [offerHandouts, offerHidingNames, manageClass]) part(lectern);
  offerLink(lectern, isNew);
  offerAttention(lectern, projector);
  showTiles(lectern, projector);
  guardPresses();
} else {
  const advice =
    "Open it with the teacher's link. In the browser where you started the class, that is under Class. If you have lost both, whoever runs this server can give you a new link.";
  end("This browser does not know that class", advice);
}
