/** @import {App} from "../../main.js" */
/** @import {Source} from "../../tools/ghost.js" */

import { LIFE, parseRule } from "../../core/grid.js";
import { joined, t } from "../../core/words.js";
import { jsonOf, libraryPath, noticeOf, Refusal } from "../../net/http.js";
import { clipboardText, copyText } from "../page/clipboard.js";
import { closeSheets } from "../page/panels.js";
import { hideToast, toast } from "../page/toast.js";
import { keepClip, recentClips } from "./clips.js";

// The header of an RLE with no live cells.
const EMPTY = /^x = 0, y = 0\b/m;
// A picture or a spreadsheet says nothing of its rule.
const NAMES_A_RULE = /rule|#[rn]\b|life/i;
const LARGEST_POST = 1_000_000;
const LARGEST_RULE_FILE = 20_000_000; // bytes

/** @type {(content: Blob | string) => boolean} Some systems call a pattern `image/rle`. */
const isPicture = (content) =>
  content instanceof Blob && /^image\/(png|jpeg|gif|webp|avif|hei|bmp|tiff|svg)/.test(content.type);

/** Patterns on their way in and out: files, drops, the clipboard and the library. */
export class Transfer {
  /** The last thing copied here, for browsers that will not let a button read the clipboard. */
  #copied = "";
  /** @type {() => unknown} */
  #withdrawOffer = () => {};
  #app;

