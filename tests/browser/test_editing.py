import gzip
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import expect

import lifecast
from tests.support.golly import COLLECTION
from tests.support.page import PHONE
from tests.support.patterns import points_of
from tests.support.programs import missing
from tests.support.reference import GLIDER, normalised, picture, run
from tests.support.thinning import thinned

CLIPBOARD = {"permissions": ["clipboard-read", "clipboard-write"]}
L_SHAPE = picture("OOO O..")


@pytest.fixture
def board(server):
    return server.create(b"3o$o!")


def expect_cells(person, server, session, cells):
    person.until(lambda: server.cells(session) == cells)


def test_cut_puts_rle_on_the_clipboard_and_paste_floats_until_placed(visit, server, board):
    person = visit(board["url"], **CLIPBOARD)
    keyboard = person.page.keyboard
    keyboard.press("Control+a")
    keyboard.press("Control+x")
    person.expect_counter("population", 0)
    assert (
        points_of(lifecast.parse(person.page.evaluate("navigator.clipboard.readText()"))) == L_SHAPE
    )
    keyboard.press("Control+v")
    expect(person.button("Place")).to_be_visible()
    keyboard.press(">")
    keyboard.press("x")
    assert server.cells(board) == set()
    person.click((5, 4))
    expect_cells(person, server, board, picture("OO O. O.", 4, 3))
    person.expect_lit(picture("OO O. O.", 4, 3))


def test_copy_and_paste_work_on_plain_http(visit, server, board):
    person = visit(board["url"].replace("127.0.0.1", "lifecast.test"))
    assert person.page.evaluate("navigator.clipboard") is None
    person.page.keyboard.press("a")
    person.press("Copy")
    expect(person.page.locator("#toast")).to_contain_text("Copied as RLE")
    person.press("Paste")
    expect(person.button("Place")).to_be_visible()
    person.click((6, 6))
    person.expect_counter("population", 8)


def test_a_library_pattern_is_found_carried_turned_and_placed_by_touch(visit, server):
    session = server.create()
    person = visit(session["url"], **PHONE)
    person.open("Patterns")
    person.page.get_by_label("Search patterns").fill("lightweight")
    person.page.locator("#shelf .tile").first.tap()
    expect(person.page.locator("#library-panel")).to_be_hidden()
    person.button("Rotate").tap()
    person.touch([person.place((0, 0))], [person.place((4, -6))])
    person.button("Place").tap()
    person.expect_counter("population", 9)
    assert {y for _, y in server.cells(session)} == set(range(-8, -3))


def test_drawing_by_keyboard_alone(visit, server):
    session = server.create()
    person = visit(session["url"])
    keys = ["c", "Space", "ArrowDown", "ArrowDown", "Shift+ArrowRight"]
    for key in keys:
        person.page.keyboard.press(key)
    person.until(lambda: normalised(server.cells(session)) == picture("O. .. OO"))
    person.page.keyboard.press("?")
    expect(person.page.locator("#shortcuts")).to_contain_text("Rotate clockwise")


def test_keys_run_the_board_but_a_focused_button_keeps_its_own(visit, server, board):
    person = visit(board["url"])
    for key in ("Space", "Space", "b", "+"):
        person.page.keyboard.press(key)
    person.expect_counter("generation", 1)
    expect(person.page.locator("#speed-value")).to_have_text("60 gen/s")
    person.button("Clear").focus()
    person.page.keyboard.press("Enter")
    person.expect_counter("population", 0)
    assert not server.state(board)["playing"]


def test_a_file_is_opened_and_a_bad_one_leaves_the_board_alone(visit, server, board):
    person = visit(board["url"])
    person.open("More", "Open or paste")

    def choose(content):
        file = {"name": "any.bin", "mimeType": "application/octet-stream", "buffer": content}
        person.page.get_by_label("A file").set_input_files(file)

    choose(b"x = 1, y = 1, rule = NoSuchRule\nA!")
    expect(person.page.locator("#toast")).to_contain_text("NoSuchRule")
    assert server.cells(board) == L_SHAPE
    choose(gzip.compress(b"#CXRLE Pos=9000,0\nbo$2bo$3o!"))
    person.expect_lit({(x + 9000, y) for x, y in GLIDER}, around=(9000, 0))


