"""Words and pictures, as pieces to place."""

import base64

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support.page import PHONE
from tests.support.photos import NOISE, SHAPE, claiming, photo_of, saved

_BRING = """([kind, bytes, address]) => {
    const data = new DataTransfer();
    const content = Uint8Array.from(atob(bytes), (byte) => byte.charCodeAt(0));
    data.items.add(new File([content], "picture.png", {type: "image/png"}));
    if (address) data.setData("text/plain", address);
    const Kind = kind === "drop" ? DragEvent : ClipboardEvent;
    dispatchEvent(new Kind(kind, {dataTransfer: data, clipboardData: data}));
}"""


def choose(person, data, button="Choose a picture"):
    with person.page.expect_file_chooser() as chooser:
        person.press(button)
    chooser.value.set_files({"name": "picture", "mimeType": "image/jpeg", "buffer": data})


def placed(person, server):
    """Its cells, from their top left."""
    person.press("Add to this board")
    person.page.locator("#ghost-bar").wait_for()
    person.keys("Enter")
    points = np.array(list(person.until(lambda: server.cells(person.session))))
    points -= points.min(axis=0)
    cells = np.zeros(points.max(axis=0)[::-1] + 1, bool)
    cells[points[:, 1], points[:, 0]] = True
    return cells


def population(person):
    return int(person.page.inner_text("#stencil-about").split()[2].replace(",", ""))


def test_a_newcomer_types_a_name_and_places_it_as_one_edit(visit, server):
    person = visit(server.url, **PHONE | {"viewport": {"width": 320, "height": 568}})
    person.open("Draw")
    person.press("Words")
    expect(person.page.get_by_role("textbox", name="Words")).to_be_focused()
    person.page.keyboard.type("L")
    person.page.get_by_role("slider", name="Size").fill("20")
    expect(person.button("Add to this board")).to_be_in_viewport(ratio=1)
    shown, letter = population(person), placed(person, server)
    assert (len(letter), letter.sum()) == (20, shown)
    assert letter[:, 1].all() and letter[-1].all() and not letter[:10, -1].any()
    person.press("Undo")
    person.expect_counter("population", 0)


def test_the_preview_follows_the_words_and_each_control(visit, server):
    person = visit(server.create()["url"])
    person.open("More", "Words and pictures")
    page, seen = person.page, set()

    def expect_new_preview():
        preview = page.evaluate("document.querySelector('#stencil-preview').toDataURL()")
        assert preview not in seen
        seen.add(preview)

    for words in ("Zoe", "Zoë", "Зоя", "שלום", "سلام", "Zoe\nZoe"):
        page.get_by_role("textbox", name="Words").fill(words)
        person.expect_text("stencil-about", "live cells")
        expect_new_preview()
    page.get_by_role("textbox", name="Words").fill("word " * 500)
    person.expect_text("stencil-about", "too much for one piece")
    expect(person.button("Add to this board")).to_be_disabled()

    choose(person, saved(Image.linear_gradient("L").resize((200, 100))).getvalue())
    person.expect_text("stencil-about", "96×48")
    page.get_by_role("slider", name="Size").fill("100")
    page.get_by_label("Threshold").fill("20")
    assert population(person) == 1000
    expect_new_preview()
    page.get_by_label("Invert").check()
    assert population(person) == 4000
    expect_new_preview()
    page.get_by_label("Threshold").fill("50")
    expect_new_preview()
    page.get_by_label("Dither").check()
    assert population(person) == pytest.approx(2500, rel=0.03)
    expect_new_preview()


def test_a_dim_photo_stands_upright_and_only_its_cells_are_sent(visit, server):
    person, sent = visit(server.create()["url"], **PHONE), []
    person.page.on("request", lambda request: sent.append(request.post_data_buffer))
    exif = Image.Exif()
    exif[0x0112] = 6
    dim = photo_of(SHAPE, 400).point(lambda value: 20 + value // 4)
    person.open("More", "Words and pictures")
    choose(person, saved(dim, "JPEG", exif=exif).getvalue(), "Take a photo")
    assert person.page.get_attribute("#stencil-file", "capture") == "environment"
    person.expect_text("stencil-about", "64×96")
    assert np.array_equal(placed(person, server), np.kron(np.rot90(SHAPE, -1), np.ones((32, 32))))
    assert {body[:14] for body in sent if body} >= {b"x = 64, y = 96"}
    assert max(len(body or b"") for body in sent) < 1000


@pytest.mark.parametrize(("kind", "address"), [("paste", ""), ("drop", "https://pictures.test/a")])
def test_a_picture_is_pasted_or_dropped_and_transparent_is_dead(visit, server, kind, address):
    person = visit(server.create(b"x = 0, y = 0, rule = B36/S23\n!")["url"])
    cells = np.kron(SHAPE, np.ones((4, 4), np.uint8))
    picture = saved(Image.fromarray(np.dstack([0 * cells, 255 * cells]))).getvalue()
    person.page.evaluate(_BRING, [kind, base64.b64encode(picture).decode(), address])
    person.expect_text("stencil-about", "12×8, with 64 live cells")
    person.page.get_by_label("Invert").check()
    person.expect_text("stencil-about", "with 0 live cells")
    person.page.get_by_label("Invert").uncheck()
    assert np.array_equal(placed(person, server), cells)
    person.expect_text("world-summary", "B36/S23")


def test_a_damaged_or_absurd_picture_is_refused(visit, server):
    person = visit(server.create()["url"])
    person.open("More", "Words and pictures")
    for data, cause in [
        (b"no picture", "damaged"),
        (claiming(12_000, 12_000), "120 megapixels"),
        (saved(NOISE).getvalue()[:2000], "damaged"),
        (claiming(10**6, 10**6), "too large"),
        (saved(NOISE, "JPEG").getvalue()[:1000], "damaged"),
    ]:
        person.page.evaluate("document.querySelector('#toast').replaceChildren()")
        choose(person, data)
        person.expect_text("toast", cause)
        expect(person.button("Add to this board")).to_be_disabled()
