"""Every part of the page on small screens."""

from itertools import combinations

import pytest
from playwright.sync_api import expect

from tests.browser.screens import panels_of
from tests.support.page import PHONE

SIZES = [(320, 500), pytest.param(360, 640, marks=pytest.mark.long), (667, 325)]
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


@pytest.mark.parametrize(("width", "height"), SIZES)
def test_nothing_overlaps_or_leaves_the_screen(visit, server, width, height):
    person = visit(server.create(b"b2o$2o$bo!")["url"], **phone(width, height))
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
