import { byId } from "../page/dom.js";
import { setUp } from "./language.js";

setUp();

const footer = byId("language-footer");
footer.addEventListener("toggle", () => footer.scrollIntoView({ block: "nearest" }));
