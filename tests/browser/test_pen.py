"""The pen's options."""

from playwright.sync_api import expect

from tests.browser.screens import check_panel
from tests.browser.test_layout import check_layout, phone
from tests.browser.test_states import stored
from tests.support.page import PHONE
from tests.support.reference import picture

BOX = {(x, y) for x in range(-3, 4) for y in range(-2, 3) if abs(x) == 3 or abs(y) == 2}
INSIDE = {(x, y) for x in range(-2, 3) for y in range(-1, 2)}
_ELLIPSES = """async () => {
    const main = document.querySelector("script[type=module]").src;
    const {ellipse} = await import(new URL("features/pen/figures.js", main));
    const sides = [1, 2, 3, 4, 5, 8, 13, 40];
    return sides.flatMap((width) => sides.map((height) => [width, height,
        ellipse({x: BigInt(width - 1), y: 0n}, {x: 0n, y: BigInt(height - 1)}, {skew: 0})
            .map(({x, y}) => [Number(x), Number(y)])]));
}"""


def with_options(visit, session, **options):
    person = visit(session["url"], **options)
    person.open("Draw")
    return person


def expect_one_edit(person, server, session, cells):
    """The board has become these cells, by an edit that one Undo takes back to what it gives."""
    person.settle()
    assert server.cells(session) == cells
    person.keys("z")
    person.settle()
    return server.cells(session)


def test_a_finger_writes_ana_though_strokes_start_on_one_another(visit, server):
    session = server.create()
    person = visit(session["url"], **PHONE)
    strokes = [[(-7, 2), (-7, -2), (-5, -2), (-5, 2)], [(-7, 0), (-5, 0)]]
    strokes += [[(-3, 2), (-3, -2)], [(-3, -2), (1, 2)], [(1, 2), (1, -2)]]
    strokes += [[(x + 10, y) for x, y in stroke] for stroke in strokes[:2]]
    for stroke in strokes:
        person.touch(*([person.place(cell)] for cell in stroke))
    person.settle()
    assert {(x + 7, y + 2) for x, y in server.cells(session)} == picture("""
        OOO.O...O.OOO
        O.O.OO..O.O.O
        OOO.O.O.O.OOO
        O.O.O..OO.O.O
        O.O.O...O.O.O
    """)


def test_each_figure_the_eraser_and_a_wide_pen_are_one_edit(visit, server):
    session = server.create()
    person = with_options(visit, session)
    for name, cells in {
        "Line": {(n, n) for n in range(4)},
        "Box": {(x, y) for x in range(4) for y in range(4)} - {(1, 1), (1, 2), (2, 1), (2, 2)},
        "Ellipse": picture(".OO. O..O O..O .OO."),
    }.items():
        person.press(name)
        person.drag((0, 0), (8, -4), (3, 3))
        assert expect_one_edit(person, server, session, cells) == set()
    person.press("Pen", "Size 1", "Size 2")
    person.drag((0, 0), (3, 0))
    wide = {(x, y) for x in range(4) for y in (-1, 0, 1)} | {(-1, 0), (4, 0)}
    person.keys("e")
    expect(person.page.locator("#bar [data-action=draw]")).to_have_text("Eraser")
    person.drag((0, -6), (0, 6))
    left = {(x, y) for x, y in wide if x > 1}
    assert expect_one_edit(person, server, session, left) == wide


def test_every_ellipse_is_symmetric_unbroken_and_fills_its_box(visit, server):
    for width, height, points in visit(server.url).page.evaluate(_ELLIPSES):
        cells = set(map(tuple, points))
        assert cells == {(width - 1 - x, y) for x, y in cells}
        assert cells == {(x, height - 1 - y) for x, y in cells}
        assert ({x for x, _ in cells}, {y for _, y in cells}) == ({*range(width)}, {*range(height)})
        reached = [min(cells)]
        for x, y in reached:
            reached += {(x + a, y + b) for a in (-1, 0, 1) for b in (-1, 0, 1)} & cells - {*reached}
        assert {*reached} == cells, (width, height)


def test_on_hexagons_figures_are_unbroken_upright_and_hold_a_fill(visit, server):
    session = server.create(b"x = 0, y = 0, rule = B2o/S2m34H\n!")
    person = with_options(visit, session)
    person.until(lambda: person.app("app.camera.lattice.skew"))
    sides = [(1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1), (0, -1)]
    for name, loose_ends in {"Pen": 2, "Line": 2, "Box": 0, "Ellipse": 0}.items():
        person.press(name)
        person.drag((3, -4), (-3, 4))
        person.settle()
        cells = server.cells(session)
        touching = [sum((x + a, y + b) in cells for a, b in sides) for x, y in cells]
        assert sum(count < 2 for count in touching) == loose_ends and min(touching), name
        across, rows = [x - y / 2 for x, y in cells], {y for _, y in cells}
        assert (min(across), max(across), rows) == (-5, 5, {*range(-4, 5)}), name
        if not loose_ends:
            person.press("Fill")
            person.click((0, 0))
            person.until(lambda: (0, 0) in server.cells(session))
        person.press("Clear")
        person.expect_counter("population", 0)


