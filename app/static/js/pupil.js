/** The board's page, for a pupil. */
import { setUp } from "./features/pupil/pupil.js";
import { app } from "./main.js";

export { app };

setUp(app);
