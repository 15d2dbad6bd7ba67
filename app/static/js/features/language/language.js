/** The choice of language. The server keeps it in a cookie, and sends the page anew. */

import { sentence } from "../../core/words.js";
import { request } from "../../net/http.js";
import { all, byId, draw, saying } from "../page/dom.js";
import { onPress } from "../page/presses.js";
import { reloadAfter } from "../page/reloading.js";

export function setUp() {
  const { address = "" } = byId("languages").dataset;
  for (const button of /** @type {HTMLButtonElement[]} */ (all("#languages button"))) {
    const body = new URLSearchParams({ language: button.value });
    onPress(button, () =>
      reloadAfter(() => request(address, { method: "POST", body })).catch(({ message }) =>
        draw("language-problem", saying(sentence(message))),
      ),
    );
  }
}
