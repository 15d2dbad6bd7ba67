"""Every part of the page on small screens."""

from itertools import combinations

import pytest
from playwright.sync_api import expect

from app.languages import catalogues
from tests.browser.screens import panels_of
from tests.support.classes import Teacher
from tests.support.page import PHONE
from tests.support.thinning import long

SIZES = [long(320, 500), long(360, 640), (667, 325)]
_BOXES = """(selector) => [...document.querySelectorAll(selector)]
    .map((part) => part.getBoundingClientRect().toJSON()).filter((box) => box.height)"""


def phone(width, height):
    return PHONE | {"viewport": {"width": width, "height": height}, "device_scale_factor": 1}


def check_layout(person, width, height):
    parts = person.page.evaluate(_BOXES, "#counters, #dock > .glass")
    for one, other in combinations(parts, 2):
        assert one["bottom"] <= other["top"] or other["bottom"] <= one["top"], (one, other)
    for box in parts + person.page.evaluate(_BOXES, "dialog[open] .sheet"):
        assert min(box["left"], box["top"], width - box["right"], height - box["bottom"]) > -1
    overflowing = (
        "[...document.querySelectorAll('.sheet, .card')].filter(e => e.scrollWidth > e.clientWidth)"
    )
    assert person.page.evaluate(f"{overflowing}.map(e => e.innerText)") == []
    for bar, most in [("#bar", 2), ("#selection-bar", 2), ("#select-bar", 1), ("#ghost-bar", 1)]:
        buttons = person.page.evaluate(_BOXES, f"{bar} button")
        assert len({box["top"] for box in buttons}) <= (most if width < height else 1)
        assert all(min(box["width"], box["height"]) >= 43.9 for box in buttons)


@pytest.mark.parametrize(
    ("width", "height", "locale"),
    [
        (320, 500, "en"),
        long(667, 325, "de"),
        pytest.param(360, 640, "en", marks=pytest.mark.long),
        pytest.param(667, 325, "en", marks=pytest.mark.long),
        *(pytest.param(320, 500, tag, marks=pytest.mark.long) for tag in catalogues()),
    ],
)
def test_nothing_overlaps_or_leaves_the_screen(visit, server, width, height, locale):
    person = visit(server.create(b"b2o$2o$bo!")["url"], locale=locale, **phone(width, height))
    person.press("More")
    check_layout(person, width, height)
    person.keys("Escape")
    person.page.wait_for_timeout(450)
    for route in panels_of(person).values():
        person.open(*route)
        check_layout(person, width, height)
        person.keys("Escape")
        person.page.wait_for_timeout(450)  # or the next tap might be the second of a double one
    person.keys("s")
    check_layout(person, width, height)
    person.keys("a")
    check_layout(person, width, height)
    person.choose("glider")
    person.button("Place").wait_for()
    check_layout(person, width, height)


@pytest.mark.parametrize(("width", "height"), SIZES)
def test_the_tour_shows_its_numbers_and_keeps_its_place_across_a_reload(
    visit, server, width, height
):
    tour = visit(f"{server.url}/learn", **phone(width, height))
    tour.press("Next")
    tour.reload()
    expect(tour.page.get_by_role("heading", name="Conway's rule")).to_be_visible()
    tour.expect_counter("population", 6)
    check_layout(tour, width, height)
    assert tour.app("app.camera.cellSize") >= 13
    for cell in [(-4, -2), (3, -2), (-4, 2), (3, 2)]:
        assert (
            tour.page.evaluate("(at) => document.elementFromPoint(...at).id", tour.place(cell))
            == "board"
        )


IN_VIEW = """(selector) => [...document.querySelectorAll(selector)]
    .filter((part) => part.checkVisibility())
    .filter((part) => {
        const {left, top, right, bottom} = part.getBoundingClientRect();
        const corners = [[left + 4, top + 4], [right - 4, bottom - 4]];
        return !corners.every((at) => part.contains(document.elementFromPoint(...at)));
    }).map((part) => part.innerText)"""


@pytest.mark.parametrize(("width", "height"), [long(390, 720), (320, 568), long(740, 340)])
def test_the_tour_leaves_the_board_its_half_and_keeps_its_task_in_view(
    visit, server, width, height
):
    tour = visit(f"{server.url}/learn", **phone(width, height))
    for step in tour.page.locator("#tour-words section").all():
        expect(step.locator("h2")).to_be_visible()
        tour.settle()
        if step.get_attribute("data-machine") is not None:
            tour.page.locator("#console > *").wait_for()
        wanted = ".task, #truth-table, #console .chip, #tour-back, #tour-next"
        assert tour.page.evaluate(IN_VIEW, wanted) == []
        has_switches = tour.page.locator("#console > :not(.computer, :empty)").count()
        assert width > height or (height < 720 and has_switches) or tour.share_of_board() >= 0.5
        if tour.button("Next").is_visible():
            tour.button("Next").press("Enter")


def test_a_pupils_open_card_leaves_the_board_its_half(visit, server):
    teacher = Teacher(server)
    teacher.hand_out(step=2)
    pupil = visit(teacher.join("Ana")["url"], **phone(320, 568))
    expect(pupil.page.locator("#task-text")).to_be_in_viewport(ratio=1)
    assert pupil.share_of_board() >= 0.5


def test_everyone_finds_their_own_within_two_presses(visit, server):
    person = visit(server.url, **phone(320, 568))
    expect(person.page.get_by_role("link", name="What is Life?")).to_be_in_viewport()
    expect(person.button("Patterns")).to_be_in_viewport()
    person.press("More")
    menu = person.page.locator("#menu-groups")
    for name in ("Take the tour", "Puzzles", "Join a class", "Start a class", "Lessons"):
        expect(menu.get_by_text(name, exact=True)).to_be_in_viewport()
    for name in ("Open or paste", "Rule and board size", "What is this?", "Explore soups"):
        expect(menu.get_by_text(name, exact=True)).to_be_visible()


def test_a_finger_can_set_the_usual_speed_and_read_the_bar(visit, server):
    session = server.create()
    server.command(session, "speed", rate=1)
    person = visit(session["url"], **phone(320, 568))
    box, hits = person.page.locator("#speed").bounding_box(), 0
    for x in range(int(box["x"]), int(box["x"] + box["width"])):
        person.page.mouse.click(x, box["y"] + box["height"] / 2)
        hits += person.app("app.session.expected.rate") == 30
    assert hits >= 8
    sizes = "[...document.querySelectorAll('#bar .label')].map((one) => getComputedStyle(one))"
    assert min(person.page.evaluate(f"{sizes}.map(({{fontSize}}) => parseFloat(fontSize))")) >= 12


def test_a_long_label_wraps_within_a_phone(visit, server):
    session = server.create()
    server.command(session, "label", text="The eater swallows each glider in turn. " * 4, x=0, y=0)
    person = visit(session["url"], **phone(390, 720))
    lit = """(() => {
        const {data, width} = app.stage.context.getImageData(0, 0, 390, 720);
        const bright = [...data.keys()].filter((at) => at % 4 === 1 && data[at] > 200);
        return [(at) => at % width, (at) => Math.floor(at / width)]
            .map((axis) => bright.map((at) => axis(at >> 2)))
            .map((all) => Math.max(...all) - Math.min(...all));
    })()"""
    width, height = person.until(lambda: (size := person.app(lit))[0] > 0 and size)
    assert 200 < width < 360 and height > 60
