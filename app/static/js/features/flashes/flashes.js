/** Guards the screen against flashing, and says so the first time. It loads after the first cells. */
/** @import {App} from "../../main.js" */
import { t, tc } from "../../core/words.js";
import { FlashGuard } from "../../render/flashes.js";
import { softensFlashes } from "../board/flashing.js";
import { toast } from "../page/toast.js";

/** @param {App} app */
export function setUp({ stage, commands }) {
  softensFlashes.watch((isOn) => {
    stage.flashGuard = isOn ? new FlashGuard() : null;
    stage.redraw();
  });
  stage.layers.add(function explain() {
    if (!stage.picture.isBlended) return;
    stage.layers.delete(explain);
    const change = {
      label: tc("button: change the setting", "Change"),
      run: () => commands.run("look"),
    };
    toast(t("This pattern flashes, so its frames are being blended."), change);
  });
}
