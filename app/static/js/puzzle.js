/** The board's page, for a puzzle. */
import { setUp } from "./features/puzzle/puzzle.js";
import { app } from "./main.js";

export { app };

setUp(app);
