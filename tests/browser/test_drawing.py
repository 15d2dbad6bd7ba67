import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support.forking import ForkedServer
from tests.support.page import PHONE
from tests.support.reference import GLIDER, run
from tests.support.thinning import long

ROW = {(x, 0) for x in range(-6, 7)}


def test_a_newcomer_draws_plays_and_a_friend_joins_in(visit, server):
    first = visit(server.url)
    first.until(lambda: int(first.page.inner_text("#generation")) > 2)
    assert first.page.url == f"{server.url}/"
    first.click((20, -1))
    expect(first.button("Play")).to_be_visible()
    first.until(lambda: (20, -1) in server.cells(first.session))
    first.press("Clear")
    first.expect_counter("population", 0)
    for cell in GLIDER:
        first.click(cell)
    friend = visit(first.page.url)
    friend.expect_lit(GLIDER)
    friend.press("Step")
    first.expect_lit(run(GLIDER, 1))
    friend.drag((-6, -5), (-4, -5))
    first.expect_lit(run(GLIDER, 1) | {(-6, -5), (-5, -5), (-4, -5)})
    first.press("Play")
    friend.until(lambda: int(friend.page.inner_text("#generation")) > 5)


def test_under_reduced_motion_the_welcome_board_is_still(visit, server):
    person = visit(server.url, reduced_motion="reduce")
    person.page.wait_for_timeout(400)
    person.expect_counter("generation", 0)
    assert person.lit(around=(-16, 5))


def test_a_fast_drag_has_no_gaps_and_draws_wherever_it_starts_but_a_tap_toggles(visit, server):
    session = server.create()
    person = visit(session["url"])
    person.drag((-6, 0), (6, 0), (-3, 0))
    person.expect_lit(ROW)
    person.drag((0, 0), (9, 0))
    person.click((-6, 0))
    person.until(lambda: server.cells(session) == {(x, 0) for x in range(-5, 10)})
    person.press("Undo", "Undo")
    person.expect_lit(ROW)


def test_ink_shows_before_the_server_has_heard_of_it(visit, server):
    held, session = [], server.create()

    def hold_commands(page):
        def connect(route):
            upstream = route.connect_to_server()
            route.on_message(
                lambda m: held.append((upstream, m)) if '"set"' in m else upstream.send(m)
            )

        page.route_web_socket("**/socket", connect)

    person = visit(session["url"], prepare=hold_commands)
    person.drag((-6, 0), (6, 0))
    person.expect_lit(ROW)
    assert server.cells(session) == set()
    [(upstream, stroke)] = held
    upstream.send(stroke)
    person.expect_counter("population", len(ROW))
    person.expect_lit(ROW)


def test_a_stroke_on_a_running_board_lands_whole(visit, server):
    session = server.create(b"x = 0, y = 0, rule = B/S8\n!")
    person = visit(session["url"])
    person.press("Play")
    person.drag((-6, 0), (-2, 0), (2, 0), release=False)
    person.page.wait_for_timeout(200)
    person.page.mouse.move(*person.place((6, 0)))
    person.page.mouse.up()
    history = f"/api/sessions/{session['id']}/history"
    [drawn_at] = person.until(lambda: server.request(history)[1]["edits"])
    server.command(session, "goto", generation=drawn_at)
    assert server.cells(session) == ROW


@pytest.mark.parametrize("ratio", [long(1), 1.5, 3])
def test_cells_are_sharp_and_land_under_the_pointer(visit, server, ratio):
    person = visit(server.create()["url"], device_scale_factor=ratio)
    person.page.mouse.wheel(0, 77)
    person.page.keyboard.press("ArrowLeft")
    person.page.mouse.click(333, 222)
    person.expect_counter("population", 1)
    clip = {"x": 300, "y": 190, "width": 66, "height": 64}
    brightness = np.array(Image.open(io.BytesIO(person.page.screenshot(clip=clip))).convert("L"))
    assert not ((brightness > 40) & (brightness < 230)).any(), "no pixel is half lit"
    ys, xs = np.nonzero(brightness > 230)
    assert xs.min() - ratio <= 33 * ratio <= xs.max() + ratio
    assert ys.min() - ratio <= 32 * ratio <= ys.max() + ratio


