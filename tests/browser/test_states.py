"""Drawing and seeing cells of many states."""

from playwright.sync_api import expect

import lifecast
from engine.rules import Rule, palette_of
from tests.support.patterns import states_of


def stored(server, session):
    return states_of(
        lifecast.parse(server.request(f"/api/sessions/{session['id']}/pattern.rle")[1])
    )


def expect_states(person, rule, states, theme="dark"):
    palette = palette_of(Rule.parse(rule))
    wanted = [list(bytes.fromhex(getattr(palette[s], theme)[1:])) for s in states.values()]
    person.until(lambda: person.colours(states) == wanted)


def test_a_palette_comes_with_the_states_and_going_back_asks_first(visit, server):
    session = server.create()
    person = visit(session["url"], color_scheme="light")
    expect(person.page.locator("#palette")).to_be_hidden()
    person.open("More", "Rule and board size")
    person.page.locator("#rule").fill("Star Wars")
    person.press("Apply")
    person.page.get_by_label("3 dying 2 of 2").click()
    person.drag((0, 0), (2, 0))
    person.page.get_by_label("1 alive").click()
    person.click((1, 0))
    person.settle()
    assert stored(server, session) == {(0, 0): 3, (1, 0): 1, (2, 0): 3}
    person.reload()
    expect_states(person, "345/2/4", {(0, 0): 3, (1, 0): 1, (1, 1): 0}, "light")
    person.page.mouse.move(*person.place((2, 0)))
    person.expect_text("coordinates", "state 3, dying 2 of 2")
    person.open("More", "Rule and board size")
    person.page.locator("#rule").fill("Conway's Life")
    person.press("Apply", "Drop them and apply")
    expect(person.page.locator("#palette")).to_be_hidden()
    assert stored(server, session) == {(1, 0): 1}


def test_showing_where_cells_have_been(visit, server):
    session = server.create(b"x = 3, y = 1, rule = B3/S23:T20+3,20\n3o!")
    person = visit(session["url"])
    person.open("More", "Colours and density")
    person.page.get_by_label("Show where cells have been").check()
    person.expect_text("world-summary", "LifeHistory · 20×20 shifted torus")
    person.keys("Escape")
    person.press("Step")
    expect_states(person, "LifeHistory", {(-1, 0): 2, (0, 1): 1, (1, 1): 0})
    person.expect_counter("population", 3)
    person.open("More", "Colours and density")
    person.page.get_by_label("Show where cells have been").click()
    person.press("Erase the marks")
    person.expect_text("world-summary", "B3/S23 · 20×20 shifted torus")
    person.keys("Escape")
    person.expect_lit({(0, -1), (0, 0), (0, 1)})