def test_a_dropped_file_and_a_pasted_post_open(visit, server, board):
    person = visit(board["url"])
    data = person.page.evaluate_handle(
        "() => { const d = new DataTransfer(); d.items.add(new File(['xp2_7'], 'a')); return d; }"
    )
    person.page.dispatch_event("#board", "drop", {"dataTransfer": data})
    person.expect_counter("population", 3)
    person.open("More", "Open or paste")
    person.page.locator("#pasted").fill(
        "See:\n[code]x = 3, y = 3, rule = B36/S23\nbo$2bo$3o![/code]"
    )
    person.press("Open")
    expect(person.page.locator("#world-summary")).to_contain_text("B36/S23")


def test_a_post_with_several_patterns_offers_each(visit, server, board):
    person = visit(board["url"])
    post = "`bo$2bo$3o!`, [code]x = 1, y = 1, rule = Nonsense\no![/code] or\n#N Block\n2o$2o!"
    person.open("More", "Open or paste")
    person.page.locator("#pasted").fill(post)
    person.press("Open")
    person.expect_text("choices-count", "3 patterns")
    expect(person.page.locator("#choices button:disabled")).to_contain_text("Nonsense")
    assert server.state(board) == board
    person.page.locator("#choices").get_by_text("Block").click()
    person.until(lambda: server.cells(board) == {(0, 0), (1, 0), (0, 1), (1, 1)})


def test_a_download_says_what_it_loses(visit, server):
    person = visit(server.create(b"x = 3, y = 1, rule = HighLife\n3o!")["url"])
    person.open("More", "Download")
    with person.page.expect_download() as download:
        person.press("CSV")
    assert Path(download.value.path()).read_text() == "x,y\n0,0\n1,0\n2,0\n"
    person.expect_text("toast", "not B36/S23")


def test_downloads(visit, server):
    person = visit(server.create(b"3o!")["url"])
    person.open("More", "Download")
    files = {}
    for name, save in {"RLE": "RLE", "PNG": "Save PNG", "Animated GIF": "Save GIF"}.items():
        if name != save:
            person.press(name)
            expect(person.page.get_by_alt_text("Preview of the picture")).to_be_visible()
        with person.page.expect_download() as download:
            person.press(save)
        files[name] = Path(download.value.path())
    assert lifecast.read(files["RLE"]).population == 3
    assert (Image.open(files["PNG"]).format, Image.open(files["Animated GIF"]).n_frames) == (
        "PNG",
        2,
    )


def test_the_rule_picker_and_the_warning_before_cropping(visit, server, board):
    person = visit(board["url"])
    page = person.page
    person.open("More", "Rule and board size")
    page.locator("#rule").fill("B36/S23")
    page.get_by_text("Board size and neighbour counts").click()
    page.locator("[name=S][value='8']").check()
    expect(page.locator("#rule")).to_have_value("B36/S238")
    page.get_by_label("Torus").check()
    assert page.get_by_label("Width", exact=True).input_value() == str(
        person.app("`${app.camera.clear().width}`")
    )
    page.get_by_label("Width", exact=True).fill("2")
    person.press("Apply")
    expect(page.locator("#world-problem")).to_contain_text("would be lost")
    assert server.cells(board) == L_SHAPE
    person.press("Crop and apply")
    expect(page.locator("#world-summary")).to_contain_text("B36/S238 · 2×")


def test_going_to_a_generation_and_scrubbing_back(visit, server):
    person = visit(server.create(b"bo$2bo$3o!")["url"])
    person.open("More", "Timeline")
    for text, generation in [("1,000,000", 10**6), ("2^40", 2**40), ("1e3", 1000), ("+100", 1100)]:
        person.page.get_by_label("Go to generation").fill(text)
        person.press("Go")
        person.expect_counter("generation", generation)
    person.press("Start", "Step")
    person.drag((-5, -3), (-4, -3))
    person.press(*["Step"] * 9, "Back")
    expect(person.page.locator("#graph-end")).to_have_text("10")
    person.page.locator("#scrubber").fill("1")
    person.expect_lit(run(GLIDER, 1) | {(-5, -3), (-4, -3)})


