"""Downloads look like the screen."""

import base64
import io
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import lifecast
from tests.support.page import PHONE
from tests.support.patterns import soup
from tests.support.tables import DRIFT
from tests.support.thinning import thinned

SCREEN = """(() => {
  const {left, right, top, bottom} = app.camera.covered, {width, height} = app.camera;
  app.stage.draw();
  return [app.stage.canvas.toDataURL(), [left, top, width - right, height - bottom]];
})()"""
LABEL = b'#C [[ LABEL 4 4 16 "Ana" ]]\n'
BOARDS = {
    "walled": LABEL + lifecast.encode(soup(16, 12, "Life:P20,14")),
    "hexagons": LABEL + lifecast.encode(soup(12, 12, "B2/S34H:T14,14")),
    "icons": b"x = 3, y = 2, rule = Drift\nABA$BAB!\n" + DRIFT.encode(),
}


def screen_of(person):
    address, box = person.app(SCREEN)
    image = Image.open(io.BytesIO(base64.b64decode(address.partition(",")[2])))
    return np.array(image.convert("RGB").crop(box), int)


def download(person, button, kind):
    person.press(button)
    with person.page.expect_download() as file:
        person.press(f"Save {kind}")
    person.page.wait_for_timeout(450)  # or the next press might be the second of a double one
    return Path(file.value.path())


def difference(image, screen):
    return np.abs(np.array(image.convert("RGB"), int) - screen).max(axis=2)


def step(person, server, board, generation):
    server.command(board, "step")
    person.expect_counter("generation", generation)


@pytest.mark.parametrize("name", thinned(BOARDS, 3))
def test_a_png_and_each_frame_of_a_gif_are_the_screens_pixels(visit, server, name):
    board = server.create(BOARDS[name])
    server.command(
        board, "look", palette="blossom", colouring="trails" if name == "walled" else "age"
    )
    person = visit(board["url"], color_scheme="light", viewport={"width": 700, "height": 560})
    ready = {"hexagons": "app.camera.lattice.skew", "icons": "app.stage.icons.get() !== null"}
    person.until(lambda: person.app(ready.get(name, "app.stage.scenery.size")))
    for generation in range(1, 5):
        step(person, server, board, generation)
    person.open("More", "Download")
    person.page.get_by_label("Generations in the GIF").fill("3")
    assert difference(Image.open(download(person, "PNG", "PNG")), screen_of(person)).max() <= 2
    film = Image.open(download(person, "Animated GIF", "GIF"))
    assert film.n_frames == 3
    for frame in range(3):
        film.seek(frame)
        wrong = difference(film, screen_of(person))
        assert (wrong.max() < 48, (wrong > 2).mean() < 0.02) == (True, True)  # it has 256 colours
        step(person, server, board, 5 + frame)


def test_a_drawing_that_has_died_is_offered_as_a_replay_and_starts_the_gif(visit, server):
    board = server.create()
    server.command(board, "set", cells=[[n, n] for n in range(200, 205)])
    server.command(board, "goto", generation=50)
    person = visit(board["watch_url"], viewport={"width": 500, "height": 500})
    person.expect_text("toast", "Press Replay")
    person.open("More", "Download")
    person.page.get_by_label("Generations in the GIF").fill("3")
    film, areas = Image.open(download(person, "Animated GIF", "GIF")), []
    for frame in range(3):
        film.seek(frame)
        areas.append((np.array(film.convert("L")) > 110).sum())
    assert [5 * area / areas[0] for area in areas] == pytest.approx([5, 3, 1], abs=0.2)


def test_a_gif_keeps_a_followed_spaceship_where_it_is(visit, server):
    person = visit(
        server.create(b"bo2bo$o$o3bo$4o!")["url"], viewport={"width": 320, "height": 480}
    )
    person.press("More", "Follow a spaceship")
    person.expect_text("chasing", "c/2")
    person.open("More", "Download")
    person.page.get_by_label("Generations in the GIF").fill("41")
    film, middles = Image.open(download(person, "Animated GIF", "GIF")), []
    for frame in (0, 40):
        film.seek(frame)
        middles.append(np.argwhere(np.array(film.convert("L")) > 110).mean(axis=0))
    assert middles[1] == pytest.approx(middles[0], abs=8)


def test_a_selection_beyond_the_screen_is_pictured_whole(visit, server):
    person = visit(server.create(b"o398bo99$o398bo!")["url"] + "#view=0,0,10,10")
    person.app("app.tools.selection.select({x: 0n, y: 0n, width: 400n, height: 100n})")
    person.app("app.commands.run('export')")
    image = Image.open(download(person, "PNG", "PNG")).convert("L")
    lit = np.argwhere(np.array(image)[2::5, 2::5] > 128).tolist()
    assert (image.size, lit) == ((2000, 500), [[0, 0], [0, 399], [99, 0], [99, 399]])


def test_a_video_is_a_plain_h264_mp4_that_plays_what_a_phone_showed(visit, server):
    person = visit(server.create(BOARDS["walled"])["url"], **PHONE)
    person.open("More", "Download")
    settings = "{codec: 'avc1.42E028', width: 640, height: 480}"
    if not person.app(f"(await VideoEncoder.isConfigSupported({settings})).supported"):
        pytest.skip("this build of Chromium has no H.264 encoder")
    person.page.get_by_label("Generations in the GIF").fill("11")
    file = download(person, "Video", "MP4").read_bytes()
    boxes, at = [], 0
    while at < len(file):
        boxes.append(file[at + 4 : at + 8])
        at += int.from_bytes(file[at : at + 4])
    assert (boxes, at, file.partition(b"avcC")[2][1]) == (
        [b"ftyp", b"moov", b"mdat"],
        len(file),
        66,
    )
    seconds, address = person.page.locator("#video").evaluate("""async (video) => {
      video.pause();
      await new Promise((done) => { video.onseeked = done; video.currentTime = 0.5; });
      const canvas = document.createElement("canvas");
      Object.assign(canvas, {width: video.videoWidth, height: video.videoHeight});
      canvas.getContext("2d").drawImage(video, 0, 0);
      return [video.duration, canvas.toDataURL()];
    }""")
    shown, screen = Image.open(io.BytesIO(base64.b64decode(address[22:]))), screen_of(person)
    assert seconds == 1.5
    assert (difference(shown.resize(screen.shape[1::-1]), screen) > 60).mean() < 0.03


def test_a_video_on_plain_http_says_what_it_needs(visit, server):
    person = visit(server.create(b"3o!")["url"].replace("127.0.0.1", "lifecast.test"))
    person.open("More", "Download")
    person.press("Video")
    person.expect_text("toast", "needs an https address")
