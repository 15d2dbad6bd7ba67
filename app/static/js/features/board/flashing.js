import { remembered } from "../../net/storage.js";

/** It is each person's own, and no board can turn it off. */
export const softensFlashes = remembered("softensFlashes", true);
