/**
 * Writes the plainest kind of video, which is what phones and chat apps take: H.264's baseline
 * profile from the browser's encoder, in an MP4 file (ISO/IEC 14496-12) that has its index first.
 */
import { pause } from "../../core/timing.js";
import { t } from "../../core/words.js";
import { Refusal } from "../../net/http.js";

const CODEC = "avc1.42E028";
const BITS_A_PIXEL = 5; // each second
// Milliseconds. Chat apps expect a steady rate, so a longer frame is repeated.
const BEAT = 50;
const KEY_EVERY = 40;

export class Video {
  /** @type {{bytes: Uint8Array<ArrayBuffer>, isKey: boolean}[]} */
  #samples = [];
  /** @type {number[]} the stream's parameter sets */
  #parameters = [];
  #beats = 0;
  #encoder = new VideoEncoder({
    output: (chunk, about) => {
      const bytes = new Uint8Array(chunk.byteLength);
      chunk.copyTo(bytes);
      this.#samples.push({ bytes, isKey: chunk.type === "key" });
      const description = about?.decoderConfig?.description;
      if (description)
        this.#parameters = [...new Uint8Array(/** @type {ArrayBuffer} */ (description))];
    },
    error: () => {}, // the next call throws
  });

  /** @param {HTMLCanvasElement} canvas whose sides are even */
  static async settingsFor(canvas) {
    if (!isSecureContext)
      throw new Refusal(t("A video needs an https address. Make a GIF instead."));
    const { width, height } = canvas;
    const bitrate = Math.max(BITS_A_PIXEL * width * height, 500_000);
    const settings = { codec: CODEC, width, height, bitrate, framerate: 1000 / BEAT };
    if (!(await globalThis.VideoEncoder?.isConfigSupported(settings))?.supported)
      throw new Refusal(t("This browser cannot make a video. Make a GIF instead."));
    return settings;
  }

  /** @param {HTMLCanvasElement} canvas @param {VideoEncoderConfig} settings */
  constructor(canvas, settings) {
    this.canvas = canvas;
    this.#encoder.configure(settings);
  }

  /** @param {number} milliseconds for which what is now on the canvas is shown */
  async add(milliseconds) {
    for (let beat = 0; beat < Math.round(milliseconds / BEAT); beat++, this.#beats++) {
      const timing = { timestamp: 1000 * BEAT * this.#beats, duration: 1000 * BEAT };
      const frame = new VideoFrame(this.canvas, timing);
      this.#encoder.encode(frame, { keyFrame: this.#beats % KEY_EVERY === 0 });
      frame.close();
      while (this.#encoder.encodeQueueSize > 4) await pause(4);
    }
  }

  async finish() {
    await this.#encoder.flush();
    const kind = box("ftyp", text("isom"), longs(512), text("isomiso2avc1mp41"));
    const start = kind.length + this.#index(0).length + 8;
    const data = this.#samples.map(({ bytes }) => bytes);
    const size = data.reduce((sum, bytes) => sum + bytes.length, 8);
    const head = Uint8Array.from([kind, this.#index(start), longs(size), text("mdat")].flat());
    return new Blob([head, ...data], { type: "video/mp4" });
  }

  close() {
    if (this.#encoder.state !== "closed") this.#encoder.close();
  }

  /** @param {number} start where in the file the samples begin, all in one chunk */
  #index(start) {
    const [{ width, height }, samples] = [this.canvas, this.#samples];
    const [count, duration] = [samples.length, samples.length * BEAT];
    const keys = samples.flatMap(({ isKey }, at) => (isKey ? [at + 1] : []));
    const picture = box(
      "avc1",
      longs(0, 1, 0, 0, 0, 0, (width << 16) | height, 72 << 16, 72 << 16, 0),
      [0, 1, ...Array(32).fill(0), 0, 24, 255, 255], // a frame a sample, no name, 24 bits deep
      box("avcC", this.#parameters),
    );
    const table = box(
      "stbl",
      box("stsd", longs(0, 1), picture),
      box("stts", longs(0, 1, count, BEAT)),
      box("stss", longs(0, keys.length, ...keys)),
      box("stsc", longs(0, 1, 1, count, 1)),
      box("stsz", longs(0, 0, count, ...samples.map(({ bytes }) => bytes.length))),
      box("stco", longs(0, 1, start)),
    );
    const isInThisFile = box("dinf", box("dref", longs(0, 1), box("url ", longs(1))));
    const media = box(
      "mdia",
      box("mdhd", longs(0, 0, 0, 1000, duration, NO_LANGUAGE << 16)),
      box("hdlr", longs(0, 0), text("vide"), longs(0, 0, 0), [0]),
      box("minf", box("vmhd", longs(1, 0, 0)), isInThisFile, table),
    );
    const track = longs(3, 0, 0, 1, 0, duration, 0, 0, 0, 0, ...UPRIGHT, width << 16, height << 16);
    const movie = longs(
      0,
      0,
      0,
      1000,
      duration,
      ONE,
      1 << 24,
      0,
      0,
      ...UPRIGHT,
      0,
      0,
      0,
      0,
      0,
      0,
      2,
    );
    return box("moov", box("mvhd", movie), box("trak", box("tkhd", track), media));
  }
}

const ONE = 1 << 16;
const UPRIGHT = [ONE, 0, 0, 0, ONE, 0, 0, 0, 1 << 30];
const NO_LANGUAGE = 0x55c4;

const text = (/** @type {string} */ letters) => [...new TextEncoder().encode(letters)];
const longs = (/** @type {number[]} */ ...numbers) =>
  numbers.flatMap((number) => [24, 16, 8, 0].map((shift) => (number >>> shift) & 255));

/** @type {(name: string, ...parts: number[][]) => number[]} */
function box(name, ...parts) {
  const content = parts.flat();
  return [...longs(8 + content.length), ...text(name), ...content];
}
