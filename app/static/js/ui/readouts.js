/** Everything on the page that only shows state: counters, banners, and which controls apply. */
/** @import {App} from "../main.js" */
import { describeWorld } from "../core/grid.js";
import { describeRate, grouped, RATES, stopFor } from "../core/numbers.js";
import { all, batched, byId, element, sentence } from "./dom.js";

const BRIEF = 400; // a jump or an outage shorter than this is not worth a banner

/** @param {App} app */
export function showState(app) {
  showCounters(app);
  showHint(app);
  showClock(app);
  showTools(app);
  showConnection(app);
  showJobs(app);
  showCompany(app);
}

/**
 * Groups of digits are spaced by style, so the text is still a plain number.
 * @type {(id: string, number: bigint) => void}
 */
function showNumber(id, number) {
  const counter = byId(id);
  const groups = grouped(number).split(",");
  if (groups.length !== counter.childElementCount) {
    counter.replaceChildren(...groups.map((digits) => element("span", {}, digits)));
  }
  groups.forEach((digits, index) => {
    const text = /** @type {Text} */ (counter.children[index].firstChild);
    if (text.data !== digits) text.data = digits;
  });
}

/** @param {App} app */
function showCounters({ session, tools, camera }) {
  session.frame.onChange((frame) => {
    if (!frame) return;
    showNumber("generation", frame.generation);
    showNumber("population", frame.population);
  });
  session.status.onChange(({ title, full_rule, problem }) => {
    byId("world-summary").textContent = problem ? "Not open" : describeWorld(full_rule);
    byId("title").textContent = title || "Lifecast";
    document.title = title ? `${title} · Lifecast` : "Lifecast";
  });
  function showPointer() {
    const cell = tools.pointer.get();
    const state = cell && session.status.get().palette && !camera.zoom && tools.pen.nameAt(cell);
    const parts = cell ? [state, `x ${grouped(cell.x)}`, `y ${grouped(cell.y)}`] : [];
    byId("coordinates").textContent = parts.filter(Boolean).join("   ");
  }
  tools.pointer.onChange(showPointer);
  session.frame.onChange(() => session.status.get().palette && showPointer());
}

/** The front page's, until its visitor has played a board of their own. */
function showHint(/** @type {App} */ { session }) {
  session.status.onChange(({ playing }) => {
    if (playing && !session.isWelcome) byId("hint").hidden = true;
    byId("hint-text").textContent = playing ? "Draw to make it yours." : "Draw, then press Play.";
  });
}

/** @param {App} app */
function showClock({ session, stepSize }) {
  stepSize.watch((size) => {
    const short = size.toLocaleString("en", { notation: "compact" });
    all("[data-action=step] span")[0].textContent = size > 1 ? `Step ${short}` : "Step";
  });
  const speed = byId("speed", HTMLInputElement);
  let timer = 0;
  speed.max = String(RATES.length - 1);
  function showControls() {
    const { playing, rate } = session.expected;
    if (!speed.matches(":active")) speed.value = String(stopFor(rate));
    speed.ariaValueText = describeRate(rate);
    byId("speed-value").textContent = describeRate(rate);
    showRunning(playing || !byId("jump").hidden);
  }
  session.outbox.commands.onChange(showControls);
  session.status.watch(({ jump, problem }) => {
    clearTimeout(timer);
    byId("jump").hidden = true;
    showControls();
    if (jump === null || problem) return;
    timer = setTimeout(() => {
      byId("jump-text").textContent = `Going to ${grouped(BigInt(jump))}`;
      byId("jump").hidden = false;
      showControls();
    }, BRIEF);
  });
  session.frame.onChange((frame) => {
    const { jump, start } = session.status.get();
    if (!frame || jump === null) return;
    const [done, whole] = [frame.generation, BigInt(jump)].map((at) => Number(at - BigInt(start)));
    byId("jump-progress", HTMLProgressElement).value = Math.min(done / (whole || 1), 1);
  });
}

/** @param {boolean} running */
function showRunning(running) {
  byId("play-label").textContent = running ? "Pause" : "Play";
  byId("play-icon").setAttribute("href", running ? "#icon-pause" : "#icon-play");
}

/** @type {(action: string, on: boolean) => void} */
function showPressed(action, on) {
  for (const button of all(`[data-action="${action}"]`)) button.ariaPressed = String(on);
}

/** @param {App} app */
function showTools({ tools, viewport }) {
  const showMode = () => {
    const mode = tools.picker.get() ? "pick" : tools.mode.get();
    for (const name of ["draw", "pan", "select", "pick"]) showPressed(name, name === mode);
  };
  tools.mode.watch(showMode);
  tools.picker.onChange(showMode);
  viewport.autoFit.watch((on) => showPressed("autoFit", on));
  const showBars = () => {
    byId("ghost-bar").hidden = tools.held !== tools.ghost;
    byId("selection-bar").hidden = tools.held !== tools.selection;
    byId("select-bar").hidden = tools.held !== null || tools.mode.get() !== "select";
  };
  tools.mode.onChange(showBars);
  tools.caret.description.onChange((text) => {
    byId("spoken").textContent = text;
  });
  tools.ghost.load.onChange(showBars);
  tools.selection.rect.onChange(showBars);
}

/** @param {App} app */
function showConnection({ session }) {
  function update() {
    const { name, reason } = session.socket.state.get();
    const { saving, problem } = session.status.get();
    const isKept = session.setup.canEdit && session.setup.role !== "tour";
    const safety = session.isUnsentSafe
      ? " will be kept."
      : " will be sent if this page stays open.";
    const promise = isKept ? ` What you draw${safety}` : "";
    const unsaved = "Changes are not being saved: the server's storage has failed. Still trying…";
    const text = {
      open: saving ? (problem ?? "") : unsaved,
      connecting: "",
      silent: `The server is not answering…${promise}`,
      retrying: reason ?? `Connection lost. Reconnecting…${promise}`,
      ended: reason ?? "",
    }[name];
    byId("connection").textContent = text && sentence(text);
    document.body.dataset.connection = name;
  }
  const updateSoon = batched(BRIEF, update);
  session.socket.state.onChange(({ name }) => (name === "retrying" ? updateSoon() : update()));
  session.status.onChange(update);
  session.outbox.commands.onChange(() => session.socket.isCutOff && updateSoon());
}

/** @param {App} app */
function showJobs({ session }) {
  session.api.jobs.slow.onChange((jobs) => {
    const job = jobs.at(-1);
    byId("job").hidden = !job;
    if (!job) return;
    byId("job-text").textContent = `${job.label}…`;
    if (job.done === null) byId("job-progress").removeAttribute("value");
    else byId("job-progress", HTMLProgressElement).value = job.done;
    byId("job-cancel").onclick = job.cancel;
  });
}

/** @param {App} app */
function showCompany({ company }) {
  company.roster.watch(({ count }) => {
    byId("people-button").hidden = count < 2;
    byId("people-count").textContent = `${count} here`;
    byId("projector-count").textContent = count > 1 ? `${count - 1} joined` : "Scan to watch";
  });
  function showGuide() {
    const [who, isFollowing] = [company.guide.get(), company.following.get() !== null];
    byId("following").hidden = !isFollowing;
    byId("following-text").textContent = `Following ${company.nameOf(who)}`;
    byId("follow").hidden = isFollowing || who === null;
    byId("follow").textContent = `Follow ${company.nameOf(who)} again`;
  }
  for (const value of [company.guide, company.following, company.roster]) value.onChange(showGuide);
}
