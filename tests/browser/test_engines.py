"""The page's main work in WebKit, which is what iPhones have, and in Firefox."""

import io
import json

import pytest
from PIL import Image

from tests.support import engines
from tests.support.classes import Teacher
from tests.support.page import APP, COLOURS, PLACE
from tests.support.reference import GLIDER, normalised, picture, run
from tests.support.server import eventually
from tests.support.thinning import long

CONTROL, ENTER, ESCAPE = "\ue009", "\ue007", "\ue00c"
ROW = {(x, 0) for x in range(-3, 4)}


class Visitor:
    def __init__(self, browser):
        self.browser = browser

    def open(self, url):
        self.browser.go(url)
        eventually(lambda: self.browser.evaluate(f"{APP}.session.revision"))
        self.browser.evaluate(
            "addEventListener('error', (event) => (window.fault = event.message))"
        )

    def text(self, selector):
        return self.browser.evaluate(f"document.querySelector({selector!r}).textContent")

    def drag(self, *points):
        first, *rest = ({"type": "pointerMove", "x": int(x), "y": int(y)} for x, y in points)
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        self.browser.perform(
            {"type": "pointer", "id": "mouse", "actions": [first, down, *rest, up]}
        )

    def draw(self, *cells):
        self.drag(*(self.browser.evaluate(f"({PLACE})({list(cell)})") for cell in cells))

    def press(self, selector):
        box = f"document.querySelector({selector!r}).getBoundingClientRect().toJSON()"
        box = eventually(lambda: (found := self.browser.evaluate(box))["width"] and found)
        self.drag((box["x"] + box["width"] / 2, box["y"] + box["height"] / 2))

    def type(self, *keys):
        """Holds them all down at once."""
        actions = [{"type": "keyDown", "value": key} for key in keys]
        actions += [{"type": "keyUp", "value": key} for key in reversed(keys)]
        self.browser.perform({"type": "key", "id": "keyboard", "actions": actions})

    def write(self, selector, text):
        self.press(selector)
        for letter in text:
            self.type(letter)

    def lit(self):
        cells = [(x, y) for x in range(-6, 7) for y in range(-6, 7)]
        colours = self.browser.evaluate(f"({COLOURS})({json.dumps(cells)})")
        return {cell for cell, colour in zip(cells, colours, strict=True) if colour != colours[0]}


in_both = pytest.mark.parametrize("engine", [engines.webkit, engines.firefox])
mainly_in_webkit = pytest.mark.parametrize("engine", [engines.webkit, long(engines.firefox)])


@pytest.fixture
def visitor(engine, tmp_path):
    with engine(tmp_path) as browser:
        yield Visitor(browser)
        assert browser.evaluate("window.fault ?? null") is None


@in_both
def test_drawing_playing_pasting_sharing_and_reconnecting(visitor, server, network):
    evaluate = visitor.browser.evaluate
    visitor.open(network.url)
    visitor.press("#bar [data-action=clear]")
    eventually(lambda: visitor.text("#population") == "0")
    session = {"id": evaluate("location.pathname").split("/")[-1]}
    for cell in GLIDER:
        visitor.draw(cell)
    visitor.type(" ")
    eventually(lambda: visitor.lit() == server.cells(session) == run(GLIDER, 1))

    visitor.press("[data-action=play]")
    eventually(lambda: int(visitor.text("#generation")) > 8)
    visitor.type(ENTER)
    eventually(lambda: not server.state(session)["playing"])
    ship = server.cells(session)

    visitor.type(CONTROL, "a")
    visitor.type(CONTROL, "x")
    eventually(lambda: visitor.text("#population") == "0")
    assert visitor.text("#toast") == "Copied as RLE."
    visitor.type(CONTROL, "v")
    visitor.press("[data-action=place]")
    eventually(
        lambda: server.cells(session) and normalised(server.cells(session)) == normalised(ship)
    )

    visitor.press("[data-action=share]")
    visitor.press("[name=access][value=watch]")
    assert evaluate("document.getElementById('share-link').value").endswith(
        server.state(session)["watch_id"]
    )
    eventually(lambda: evaluate("document.getElementById('share-code').naturalWidth"))
    visitor.press("#share-copy")
    eventually(lambda: visitor.text("#toast") == "Copied.")
    visitor.press("#share-panel [data-close]")

    server.command(session, "clear")
    eventually(lambda: visitor.text("#population") == "0")
    visitor.type("d")
    network.cut()
    eventually(lambda: "will be kept" in visitor.text("#connection"))
    visitor.draw((-3, 0), (3, 0))
    server.command(session, "set", cells=list(picture("OO", 0, 3)))
    network.mend()
    eventually(lambda: visitor.lit() == server.cells(session) == ROW | picture("OO", 0, 3))


@mainly_in_webkit
def test_joining_a_class_solving_a_task_and_seeing_it_on_the_wall(visitor, server):
    evaluate, teacher = visitor.browser.evaluate, Teacher(server)
    teacher.hand_out(step=2)
    visitor.browser.go(f"{server.url}/join")
    visitor.write("#code", teacher.code)
    visitor.write("#name", "ana")
    visitor.press("#join")
    eventually(lambda: teacher.pupils and teacher.pupils[0]["presence"] == "here")
    eventually(lambda: "still life" in visitor.text("#task-title"))
    eventually(lambda: evaluate(f"{APP}.session.revision"))
    for cell in picture("OO\nOO"):
        visitor.draw(cell)
    eventually(lambda: visitor.text("#population") == "4")
    visitor.press("#task-check")
    eventually(lambda: "Yes!" in visitor.text("#task-verdict"))
    teacher.change(attention=True)
    eventually(lambda: evaluate("document.getElementById('attention').open"))
    teacher.change(attention=False)

    visitor.browser.go(teacher.made["url"])
    eventually(lambda: "1 of 1 solved" in visitor.text("#tally"))
    visitor.press("#pupils button")
    shown = "document.querySelector('#shown iframe')?.contentDocument"
    eventually(lambda: evaluate(f"{shown}?.getElementById('population')?.textContent") == "4")
    visitor.type(ESCAPE)
    eventually(lambda: not evaluate("document.getElementById('stage-panel').open"))
    visitor.press("#next-step")
    eventually(lambda: "0 of 1 solved" in visitor.text("#tally"))


@mainly_in_webkit
def test_an_embed_and_saving_a_picture_with_storage_blocked(engine, server, tmp_path):
    session = server.create(b"bo$2bo$3o!")
    with engine(tmp_path, blocks_storage=True) as browser:
        visitor, evaluate = Visitor(browser), browser.evaluate
        visitor.open(f"{session['watch_url']}/embed")
        assert evaluate("(() => { try { localStorage.length } catch { return true } })()")
        server.command(session, "step", generations=4)
        eventually(lambda: visitor.text("#generation") == "4")

        visitor.open(session["url"])
        # What the browser is handed to save, since each has its own way of asking where.
        evaluate("void (URL.createObjectURL = (blob) => ((window.saved = blob), 'about:blank'))")
        evaluate("void (HTMLAnchorElement.prototype.click = () => {})")
        visitor.type(CONTROL, "s")
        visitor.press("#make-png")
        visitor.press("#picture-save")
        eventually(lambda: evaluate("Boolean(window.saved)"))
        saved = bytes(evaluate("[...new Uint8Array(await saved.arrayBuffer())]"))
        assert len(Image.open(io.BytesIO(saved)).convert("RGB").getcolors(2**24)) > 1
        assert evaluate("window.fault ?? null") is None
