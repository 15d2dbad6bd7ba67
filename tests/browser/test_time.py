"""The timeline, rules, and "What is this?" as the board changes under them."""

import pytest
from playwright.sync_api import expect

from tests.support.reference import picture
from tests.support.thinning import long

R_PENTOMINO = b"b2o$2o$bo!"


def test_the_graph_of_a_jump_gets_its_true_peak_and_comes_back_after_an_undo(visit, server):
    person = visit(server.create(R_PENTOMINO)["url"])
    person.open("More", "Timeline")
    person.page.keyboard.type("g1103\n")
    person.expect_text("graph-caption", "319, at 821")
    person.press("Start")
    person.click((5, -5))
    expect(person.page.locator("#graph-end")).to_have_text("0")
    person.press("Undo")
    person.expect_text("graph-end", "1,103")
    person.expect_text("graph-caption", "319, at 821")


def test_what_is_not_known_of_the_graph_is_drawn_as_a_gap(visit, server):
    person = visit(server.create(R_PENTOMINO)["url"])
    history = {"start": 0, "end": 100, "edits": [], "filling": False, "gaps": [[10, 90]]}
    history["populations"] = [[0, 5], [10, 5], [90, 5], [100, 5]]
    person.page.route("**/history", lambda route: route.fulfill(json=history))
    person.open("More", "Timeline")
    person.expect_text("graph-caption", "unknown where dashed")
    is_filled = "(area, x) => area.isPointInFill(new DOMPoint(x, 90))"
    area = person.page.locator("#graph-area")
    assert [area.evaluate(is_filled, x) for x in (50, 500, 950)] == [True, False, True]


def test_editing_the_past_warns_both_people_and_either_can_bring_the_drawing_back(visit, server):
    session = server.create()
    server.command(session, "goto", generation=9)
    first, second = visit(session["url"]), visit(session["url"])
    second.drag((0, 0), (1, 0), (1, 1), (0, 1))
    first.expect_counter("population", 4)
    first.keys("r")
    first.expect_counter("generation", 0)
    first.click((5, 5))
    second.expect_text("toast", "removed what you drew later")
    first.expect_counter("population", 1)
    first.press("Undo")
    expect(second.page.locator("#toast")).to_be_empty(timeout=5000)
    for cell in [(5, 5), (7, 5)]:
        first.click(cell)
    first.expect_text("toast", "removed what someone else drew later")
    second.expect_text("toast", "removed what you drew later")
    first.settle()
    second.press("Bring it back")
    first.expect_text("toast", "brought back later drawing")
    first.expect_lit(picture("OO OO"))


def test_going_back_past_a_change_of_rule_says_so_and_offers_it_again(visit, server):
    session = server.create(R_PENTOMINO)
    server.command(session, "step")
    server.command(session, "rule", rule="B36/S23")
    person = visit(session["url"])
    person.keys("r")
    person.expect_text("toast", "the rule was B3/S23")
    person.press("Use B36/S23")
    person.expect_text("world-summary", "B36/S23")
    person.expect_counter("generation", 0)


@pytest.mark.parametrize(
    ("typed", "ticked"),
    [long("23/3", "B36/S23"), ("B3/S2-i34q", "B36/S2-i34q"), long("b2s34h:t9,9", "B26/S34H:T9,9")],
)
def test_ticking_a_box_changes_only_that_count(visit, server, typed, ticked):
    person = visit(server.create()["url"])
    person.open("More", "Rule and board size")
    person.page.locator("#rule").fill(typed)
    person.page.get_by_text("Board size and neighbour counts").click()
    person.page.locator("[name=B][value='6']").check()
    expect(person.page.locator("#rule")).to_have_value(ticked)


def test_a_gun_is_picked_and_named_and_the_card_knows_when_it_is_out_of_date(visit, server):
    session = server.create()
    server.command(session, "load", library="gosper-glider-gun")
    server.command(session, "goto", generation=67)
    person = visit(session["url"])
    person.page.mouse.move(*person.place((0, 4)))
    person.keys("w")
    person.expect_text("identity-name", "Gosper glider gun")
    server.command(session, "load", library="r-pentomino")
    person.expect_text("verdict", "has changed")
    person.press("Ask again")
    person.expect_text("verdict", "generation 1,103, with 116 cells")


def test_a_census_row_marks_nothing_at_another_generation(visit, server):
    session = server.create(R_PENTOMINO)
    watcher = visit(session["watch_url"])
    watcher.open("More", "What is this?")
    watcher.press("1 ship")
    watcher.expect_text("toast", "at generation 1,103")
    server.command(session, "goto", generation=1103)
    watcher.expect_counter("generation", 1103)
    watcher.press("1 ship")
    x, y, *_ = server.request(f"/api/sessions/{session['id']}/identity")[1]["places"]["xs6_356"][0]
    hole, outside = (x + 1, y + 1), (x + 9, y + 9)
    watcher.until(lambda: len({tuple(colour) for colour in watcher.colours([hole, outside])}) == 2)
    server.command(session, "goto", generation=0)
    watcher.until(lambda: len({tuple(colour) for colour in watcher.colours([hole, outside])}) == 1)
