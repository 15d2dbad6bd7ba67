"""Building with pieces, and annotating a board."""

import pytest
from playwright.sync_api import expect

from engine.library import pattern
from tests.browser.test_layout import phone
from tests.support.reference import GLIDER, run
from tests.support.thinning import long

GLIDER_RLE = b"bo$2bo$3o!"
SCRIPTED = """#O Somebody
#C See https://example.org/a_(b), <b>not</b> javascript:alert(1)
#C [[ ZOOM 10 X 20 GPS 7 AUTOSTART LABEL 0 0 10 "Block" POI X -50 Y 0 Z 4 "West" ]]
x = 2, y = 2
2o$2o!"""


def notes_of(server, session):
    return server.request(f"/api/sessions/{session['id']}/notes")[1]


@pytest.mark.parametrize(("key", "steps"), [long(".", 6), (",", -6)])
def test_a_selection_is_stepped_turned_and_put_down_as_one_edit(visit, server, key, steps):
    session = server.create(GLIDER_RLE)
    person = visit(session["url"])
    person.keys("a")
    person.expect_text("measures", "x 0, y 0 · 3×3 · 5 alive")
    person.keys(key)
    expect(person.page.locator("#piece-age")).to_have_value(str(steps // 6))
    person.keys(*key * 5, "x")
    person.until(lambda: person.app("app.tools.selection.later?.age") == steps)
    assert server.cells(session) == GLIDER
    person.keys("Enter")
    person.settle()
    mirrored, placed = {(2 - x, y) for x, y in GLIDER}, server.cells(session)
    assert run(placed, max(-steps, 0)) == run(mirrored, max(steps, 0))
    person.expect_text("measures", "5 alive")
    person.keys("z")
    person.until(lambda: server.cells(session) == GLIDER)


def test_cut_copies_a_stepped_piece_as_it_is_shown(visit, server):
    session = server.create(GLIDER_RLE)
    person = visit(session["url"])
    person.keys("a", ".")
    person.until(lambda: person.app("app.tools.selection.later?.age") == 1)
    person.keys("x", "Control+x")
    person.until(lambda: server.cells(session) == set())
    [clip] = person.app("JSON.parse(localStorage['lifecast.clips'])")
    copied, shown = server.cells(server.create(clip.encode())), run(GLIDER, 1)
    left, top = map(min, zip(*copied, strict=True))
    assert {(x - left, y - top) for x, y in copied} == {(2 - x, y - 1) for x, y in shown}


def test_a_clip_from_another_board_is_timed_previewed_and_toggled_by_touch(visit, server):
    first, second = server.create(GLIDER_RLE), server.create(b"9o$9o$9o$9o$9o$9o$9o$9o$9o!")
    person = visit(first["url"], viewport={"width": 390, "height": 800}, has_touch=True)
    person.keys("a", "Control+c")
    person.expect_text("toast", "Copied")
    person.page.goto(second["url"])
    person.wait_for_board()
    person.press("Select", "Clips")
    person.page.locator("#choices .tile").tap()
    expect(person.page.locator("#choose-panel")).to_be_hidden()
    person.press("Build", "Later")
    person.until(lambda: person.app("app.tools.ghost.later?.age") == 1)
    person.page.get_by_label("How the piece lands").select_option("xor")
    person.page.get_by_label("Preview", exact=True).tap()
    person.until(lambda: int(person.page.locator("#trial-frame").input_value()) > 0)
    x, y = person.app("[Number(app.tools.ghost.placement.x), Number(app.tools.ghost.placement.y)]")
    before = server.cells(second)
    person.press("Place")
    person.settle()
    assert len(before) == 81
    assert server.cells(second) == before ^ {(x + i, y + j) for i, j in run(GLIDER, 1)}
    expect(person.page.locator("#build-panel")).to_be_hidden()


def test_building_on_a_links_torus_counts_each_key_once_and_stays_on_the_board(visit, server):
    person = visit(f"{server.url}/?rle=bo$2bo$3o!&rule=B3/S23:T10,10")
    person.keys("a", ",")
    person.until(lambda: person.app("app.tools.selection.later?.age") == -1)
    person.page.locator("#piece-age").fill("40")
    person.keys("Enter")
    person.until(lambda: person.app("app.tools.selection.later?.age") == 40)
    person.keys("Enter", "Shift+Space")
    person.settle()
    assert server.cells(person.session) == {(x + 2, y + 2) for x, y in GLIDER}
    person.expect_counter("generation", 0)


def type_an_age(person, age):
    """Gives the request for the piece at that age, once something makes the page send it."""
    held_up = []
    person.page.route("**/piece?*", lambda route: held_up.append(route))
    person.page.locator("#piece-age").fill(str(age))
    return lambda: person.until(lambda: held_up and held_up.pop())


@pytest.mark.parametrize("age", [long(6), -6])
def test_place_waits_for_a_number_that_was_just_typed(visit, server, age):
    session = server.create()
    person = visit(session["url"], **phone(390, 720))
    person.choose("glider")
    person.open("Build")
    x, y = person.app("[Number(app.tools.ghost.placement.x), Number(app.tools.ghost.placement.y)]")
    request = type_an_age(person, age)
    person.button("Place").tap()
    request().continue_()
    placed = person.until(lambda: server.cells(session))
    untimed = set(map(tuple, pattern("glider").at(x, y).to_points().tolist()))
    assert run(placed, max(-age, 0)) == run(untimed, max(age, 0))


@pytest.mark.parametrize("way", [long("Done"), "a click on the board"])
def test_a_selection_is_put_down_at_the_age_that_was_just_typed(visit, server, way):
    session = server.create(GLIDER_RLE)
    person = visit(session["url"])
    person.keys("a")
    person.open("Build")
    request = type_an_age(person, 6)
    person.press(way) if way == "Done" else person.click((-5, -2))
    request().continue_()
    person.until(lambda: server.cells(session) == run(GLIDER, 6))


def test_a_piece_that_cannot_be_timed_is_not_placed(visit, server):
    session = server.create()
    person = visit(session["url"], **phone(390, 720))
    person.choose("R-pentomino")
    person.open("Build")
    request = type_an_age(person, -1)
    person.button("Place").tap()
    request().continue_()
    person.expect_text("build-problem", "Only an oscillator or a spaceship")
    person.settle()
    assert server.cells(session) == set()


@pytest.mark.parametrize(
    ("width", "height", "share"), [long(390, 720, 0.5), (320, 568, 0.5), (740, 340, 0.2)]
)
def test_build_leaves_room_for_the_board_and_shows_its_buttons(visit, server, width, height, share):
    person = visit(server.create(GLIDER_RLE)["url"], **phone(width, height))
    person.keys("a")
    person.open("Build")
    person.expect_text("measures", "5 alive")
    left, right, top, bottom = person.app("Object.values(app.camera.covered)")
    assert (width - left - right) * (height - top - bottom) >= share * width * height
    for name in [
        "Earlier",
        "Later",
        "Try every collision",
        "Step outside",
        "Rotate",
        "Close",
        "Done",
    ]:
        expect(person.button(name)).to_be_in_viewport(ratio=1)
    person.press("Done")
    expect(person.button("Play")).to_be_visible()


def test_lines_shrinking_and_typed_numbers(visit, server):
    session = server.create()
    person = visit(session["url"])
    person.page.keyboard.down("Shift")
    person.drag((0, 0), (0, 5), (4, 0))
    person.page.keyboard.up("Shift")
    person.until(lambda: server.cells(session) == {(x, 0) for x in range(5)})
    person.keys("s")
    person.drag((-3, -3), (2, 4))
    person.keys("Shift+S")
    person.expect_text("measures", "x 0, y 0 · 3×1 · 3 alive")
    person.keys("Escape")
    person.open("More", "Precise controls")
    person.page.get_by_label("Generations a second").fill("46")
    person.page.get_by_label("Step size").fill("2^4")
    person.press("Set", "Step 16")
    person.expect_counter("generation", 16)
    person.expect_text("speed-value", "46")
    person.open("More", "Precise controls")
    person.page.locator("#precise-x").fill("-2^60")
    person.press("Go there")
    assert person.app("app.camera.position.x[0]") == str(-(2**60))


def test_a_scripted_pattern_opens_as_it_asks_and_offers_its_notes(visit, server):
    person = visit(f"{server.url}/?rle=2o$2o!")
    person.open("More", "Notes and labels")
    person.press("Edit notes")
    person.keys("Escape")
    person.open("More", "Open or paste")
    person.page.locator("#pasted").fill(SCRIPTED)
    person.press("Open")
    person.until(lambda: person.app("app.session.status.get().playing"))
    assert person.app("[app.camera.position.x[0], app.camera.cellSize]") == ["21", 10]
    person.expect_text("speed-value", "7 gen/s")
    person.open("Notes, by Somebody")
    expect(person.page.locator("#notes *")).to_have_attribute("href", "https://example.org/a_(b)")
    expect(person.page.locator("#notes-form")).to_be_hidden()
    person.press("West")
    assert person.app("[app.camera.position.x[0], app.camera.cellSize]") == ["-49", 4]


@pytest.mark.parametrize(
    ("address", "name"), [("url", "Notes, by Somebody"), long("watch_url", "Edit")]
)
def test_an_offer_waits_while_it_has_the_focus(visit, server, address, name):
    board = server.create(b"#O Somebody\nx = 2, y = 2\n2o$2o!")
    person = visit(board["url"], prepare=lambda page: page.clock.install())
    person.page.goto(board[address])
    offer = person.button(name)
    offer.focus()
    person.page.clock.fast_forward("01:00")
    expect(offer).to_be_focused()
    offer.blur()
    person.page.clock.fast_forward("01:00")
    expect(offer).to_be_hidden()


def test_a_label_is_written_seen_by_others_reworded_and_undone(visit, server):
    session = server.create(GLIDER_RLE)
    person, watcher = visit(session["url"]), visit(session["watch_url"])
    around = [(x, -4) for x in range(-3, 4)]
    blank = watcher.colours(around)
    person.open("More", "Notes and labels")
    person.press("Add a label")
    person.click((0, -4))
    person.page.get_by_label("The label's text").fill("█████")
    person.keys("Enter")
    watcher.until(lambda: watcher.colours(around) != blank)
    person.page.mouse.move(*person.place((1, -4)))
    person.keys("n")
    expect(person.page.get_by_label("The label's text")).to_have_value("█████")
    person.page.get_by_label("The label's text").fill("<i>")
    person.press("Save label")
    person.until(lambda: [one["text"] for one in notes_of(server, session)["labels"]] == ["<i>"])
    expect(person.page.locator("dialog[open]")).to_have_count(0)
    person.press("Undo", "Undo")
    watcher.until(lambda: watcher.colours(around) == blank)
    assert server.cells(session) == GLIDER
    person.open("More", "Notes and labels")
    person.press("Edit notes")
    person.page.get_by_label("Author").fill("Me")
    person.press("Save notes")
    watcher.open("More", "Notes and labels")
    watcher.expect_text("notes", "By Me")
    expect(watcher.button("Edit notes")).to_be_hidden()
