import { Board } from "./core/board.js";
import { Camera } from "./core/camera.js";
import { randomToken } from "./net/outbox.js";
import { Session } from "./net/session.js";
import { Stage } from "./render/stage.js";
import { Tools } from "./tools/tools.js";
import { createActions } from "./ui/actions.js";
import { Company } from "./ui/company.js";
import { byId } from "./ui/dom.js";
import { listenForKeys } from "./ui/keys.js";
import { remembered } from "./ui/memory.js";
import { tellNews } from "./ui/news.js";
import { greetPatterns } from "./ui/opening.js";
import { managePanels, openPanel, whenNeeded } from "./ui/panels.js";
import { asPresenter, manageAddress } from "./ui/presenting.js";
import { guardPresses } from "./ui/presses.js";
import { showState } from "./ui/readouts.js";
import { trackRecent } from "./ui/recents.js";
import { toastRefusals } from "./ui/toast.js";
import { Transfer } from "./ui/transfer.js";
import { Viewport } from "./ui/viewport.js";
import { rememberViews } from "./ui/views.js";

/**
 * @typedef {object} App The parts of the page.
 * @property {Session} session
 * @property {Camera} camera
 * @property {Board} board
 * @property {Stage} stage
 * @property {Viewport} viewport
 * @property {Tools} tools
 * @property {Transfer} transfer
 * @property {Company} company
 * @property {typeof presenting} presenting
 * @property {typeof name} name
 * @property {typeof density} density
 * @property {typeof stepSize} stepSize
 * @property {typeof colouring} colouring
 */

const setup = asPresenter(JSON.parse(document.body.dataset.setup ?? ""));
document.body.dataset.access = setup.canEdit ? "edit" : "watch";

const author = remembered("author", "");
author.set(author.get() || randomToken());
const name = remembered("name", "");
const density = remembered("density", 0.35);
const stepSize = remembered("stepSize", 1, { perTab: true });
const colouring = remembered("colouring", "age");

const session = Session.open(setup, author.get());
const [camera, board] = [new Camera(), new Board()];
const stage = new Stage(byId("board", HTMLCanvasElement), camera, board);
const core = { session, camera, board, stage, name, density, stepSize, colouring };
const viewport = new Viewport(core);
const tools = new Tools(core);
const transfer = new Transfer({ session, tools }, (name, detail) => openPanel(app, name, detail));
const company = new Company({ ...core, tools, viewport });
const presenting = manageAddress({ ...core, company, viewport });

/** @type {App} */
export const app = { ...core, viewport, tools, transfer, company, presenting };

showState(app);
listenForKeys(app, createActions(app));
managePanels(app);
guardPresses();
toastRefusals();
tellNews(app);
greetPatterns(app);
rememberViews(app);
if (!["embed", "pupil", "teacher"].includes(setup.role)) trackRecent(app);
if (setup.role === "tour") openPanel(app, "tour");

session.on("shutOut", () => {
  document.body.dataset.access = "none";
  tools.ghost.load.set(null);
  tools.selection.putBack();
  tools.use("pan");
});

const recolour = () => stage.recolour(colouring.get(), session.status.get());
let colouredFor = "null";
session.status.onChange(({ palette }) => {
  const colours = JSON.stringify(palette);
  if (colours !== colouredFor) recolour();
  colouredFor = colours;
});
colouring.watch(recolour);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", recolour);

whenNeeded(app, "palette", session.status, (status) => status.palette);
whenNeeded(app, "icons", session.status, (status) => status.icons);
whenNeeded(app, "labels", session.labels, ({ labels }) => labels.length);
whenNeeded(app, "machine", session.labels, ({ console }) => console);
whenNeeded(app, "measure", tools.selection.rect, Boolean);

addEventListener("beforeunload", (event) => {
  if (session.outbox.size && !session.isUnsentSafe) event.preventDefault();
});
