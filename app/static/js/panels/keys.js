import { COMMANDS } from "../ui/commands.js";
import { byId, element } from "../ui/dom.js";

export function setUp() {
  for (const { name, keys } of Object.values(COMMANDS)) {
    if (!keys) continue;
    const shown = keys.slice(0, 2).map((key) => element("kbd", {}, key));
    byId("shortcuts").append(
      element("div", {}, element("dt", {}, name), element("dd", {}, ...shown)),
    );
  }
  return () => {};
}
