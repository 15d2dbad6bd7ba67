"""Pointers and keys that do not come as planned."""

import pytest
from playwright.sync_api import expect

from tests.support.page import PHONE
from tests.support.thinning import long

ROW = {(x, 0) for x in range(-4, 5)}
APART = [(100, 300), (300, 300)]


@pytest.mark.parametrize("front_page", [long(False), True])
def test_a_touch_that_turns_out_not_to_be_a_stroke_draws_and_stores_nothing(
    visit, server, front_page
):
    session = server.create()
    person = visit(server.url if front_page else session["url"], **PHONE)
    size, on_bar = person.app("app.camera.cellSize"), person.middle_of("Pan")
    person.touch([(150, 300)], [(160, 310)], 0.7, [(160, 310), (250, 300)], APART)
    assert person.app("app.camera.cellSize") > 1.5 * size
    person.touch([(150, 300)], [(150, 300), on_bar], [(150, 200), on_bar])
    person.touch([on_bar], [on_bar, (150, 300)], [on_bar, (150, 400)])
    person.touch([(150, 300)], [(200, 300)], ending="touchCancel")
    person.settle()
    assert person.app("app.tools.pen.ink.strokes.size") == 0
    assert (server.cells(session), "/s/" in person.page.url) == (set(), not front_page)


@pytest.mark.parametrize(
    "loss",
    [
        "dispatchEvent(new Event('blur'))",
        "dispatchEvent(new PointerEvent('pointermove', {pointerId: 1, pointerType: 'mouse'}))",
    ],
)
def test_a_stroke_ends_though_the_page_never_hears_the_button_come_up(visit, server, loss):
    session = server.create()
    person = visit(session["url"])
    person.drag((-4, 0), (4, 0), release=False)
    person.page.evaluate(loss)
    person.until(lambda: server.cells(session) == ROW)


def test_a_button_that_was_clicked_does_not_keep_enter_and_space(visit, server):
    session = server.create()
    person = visit(session["url"])
    person.press("Random")
    person.keys("Space")
    person.expect_counter("generation", 1)
    person.open("Share")
    person.press("Close")
    person.keys("Enter")
    person.until(lambda: server.state(session)["playing"])


@pytest.mark.parametrize(
    ("undo", "zoom_in"),
    [
        ({"key": "я", "code": "KeyZ"}, {"key": "ъ", "code": "BracketRight"}),
        (
            {"key": "z", "code": "KeyY"},
            {"key": "]", "code": "Digit9", "altKey": True, "ctrlKey": True},
        ),
        long({"key": "z", "code": "KeyW"}, {"key": "]", "code": "Minus"}),
        long({"key": "z", "code": "Slash"}, {"key": "]", "code": "Equal"}),
    ],
    ids=["Russian", "German", "French", "Dvorak"],
)
def test_shortcuts_follow_the_layout(visit, server, undo, zoom_in):
    person = visit(server.create()["url"])
    person.click((0, 0))
    person.expect_counter("population", 1)
    size = person.app("app.camera.cellSize")
    for key in ({"key": ";", "code": "KeyZ"}, zoom_in):
        person.page.dispatch_event("body", "keydown", key)
    person.settle()
    assert (person.app("app.camera.cellSize"), person.page.inner_text("#population")) == (
        2 * size,
        "1",
    )
    person.page.dispatch_event("body", "keydown", undo | {"ctrlKey": True})
    person.expect_counter("population", 0)


def test_quick_presses_all_count(visit, server):
    session = server.create()
    person = visit(session["url"])
    at_once = "(keys) => keys.map((key) => dispatchEvent(new KeyboardEvent('keydown', {key})))"
    person.page.evaluate(at_once, [*"+++", "Enter", "Enter"])
    person.settle()
    assert person.app("app.session.status.get().rate") == 240
    assert not server.state(session)["playing"]


def test_g_takes_what_is_typed_next_and_gives_the_keys_back(visit, server):
    person = visit(server.create(b"3o!")["url"])
    person.page.keyboard.type("g55")
    person.page.locator("#graph-end").get_by_text("0").wait_for()
    person.keys("Enter")
    person.expect_counter("generation", 55)
    person.keys("Space")
    person.expect_counter("generation", 56)
    person.page.keyboard.type("g1e99\n")
    person.expect_text("toast", "The last generation is 2^60")


def test_the_keyboard_cursor_stays_on_screen(visit, server):
    person = visit(server.create()["url"])
    point = "app.camera.pointOf(app.tools.caret.cell.get())"
    is_shown = f"(([x, y]) => x > 0 && x < 1000 && y > 0 && y < 640)({point})"
    person.keys("c", *["ArrowDown"] * 30)
    assert person.app(f"[{is_shown}, `${{app.tools.caret.cell.get().y}}`]") == [True, "30"]
    person.app("app.camera.pan(5000, 5000)")
    assert person.app(is_shown)


def test_a_newcomer_is_told_why_lone_cells_vanish(visit, server):
    person = visit(server.url)
    expect(person.button("Pause")).to_be_visible()
    expect(person.page.locator("#hint")).not_to_contain_text("Play")
    person.click((20, -1))
    person.expect_text("hint", "press Play")
    person.press("Play")
    expect(person.page.locator("#hint")).to_be_hidden()
    person.click((22, 3))
    person.press("Pause to draw")
    person.until(lambda: not server.state(person.session)["playing"])


@pytest.mark.parametrize("rule", [long("Life"), "Life:T300,300"])
def test_a_cleared_board_is_ready_for_a_finger_and_undo_brings_the_view_back(visit, server, rule):
    session = server.create(f"x = 200, y = 1, rule = {rule}\n200o!".encode())
    person = visit(session["url"], **PHONE)
    before = person.app("app.camera.position")
    person.button("Clear").dblclick()
    person.until(lambda: person.app("app.camera.cellSize / app.camera.ratio") >= 18)
    person.press("Undo")
    person.until(lambda: person.app("app.camera.position") == before)