def test_the_wheel_zooms_about_the_pointer_and_a_right_drag_pans(visit, server):
    session = server.create(b"bo$2bo$3o!")
    person = visit(session["url"])
    mouse, before = person.page.mouse, person.place((9, -6))
    mouse.move(*before)
    mouse.wheel(0, 240)
    person.until(lambda: person.app("app.camera.cellSize") == 12)
    assert person.place((9, -6)) == pytest.approx(before, abs=1.5)
    mouse.down(button="right")
    mouse.move(before[0] - 50, before[1] + 20)
    mouse.up(button="right")
    assert person.place((9, -6)) == pytest.approx([before[0] - 50, before[1] + 20], abs=1.5)
    person.page.set_viewport_size({"width": 500, "height": 900})
    person.expect_lit(GLIDER)
    assert server.cells(session) == GLIDER


def test_on_a_phone_one_finger_draws_and_two_pinch(visit, server):
    session = server.create()
    person = visit(session["url"], **PHONE)
    person.touch([person.place((-6, 0))], [person.place((6, 0))])
    person.until(lambda: server.cells(session) == ROW)
    size = person.app("app.camera.cellSize")
    person.touch([(150, 200), (250, 200)], [(125, 220), (275, 220)], [(100, 240), (300, 240)])
    assert person.app("app.camera.cellSize") == pytest.approx(2 * size, abs=2)
    for _ in range(2):
        person.page.touchscreen.tap(200, 150)
    assert person.page.evaluate("visualViewport.scale") == 1
    person.until(lambda: person.app("app.session.outbox.size") == 0)
    assert server.cells(session) == ROW


@pytest.mark.parametrize(
    ("width", "height"), [(320, 568), long(390, 780), (780, 390), long(820, 1100), long(1920, 1080)]
)
def test_the_main_buttons_are_on_screen_and_big_enough(visit, server, width, height):
    person = visit(server.create()["url"], viewport={"width": width, "height": height})
    for name in ("Play", "Step", "Random", "Clear", "Share"):
        box = person.page.get_by_role("button", name=name).bounding_box()
        assert min(box["width"], box["height"]) >= 44
        assert 0 <= box["x"] <= width - box["width"]
        assert height / 2 <= box["y"] <= height - box["height"]


def test_drawing_is_exact_far_from_the_origin(visit, server):
    session, far = server.create(), (10**18 + 1, -(10**9))
    person = visit(f"{session['url']}#view={far[0] - 20},{far[1] - 15},40,30")
    person.click(far)
    person.until(lambda: server.cells(session) == {far})
    person.expect_lit({far}, around=far)


def test_old_cells_are_warm_also_for_someone_who_joins_late(visit, server):
    session = server.create(b"2o5b3o$2o!")
    early = visit(session["url"])
    newborn = early.colours([(0, 0)])[0]
    for generation in range(1, 9):
        early.press("Step")
        early.expect_counter("generation", generation)
    block, blinker_end = early.colours([(0, 0), (7, 0)])
    assert (blinker_end, block[0] - block[2] > 150) == (newborn, True)
    assert visit(session["url"]).colours([(0, 0), (7, 0)]) == [block, newborn]


def test_trails_fade_and_plain_cells_do_not_age(visit, server):
    person = visit(server.create(b"2o5b3o$2o!")["url"])
    background, newborn = person.colours([(4, 0), (0, 0)])
    person.open("More", "Colours and density")
    person.page.wait_for_timeout(450)  # or the next press might be the second of a double one
    person.page.get_by_label("Fading trails").check()
    person.press("Close", "Step")
    person.expect_counter("generation", 1)
    block, trail = person.colours([(0, 0), (7, 0)])
    assert block == newborn
    assert sum(background) < sum(trail) < sum(newborn)


def test_a_page_that_drops_offline_mid_stroke_catches_up(visit, server):
    session = server.create()
    person = visit(session["url"])
    person.drag((-6, 0), (0, 0), release=False)
    person.page.context.set_offline(True)
    person.page.mouse.move(*person.place((6, 0)))
    person.page.mouse.up()
    expect(person.page.locator("#connection")).to_contain_text("Connection lost")
    server.command(session, "set", cells=[[0, 5]])
    person.page.context.set_offline(False)
    person.expect_lit(ROW | {(0, 5)})
    person.until(lambda: server.cells(session) == ROW | {(0, 5)})
    expect(person.page.locator("#connection")).to_be_empty()


@pytest.mark.long
def test_drawing_carries_on_across_a_server_restart(visit, tmp_path):
    with ForkedServer(tmp_path) as server:
        session = server.create()
        person = visit(session["url"])
        person.drag((-6, 0), (-1, 0))
        person.expect_counter("population", 6)
        server.stop()
        person.drag((0, 0), (6, 0))
        server.start()
        person.expect_counter("population", 13)
        person.page.reload()
        person.wait_for_board()
        person.expect_lit(ROW)
        person.press("Undo")
        person.expect_counter("population", 6)
