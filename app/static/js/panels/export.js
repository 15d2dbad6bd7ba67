/** @import {App} from "../main.js" */
import { areaOf } from "../core/geometry.js";
import { randomToken } from "../net/outbox.js";
import { all, byId, download, onSubmit } from "../ui/dom.js";

const LARGEST_PICTURE = 2048;

/** @param {App} app */
export function setUp({ session, camera, tools }) {
  /** @type {(extension: string, query: string) => Promise<void>} */
  async function save(extension, query) {
    const file = await session.fetch(`pattern.${extension}${query}`);
    download(await file.blob(), `${session.status.get().title || "lifecast"}.${extension}`);
  }
  const inView = () => tools.selection.query() || `?area=${areaOf(camera.clear())}`;

  for (const button of all("[data-format]")) {
    button.addEventListener("click", () =>
      save(button.dataset.format ?? "", tools.selection.query()),
    );
  }
  byId("save-png").addEventListener("click", () =>
    save("png", `${inView()}&width=${LARGEST_PICTURE}&height=${LARGEST_PICTURE}`),
  );

  onSubmit("gif-form", async () => {
    const [job, bar] = [randomToken(), byId("gif-progress", HTMLProgressElement)];
    const frames = byId("gif-frames", HTMLInputElement).valueAsNumber || 0;
    const poll = setInterval(async () => {
      bar.value = (await session.call(`progress?job=${job}`)).done ?? bar.value;
    }, 250);
    Object.assign(bar, { value: 0, hidden: false });
    await save("gif", `${inView()}&frames=${frames}&job=${job}`).finally(() => {
      clearInterval(poll);
      bar.hidden = true;
    });
  });

  return () => {
    byId("export-scope").hidden = !tools.selection.rect.get();
  };
}
