"""Selections and patterns that float, and the library that they come from."""

import pytest
from playwright.sync_api import expect

from tests.support.golly import COLLECTION
from tests.support.page import PHONE
from tests.support.programs import missing
from tests.support.reference import picture
from tests.support.thinning import long

L_SHAPE, BLOCK = picture("OOO O.."), picture("OO OO", 5, 0)
BOTH = b"3o2b2o$o4b2o!"
BOX = "(({x, y}) => [x, y].map(Number))(app.tools.selection.rect.get())"


def test_a_selection_floats_over_other_cells_and_is_one_undo_that_takes_its_box_along(
    visit, server
):
    session = server.create(BOTH)
    person = visit(session["url"])
    person.press("Select")
    person.drag((0, 0), (2, 1))
    person.drag((1, 0), (5, 0))
    person.press("Rotate")
    person.keys(*["ArrowRight"] * 4)
    person.press("Flip")
    landed = picture(".O .O OO", 8, 0)
    person.expect_lit(landed | BLOCK)
    assert server.cells(session) == L_SHAPE | BLOCK
    person.keys("Enter")
    person.until(lambda: server.cells(session) == landed | BLOCK)
    person.press("Undo")
    person.until(lambda: person.app(BOX) == [0, 0])
    assert server.cells(session) == L_SHAPE | BLOCK
    person.keys("Shift+Z")
    person.until(lambda: person.app(BOX) == [8, 0])
    person.keys("ArrowDown", "z", "ArrowUp")
    person.press("Erase")
    person.until(lambda: server.cells(session) == BLOCK)


@pytest.mark.parametrize("ending", [long("Done"), long("Draw"), "Share", (-5, -5)])
def test_doing_anything_else_puts_a_selection_down(visit, server, ending):
    session = server.create(b"3o$o!")
    person = visit(session["url"])
    person.keys("a", "ArrowDown")
    person.press(ending) if isinstance(ending, str) else person.click(ending)
    person.until(lambda: server.cells(session) == picture("OOO O..", 0, 1))


def test_a_second_cut_keeps_the_clipboard_and_paste_stays_at_hand(visit, server):
    person = visit(
        server.create(b"3o$o!")["url"], permissions=["clipboard-read", "clipboard-write"]
    )
    person.keys("a")
    person.press("Cut")
    person.expect_counter("population", 0)
    person.press("Cut")
    person.expect_text("toast", "clipboard is as it was")
    person.click((-6, -6))
    person.press("Paste", "Place")
    person.expect_counter("population", 4)


def test_a_floating_pattern_answers_to_keys_and_stays_clear_of_the_buttons(visit, server):
    session = server.create()
    person = visit(session["url"])
    person.choose("block")
    person.button("Place").wait_for()
    person.keys("Delete")
    expect(person.button("Place")).to_be_hidden()
    person.choose("block")
    person.page.mouse.move(*person.middle_of("Rotate"), steps=20)
    person.keys("Enter")
    person.expect_counter("population", 4)
    assert max(abs(y) for _, y in server.cells(session)) <= 2


def test_a_double_tap_on_place_does_nothing_more(visit, server):
    session = server.create(b"3o$o!")
    person = visit(session["url"], **PHONE)
    for mode in ("Select", "Draw"):
        person.press(mode, *["Select all"] * (mode == "Select"))
        person.choose("beehive")
        spot = person.middle_of("Place")
        person.page.wait_for_timeout(500)
        for _ in range(2):
            person.page.touchscreen.tap(*spot)
        person.settle()
        person.press("Undo")
        person.until(lambda: server.cells(session) == L_SHAPE)


def test_a_library_pattern_keeps_the_boards_rule_and_can_be_placed_on_the_front_page(visit, server):
    session = server.create(b"x = 0, y = 0, rule = B36/S23:T40,40\n!")
    person = visit(session["url"])
    person.choose("glider")
    person.press("Place")
    person.expect_counter("population", 5)
    assert server.state(session)["rule"] == "B36/S23:T40,40"
    newcomer = visit(server.url, reduced_motion="reduce")
    before = int(newcomer.page.inner_text("#population"))
    newcomer.choose("block")
    newcomer.button("Place").wait_for()
    newcomer.click((-2, 6))
    newcomer.expect_counter("population", before + 4)


def test_a_whole_board_from_the_library_asks_before_it_replaces_a_drawing(visit, server):
    session = server.create(b"3o$o!")
    person = visit(session["url"])
    person.choose("not gate")
    person.press("Cancel")
    assert server.cells(session) == L_SHAPE
    person.choose("not gate")
    person.press("Replace")
    expect(person.page).to_have_title("NOT gate · Lifecast")


def test_the_search_forgives(visit, server):
    assert COLLECTION.is_dir() or missing("Golly's pattern collection")
    server.request("/api/library/none/preview")
    person = visit(server.create()["url"])
    person.open("Patterns")
    for query, name in [("lwss", "Lightweight"), ("Kok’s", "galaxy"), ("GLIDERS", "Glider")]:
        person.page.get_by_label("Search patterns").fill(query)
        expect(person.page.locator("#shelf .tile").first).to_contain_text(name)
    person.page.get_by_label("Search patterns").fill("primes")
    expect(person.page.locator("#shelf .tile").nth(1)).to_contain_text("prime", ignore_case=True)


def test_a_dropped_folder_is_explained_and_a_dropped_file_is_not_hidden_by_the_dialog(
    visit, server, tmp_path
):
    person = visit(server.create()["url"])
    (tmp_path / "blinker.rle").write_text("3o!")
    device = person.page.context.new_cdp_session(person.page)

    def drop(path):
        data = {"items": [], "files": [str(path)], "dragOperationsMask": 1}
        for kind in ("dragEnter", "dragOver", "drop"):
            device.send("Input.dispatchDragEvent", {"type": kind, "x": 99, "y": 300, "data": data})

    person.open("More", "Open or paste")
    drop(tmp_path)
    person.expect_text("toast", "That is a folder")
    drop(tmp_path / "blinker.rle")
    person.expect_counter("population", 3)
    expect(person.page.locator("#open-panel")).to_be_hidden()


def test_fit_shows_the_body_first_and_a_reload_keeps_the_view(visit, server):
    session, width = server.create(b"b2o$2o$bo!"), "Number(app.camera.visible().width)"
    server.command(session, "goto", generation=10**6)
    person = visit(session["url"])
    person.until(lambda: 100 < person.app(width) < 1000)
    person.press("Fit")
    person.until(lambda: person.app(width) > 10**5)
    person.press("Fit")
    person.until(lambda: person.app(width) < 1000)
    person.keys("]", "ArrowLeft")
    before = person.app("app.camera.position")
    person.reload()
    person.settle()
    assert person.app("app.camera.position") == before