def test_the_graph_of_a_board_that_has_not_run_is_level(visit, server):
    person = visit(server.create(b"x = 3, y = 1\n3o!")["url"])
    person.open("More", "Timeline")
    expect(person.page.locator("#graph-end")).to_have_text("0")
    person.expect_text("graph-caption", "Population 3,")
    is_filled = "(area, x) => area.isPointInFill(new DOMPoint(x, 15))"
    area = person.page.locator("#graph-area")
    assert [area.evaluate(is_filled, x) for x in (10, 990)] == [True, True]


def test_a_long_jump_shows_progress_and_can_be_cancelled(visit, server):
    session = server.create(b"x = 3, y = 3, rule = B3/S23:T500,500\nb2o$2o$bo!")
    person = visit(session["url"])
    person.page.keyboard.press("g")
    person.page.get_by_label("Go to generation").fill("2^60")
    person.press("Go")
    expect(person.page.locator("#jump")).to_contain_text("Going to 1,152,921")
    person.press("Cancel")
    expect(person.page.locator("#jump")).to_be_hidden()
    person.expect_counter("generation", server.state(session)["generation"])


def test_auto_fit_follows_growth(visit, server):
    session = server.create(b"b2o$2o$bo!")
    person = visit(session["url"])
    person.press("More", "Auto-fit")
    server.command(session, "goto", generation=10**9)
    person.until(lambda: person.app("app.camera.visible().width > 5e8"))


def test_identify_gives_a_census_shows_its_rows_and_pauses_when_settled(visit, server):
    session = server.create(b"b2o$2o$bo!")
    server.command(session, "speed", rate=3840)
    person = visit(session["url"])
    person.open("More", "What is this?")
    expect(person.page.locator("#verdict")).to_contain_text("settles at generation 1,103")
    person.press("Run, and pause when settled")
    person.expect_counter("generation", 1103)
    expect(person.button("Play")).to_be_visible()
    person.press("1 ship")
    x, y, *_ = server.request(f"/api/sessions/{session['id']}/identity")[1]["places"]["xs6_356"][0]
    person.until(lambda: len(person.lit(around=(x + 1, y + 1), reach=1)) == 6)
    person.press("Pick an object")
    person.click((x + 1, y + 1))
    expect(person.page.locator("#identity-name")).to_have_text("Ship")
    person.click((x, y + 1))
    person.settle()
    assert server.state(session)["population"] == 116, "a second tap picks, and does not erase"


def test_recent_boards_are_listed_with_their_titles(visit, server, board):
    person = visit(board["url"])
    person.open("More", "Your boards")
    person.page.get_by_label("This board's title").fill("Corner")
    person.page.keyboard.press("Enter")
    expect(person.page).to_have_title("Corner · Lifecast")
    person.press("New board")
    person.until(lambda: person.page.url != board["url"])
    person.page.wait_for_load_state()
    person.wait_for_board()
    person.open("More", "Your boards")
    person.page.get_by_role("link", name="Corner").click()
    person.page.wait_for_url(board["url"])


@pytest.mark.parametrize(
    "search",
    thinned(["Turing-Machine-3", "twinprimes", "metapixel-galaxy", "linear-propagator"], 4),
)
def test_a_great_machine_is_one_click_away_and_runs_for_a_friend(visit, server, search):
    assert COLLECTION.is_dir() or missing("Golly's pattern collection")
    session = server.create()
    person, friend = visit(session["url"]), visit(session["watch_url"])
    person.choose(search)
    friend.until(lambda: int(friend.page.inner_text("#generation")) > 50)
    pixels = "app.stage.context.getImageData(0, 0, 1000, 700).data"
    assert friend.app(f"{pixels}.filter((value, at) => at % 4 == 0 && value > 200).length") > 10
