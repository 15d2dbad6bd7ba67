/** The board's page: its parts, the features that come with it, and those that a board calls for. */

import { Board } from "./core/board.js";
import { Camera } from "./core/camera.js";
import { carryOver } from "./features/board/carrying.js";
import { keepColoured } from "./features/board/colouring.js";
import { Features } from "./features/board/features.js";
import { tellNews } from "./features/board/news.js";
import { takeUpOpenings } from "./features/board/opening.js";
import { Viewport } from "./features/board/viewport.js";
import { rememberViews } from "./features/board/views.js";
import { trackRecent } from "./features/boards/recents.js";
import { drawButtons } from "./features/commands/buttons.js";
import { Commands } from "./features/commands/commands.js";
import { listenForKeys } from "./features/commands/keyboard.js";
import { manageMenu } from "./features/commands/menu.js";
import { offerNotes } from "./features/notes/offer.js";
import { byId } from "./features/page/dom.js";
import { managePanels } from "./features/page/panels.js";
import { guardPresses } from "./features/page/presses.js";
import { manageToasts } from "./features/page/toast.js";
import { followLeaders } from "./features/people/following.js";
import { Presence } from "./features/people/presence.js";
import { managePresenting } from "./features/presenting/presenting.js";
import { showStatus } from "./features/status/status.js";
import { Transfer } from "./features/transfer/transfer.js";
import { asPresenter } from "./net/presenting.js";
import { Session } from "./net/session.js";
import { remembered } from "./net/storage.js";
import { Stage } from "./render/stage.js";
import { Tools } from "./tools/tools.js";

/**
 * @typedef {object} App The parts of the page.
 * @property {Session} session
 * @property {Camera} camera
 * @property {Board} board
 * @property {Stage} stage
 * @property {Viewport} viewport
 * @property {Tools} tools
 * @property {Features} features
 * @property {Commands} commands
 * @property {Transfer} transfer
 * @property {Presence} presence
 * @property {typeof preferences} preferences
 */

const preferences = {
  name: remembered("name", ""),
  density: remembered("density", 0.35),
  stepSize: remembered("stepSize", 1, { perTab: true }),
};

const setup = asPresenter(JSON.parse(document.body.dataset.setup ?? ""));
const session = Session.open(setup);
const [camera, board] = [new Camera(), new Board()];
const stage = new Stage(byId("board", HTMLCanvasElement), camera, board);
const core = { session, camera, board, stage, preferences };
const viewport = new Viewport(core);
const tools = new Tools(core);
const features = new Features(session, () => app);
const commands = new Commands(() => app);
const transfer = new Transfer({ session, tools, features });
const presence = new Presence({ ...core, tools, viewport });

/** @type {App} */
export const app = { ...core, viewport, tools, features, commands, transfer, presence };

managePanels();
manageToasts();
guardPresses();
keepColoured(app);
drawButtons(app);
manageMenu(app);
listenForKeys(app);
showStatus(app);
followLeaders(app);
managePresenting(app);
tellNews(app);
takeUpOpenings(app);
offerNotes(app);
rememberViews(app);
carryOver(app);
trackRecent(app);
viewport.showLinkedView(); // only now are the controls there, which it must keep clear of

features.whenNeeded("tour", () => setup.role === "tour");
features.whenNeeded("classroom/overlay", () => setup.inClass && setup.role !== "pupil");
features.whenNeeded("palette", () => session.status.get().palette);
features.whenNeeded("icons", () => session.status.get().icons);
features.whenNeeded("notes/labels", () => session.labels.get().labels.length);
features.whenNeeded("machine", () => session.labels.get().console);
features.whenNeeded("measure", () => tools.selection.rect.get());
features.whenNeeded("lanes", () => tools.held && session.can("edit"));

addEventListener("beforeunload", (event) => {
  if (session.outbox.size && !session.isUnsentSafe.get()) event.preventDefault();
});
