import { byId, element } from "../ui/dom.js";
import { SHORTCUTS } from "../ui/keys.js";

export function setUp() {
  for (const [keys, , description] of SHORTCUTS) {
    const shown = keys.slice(0, 2).map((key) => element("kbd", {}, key));
    const row = [element("dt", {}, description), element("dd", {}, ...shown)];
    byId("shortcuts").append(element("div", {}, ...row));
  }
  return () => {};
}
