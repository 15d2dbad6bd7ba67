/** @import {Frame} from "../core/frame.js" */

/**
 * Frames arrive unevenly, so two may fall between one paint and the next. The second waits for
 * the paint after, instead of making the first one go unseen. No frame waits behind another.
 */
export class Pacer {
  /** @type {Frame | null} */
  #held = null;
  #unpainted = false;
  #show;

  /** @param {(frame: Frame) => void} show */
  constructor(show) {
    this.#show = show;
  }

  /** @param {Frame} frame */
  add(frame) {
    this.flush();
    this.#held = frame;
    if (!this.#unpainted) this.flush();
  }

  flush() {
    const frame = this.#held;
    if (!frame) return;
    this.#held = null;
    this.#show(frame);
    if (this.#unpainted) return;
    this.#unpainted = true;
    // Showing has asked for a paint, so this comes after it.
    requestAnimationFrame(() => {
      this.#unpainted = false;
      this.flush();
    });
  }
}
