/** @import {Session} from "../../net/session.js" */
/** @import {Look, Styled} from "../../render/theme.js" */
import { requestJson } from "../../net/http.js";

/** @type {{offered: string[], colours: Record<string, Styled["colours"]>} | undefined} */
let known;

/** @param {Session} session */
export async function palettesOf({ setup }) {
  known ??= await requestJson(`${setup.root}api/palettes`);
  return /** @type {NonNullable<typeof known>} */ (known);
}

/** @type {(session: Session, look: Look) => Promise<Styled>} */
export const styled = async (session, look) => ({
  look,
  colours: (await palettesOf(session)).colours[look.palette],
});