def test_a_fill_stays_in_its_outline_and_is_refused_if_there_is_a_gap(visit, server):
    session = server.create()
    person = with_options(visit, session)
    person.press("Box")
    person.drag((-3, -2), (3, 2))
    person.press("Fill")
    person.click((0, 0))
    assert expect_one_edit(person, server, session, BOX | INSIDE) == BOX
    server.command(session, "set", cells=[[3, 0]], alive=False)
    person.expect_counter("population", len(BOX) - 1)
    person.click((0, 0))
    person.expect_text("toast", "not enclosed")
    person.settle()
    assert server.cells(session) == BOX - {(3, 0)}
    person.press("Eraser", "Clear")
    assert person.page.inner_text("#toast") == ""
    expect(person.page.locator("#bar [data-action=draw]")).to_have_text("Draw")


def test_walls_enclose_a_fill_but_the_edges_of_a_torus_do_not(visit, server):
    session = server.create(b"x = 0, y = 0, rule = B3/S23:T6,6\n!")
    person = with_options(visit, session)
    person.press("Fill")
    person.click((0, 0))
    person.expect_text("toast", "not enclosed")
    server.command(session, "rule", rule="B3/S23:P6,6")
    person.expect_text("world-summary", "walled")
    person.click((0, 0))
    person.expect_counter("population", 36)


def test_symmetry_shows_its_axes_and_is_exact_far_from_the_origin(visit, server):
    session, far = server.create(), 10**18
    person = visit(f"{session['url']}#view={far - 20},-15,40,30")
    person.open("Draw")
    person.settle()
    left, top, width, height = map(int, person.app("Object.values(app.camera.clear()).map(String)"))
    x, y = left + width // 2, top + height // 2
    on_axes, [blank] = [(x, y - 5), (x + 5, y), (x + 5, y + 5)], person.colours([(x, y - 5)])
    mirror = {(3, 1), (-3, 1), (4, 1), (-4, 1)}
    four = mirror | {(a, -b) for a, b in mirror}
    eight = four | {(b, a) for a, b in four}
    for axes, (name, offsets) in enumerate(
        {"Mirror": mirror, "Four-fold": four, "Eight-fold": eight}.items(), 1
    ):
        person.press(name)
        assert [colour != blank for colour in person.colours(on_axes)] == [
            n < axes for n in range(3)
        ]
        person.drag((x + 3, y + 1), (x + 4, y + 1))
        cells = {(x + a, y + b) for a, b in offsets}
        assert expect_one_edit(person, server, session, cells) == set()
    person.press("Eight-fold")
    assert person.colours(on_axes) == [blank] * 3


def test_a_board_with_edges_is_mirrored_about_its_own_middle(visit, server):
    session = server.create(b"x = 0, y = 0, rule = B3/S23:T10,10\n!")
    person = with_options(visit, session)
    person.press("Four-fold")
    person.click((-5, -5))
    person.until(lambda: server.cells(session) == {(-5, -5), (4, -5), (-5, 4), (4, 4)})


def test_the_keyboard_draws_and_fills_with_many_states(visit, server):
    session = server.create(b"x = 0, y = 0, rule = 345/2/4\n!")
    person = visit(session["url"])
    person.page.get_by_label("2 dying 1 of 2").click()
    person.keys("d")
    person.button("Box").press("Enter")
    person.keys("c")
    x, y = person.app("Object.values(app.tools.caret.cell.get()).map(Number)")
    person.page.keyboard.down("Shift")
    person.keys("ArrowRight", "ArrowRight", "ArrowDown", "ArrowDown")
    person.page.keyboard.up("Shift")
    person.page.get_by_label("3 dying 2 of 2").click()
    person.button("Fill").press("Enter")
    person.page.locator("#board").focus()
    person.keys("ArrowLeft", "ArrowUp", "Space")
    person.settle()
    square = {(x + a, y + b): 2 for a in range(3) for b in range(3)}
    assert stored(server, session) == square | {(x + 1, y + 1): 3}


def test_offline_each_gesture_is_still_one_undo(visit, server):
    session = server.create()
    person = with_options(visit, session)
    person.page.context.set_offline(True)
    person.expect_text("connection", "Connection lost")
    person.press("Box")
    person.drag((-3, -2), (3, 2))
    person.press("Fill")
    person.click((0, 0))
    person.press("Eight-fold", "Line")
    person.drag((5, -6), (8, -4))
    person.press("Undo", "Eight-fold")
    person.expect_lit(BOX | INSIDE)
    person.page.context.set_offline(False)
    assert expect_one_edit(person, server, session, BOX | INSIDE) == BOX


def test_the_options_fit_a_phone_and_go_away_with_the_tool(visit, server):
    person = visit(server.create(b"x = 0, y = 0, rule = 345/2/40\n!")["url"], **phone(390, 720))
    check_panel(person.page, "pen", "Draw")
    person.open("Draw")
    person.settle()
    assert person.app("720 - app.camera.covered.top - app.camera.covered.bottom") >= 360
    for width, height in [(320, 500), (667, 325)]:
        person.page.set_viewport_size({"width": width, "height": height})
        check_layout(person, width, height)
    person.press("Pan")
    expect(person.page.locator("#pen-panel")).to_be_hidden()
