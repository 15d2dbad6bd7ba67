"""WCAG 2.3.1, measured on the canvas's own pixels by counting, and not as the page's guard does."""

import numpy as np
import pytest
from PIL import Image, ImageSequence

import lifecast
from tests.support.patterns import soup
from tests.support.thinning import long

# Steps the board itself, and draws each generation at a set time, so that load changes nothing.
# Gives the largest share of the area whose pixels flash over three times in any one second.
MEASURE = """await (async () => {
  const {stage, session, camera} = app, [width, height] = [341, 256], turns = [];
  const linear = Array.from({length: 256}, (_, value) =>
    value <= 10 ? value / 3294.6 : ((value / 255 + 0.055) / 1.055) ** 2.4);
  const [peaks, ways] = [new Float32Array(width * height), new Int8Array(width * height)];
  const draw = stage.draw.bind(stage), start = performance.now();
  stage.draw = () => {};
  for (let frame = 0; frame < 2 * RATE; frame++) {
    const shown = session.frame.get().generation;
    await session.send({type: "step"});
    while (session.frame.get().generation === shown) await new Promise(requestAnimationFrame);
    draw(start + frame * 1000 / RATE);
    const {data} = stage.context.getImageData(
      (camera.width - width) >> 1, (camera.height - height) >> 1, width, height);
    turns.push(new Uint8Array(width * height));
    for (let at = 0; at < width * height; at++) {
      const light = 0.2126 * linear[data[4 * at]] + 0.7152 * linear[data[4 * at + 1]]
        + 0.0722 * linear[data[4 * at + 2]];
      const change = light - peaks[at];
      if (!frame || change * ways[at] > 0) peaks[at] = light;
      else if (Math.abs(change) >= 0.1 && Math.min(light, peaks[at]) < 0.8)
        [peaks[at], ways[at], turns[frame][at]] = [light, Math.sign(change), 1];
    }
  }
  const counts = new Int8Array(width * height);
  return Math.max(...turns.map((now, frame) => {
    const old = turns[frame - RATE];
    for (let at = 0; at < counts.length; at++) counts[at] += now[at] - (old ? old[at] : 0);
    return counts.filter((count) => count > 6).length / counts.length;
  }));
})()"""


def tiled(rows, rule):
    array = np.tile([[mark == "o" for mark in row] for row in rows], (30, 30))
    return lifecast.encode(lifecast.Pattern.from_array(array, f"{rule}:T{array.shape[1]},120"))


FIELDS = {
    "blinkers": tiled(["....", "ooo.", "....", "...."], "B3/S23"),
    # These dots never change, so their negative is shown in every other generation.
    "B0": tiled(["o.", "..", "o.", ".."], "B0/S0"),
}


def arrive(visit, server, pattern, **options):
    board = server.create(pattern)
    person = visit(board["url"], viewport={"width": 500, "height": 500}, **options)
    person.app("app.camera.goTo({x: ['1', 0], y: ['2', 0], scale: 6}, true)")
    person.until(lambda: person.app("app.stage.flashGuard !== null"))
    person.until(lambda: person.app("app.stage.picture.fills(app.camera)"))
    return person


@pytest.mark.parametrize(
    ("field", "rate", "scheme"),
    [
        ("blinkers", 15, "dark"),
        long("B0", 8, "light"),
        pytest.param("B0", 30, "dark", marks=pytest.mark.long),
    ],
)
def test_a_strobing_field_is_blended_unless_that_is_turned_off(visit, server, field, rate, scheme):
    person = arrive(visit, server, FIELDS[field], color_scheme=scheme)
    assert person.app(MEASURE.replace("RATE", str(rate))) == 0
    person.expect_text("toast", "frames are being blended")
    person.press("Change")
    person.page.wait_for_timeout(450)  # or the next press might be the second of a double one
    person.page.get_by_label("Soften flashing").uncheck()
    person.app("delete app.stage.draw")
    assert person.app(MEASURE.replace("RATE", str(rate))) > 0.25


def test_a_soup_and_slow_blinkers_stay_sharp(visit, server):
    for pattern, rate in [(lifecast.encode(soup(99, 99, "Life:T99,99")), 15), (FIELDS["B0"], 4)]:
        person = arrive(visit, server, pattern)
        person.app("app.stage.layers.add(() => window.blended ||= app.stage.picture.isBlended)")
        person.app(MEASURE.replace("RATE", str(rate)))
        assert person.app("window.blended") is False


def test_a_board_that_plays_is_blended_until_it_stops_and_so_is_its_gif(visit, server):
    person = arrive(visit, server, FIELDS["B0"])
    person.press("Play")
    person.until(lambda: person.app("app.stage.picture.isBlended"))
    person.page.wait_for_timeout(450)  # or the next press might be the second of a double one
    person.press("Pause")
    person.until(lambda: not person.app("app.stage.picture.isBlended"))
    person.open("More", "Download")
    person.page.get_by_label("Generations in the GIF").fill("20")
    person.press("Animated GIF")
    with person.page.expect_download() as file:
        person.press("Save GIF")
    frames = ImageSequence.Iterator(Image.open(file.value.path()))
    light = np.array([(np.array(frame.convert("L"))[50, :99] / 255) ** 2.2 for frame in frames])
    assert (np.abs(np.diff(light, axis=0)) >= 0.1).sum(
        axis=0
    ).max() == 4  # which start the blending