  /** @param {Pick<App, "session" | "tools" | "features">} app */
  constructor(app) {
    this.#app = app;
    app.tools.ghost.load.onChange(() => this.#withdrawOffer());
    addEventListener("dragover", (event) => app.session.can("edit") && event.preventDefault());
    addEventListener("drop", (event) => this.#receive(event, event.dataTransfer));
    addEventListener("paste", (event) => this.#receive(event, event.clipboardData));
  }

  /**
   * Replaces the board with a file. A picture is never uploaded.
   * @param {Blob | string} content
   */
  async open(content) {
    hideToast();
    if (isPicture(content)) return this.#app.features.open("stencil", content);
    if (await this.#asksWhich(content, (text) => this.open(text))) return;
    if (await this.#takesRule(content)) return;
    await this.#app.session.api.upload("PUT", "pattern", content);
    this.#app.tools.ghost.load.set(null);
    closeSheets();
  }

  /**
   * Floats a pattern over the board. Text is opened instead, if nobody has put anything there.
   * @param {Source} source
   */
  async offer(source, { floats = false } = {}) {
    const { session, tools } = this.#app;
    hideToast();
    const offerOne = (/** @type {string} */ pattern) => this.offer({ pattern });
    if ("pattern" in source && (await this.#asksWhich(source.pattern, offerOne))) return;
    if ("pattern" in source && (await this.#takesRule(source.pattern))) return;
    const status = session.status.get();
    const [route, options] =
      "library" in source
        ? [`library/${libraryPath(source.library)}/preview`]
        : ["previews", { method: "POST", body: source.pattern }];
    const whole = await this.#read(route, options);
    const preview = (!status.marks && whole.unmarked) || whole;
    const [theirs, ours] = [parseRule(preview.rule), parseRule(status.rule)];
    const isSameRule = theirs.name === ours.name && [ours.suffix, ""].includes(theirs.suffix);
    const suitsAny =
      "pattern" in source && preview.rule === LIFE && !NAMES_A_RULE.test(source.pattern);
    const suits = suitsAny || (isSameRule && Boolean(status.marks || !preview.full_rule));
    const isRule = "pattern" in source && source.pattern.includes("@RULE");
    if (!preview.width && !isRule) return toast(t("That pattern has no live cells."));
    const isUntouched = !session.frame.get()?.bounds && status.full_rule === LIFE;
    closeSheets();
    if ("pattern" in source && !floats && (session.isWelcome || (isUntouched && !suits))) {
      await session.send({ type: "load", ...source });
      return;
    }
    tools.ghost.pickUp(source, preview);
    const open = { label: t("Open it instead"), run: () => this.openGhost() };
    if (!suits)
      this.#withdrawOffer = toast(
        isSameRule
          ? t("This pattern has marks, which will be left out on this board.")
          : t("This pattern is for {rule}, which is not this board's rule.", {
              rule: preview.full_rule ?? preview.rule,
            }),
        open,
      );
    else if (preview.notices.length) toast(joined(...preview.notices));
  }

  openGhost() {
    const { session, tools } = this.#app;
    const source = tools.ghost.load.get()?.source;
    tools.ghost.load.set(null);
    if (source) session.send({ type: "load", ...source });
  }

  /** Copies the selection, or the whole board, as RLE. */
  async copy({
    done = t("Copied as RLE."),
    wrap = async (/** @type {string} */ rle) => rle,
    query = this.#app.tools.selection.query(),
  } = {}) {
    const file = this.#app.session.api.job(t("Copying…"), `pattern.rle${query}`);
    const text = file.then(async (response) => {
      const rle = await response.text();
      if (EMPTY.test(rle))
        throw new Refusal(t("Nothing is alive there, so the clipboard is as it was"));
      return rle;
    });
    const copied = await copyText(text.then(wrap));
    this.#copied = await text;
    keepClip(this.#copied);
    const outcome = copied ? done : t("Copied for this page only: the browser kept its clipboard.");
    toast(joined(outcome, noticeOf(await file)));
  }

  copyForForum() {
    const { session, tools } = this.#app;
    // Whatever has an apgcode is known at once, and anything else is not worth the wait.
    const signal = AbortSignal.timeout(1500);
    const found = session.api.call(`identity${tools.selection.query()}`, { signal });
    const caption = found.then(
      ({ name, speed, apgcode }) => [name, speed, apgcode].filter(Boolean).join(", "),
      () => "",
    );
    const post = async (/** @type {string} */ rle) =>
      `${await caption}\n[code]\n${rle}[/code]\n`.trimStart();
    return this.copy({ done: t("Copied for a forum."), wrap: post });
  }

  async copyApgcode() {
    const { session, tools } = this.#app;
    const found = session.api
      .job(t("Identifying…"), `identity${tools.selection.query()}`)
      .then(jsonOf);
    const code = found.then(({ apgcode }) => {
      if (/^x[spq]\d+_/.test(apgcode)) return apgcode;
      throw new Refusal(t("Only a two-state still life, oscillator or spaceship has an apgcode"));
    });
    toast(
      (await copyText(code))
        ? t("Copied {apgcode}.", { apgcode: (await code).slice(0, 60) })
        : t("The browser kept its clipboard."),
    );
  }

  async offerClips() {
    /** @param {string} text */
    const withPreview = (text) =>
      this.#read("previews", { method: "POST", body: text }).then(
        (preview) => ({ text, preview }),
        ({ message }) => ({ text, error: message }),
      );
    const choices = await Promise.all(recentClips().map(withPreview));
    if (!choices.length) return toast(t("What you copy or cut will be kept here, for any board."));
    const use = (/** @type {string} */ pattern) => this.offer({ pattern }, { floats: true });
    await this.#app.features.open("transfer/choose", {
      choices,
      use,
      about: t("What you last copied, newest first."),
    });
  }

  /** Says whether there was anything to paste. */
  async paste() {
    const text = await clipboardText();
    const picture = text === "" && (await clipboardPicture());
    if (picture) return this.open(picture).then(() => true);
    const pattern = text || this.#copied;
    if (pattern) await this.offer({ pattern });
    return Boolean(pattern);
  }

  /** @type {(route: string, options?: RequestInit) => Promise<any>} */
  #read(route, options) {
    const { api, setup, status, link } = this.#app.session;
    // The text may name the rule file that this board has.
    const id = status.get().has_file && link.get()?.watchId;
    const board = id ? `${route.includes("?") ? "&" : "?"}session=${id}` : "";
    return api.jobs.run(t("Reading…"), `${setup.root}api`, route + board, options).then(jsonOf);
  }

  /**
   * A rule file that comes with no pattern changes the board's rule, and leaves its cells.
   * @param {Blob | string} content
   */
  async #takesRule(content) {
    const reader = new FileReader(); // which, unlike `text()`, heeds a byte order mark
    reader.readAsText(new Blob([content]).slice(0, LARGEST_RULE_FILE));
    await new Promise((resolve) => reader.addEventListener("loadend", resolve));
    const text = String(reader.result);
    if (!text.includes("@RULE") || this.#app.session.isWelcome) return false;
    const { width } = await this.#read("previews", { method: "POST", body: content });
    if (!width) await this.#app.features.open("world", text);
    return !width;
  }

  /**
   * If a post holds several patterns, shows them, and has `use` called with the one that is chosen.
   * @type {(body: Blob | string, use: (text: string) => unknown) => Promise<boolean>}
   */
  async #asksWhich(body, use) {
    if (body === this.#copied || new Blob([body]).size > LARGEST_POST) return false;
    const post = await this.#read("choices", { method: "POST", body });
    const useWithRules = (/** @type {string} */ text) => use(text + post.rules);
    if (post.choices.length)
      await this.#app.features.open("transfer/choose", { ...post, use: useWithRules });
    return post.choices.length > 0;
  }

  /** @param {File[]} files one pattern, and the rule files that it needs */
  #openTogether(files) {
    const rules = files.filter(({ name }) => /\.rule$/i.test(name));
    const [pattern, ...others] = files.filter((file) => !rules.includes(file));
    if (!pattern || others.length || /\.(gz|zip)$/i.test(pattern.name))
      toast(t("Drop one file at a time."));
    else this.open(new Blob([pattern, ...rules.flatMap((rule) => ["\n", rule])]));
  }

  /** @type {(event: Event, data: DataTransfer | null) => void} */
  #receive(event, data) {
    if (!this.#app.session.can("edit")) return;
    const [file, pattern] = [data?.files[0], data?.getData("text/plain")];
    if (!file && event.target instanceof Element && event.target.closest("input, textarea")) return;
    event.preventDefault();
    // A spreadsheet's cells come with a picture of them.
    const meansText = pattern && file && isPicture(file) && event.type === "paste";
    if (data?.items[0]?.webkitGetAsEntry?.()?.isDirectory) {
      toast(t("That is a folder. Open it, and drop one pattern file from inside."));
    } else if (data && data.files.length > 1) this.#openTogether([...data.files]);
    else if (file && !meansText) this.open(file);
    else if (pattern) this.offer({ pattern });
  }
}

async function clipboardPicture() {
  const [item] = await navigator.clipboard.read().catch(() => []);
  return item?.types.includes("image/png") && item.getType("image/png");
}
