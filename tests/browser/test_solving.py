"""Asking a question on the page."""

from playwright.sync_api import expect

import lifecast
from tests.browser.screens import check_accessible
from tests.support.page import PHONE
from tests.support.patterns import pattern_of, points_of, soup
from tests.support.questions import NAME, gardens_of_eden
from tests.support.reference import GLIDER, normalised, picture, run
from tests.support.server import eventually


def board_of(visit, server, cells, rule="B3/S23", **options):
    session = server.create(lifecast.encode(pattern_of(cells, rule)))
    return visit(session["url"], **options), session


def go(person, *buttons):
    """By keyboard, since a quick click on a button that has replaced the last counts as a slip."""
    for name in buttons:
        person.button(name).first.press("Enter")


def choose(person, question, **fields):
    person.page.get_by_role("radio", name=question).check()
    for name, value in fields.items():
        person.page.locator(f"#solve-{name}").fill(str(value))


def test_a_parent_replaces_the_selection_as_one_edit(visit, server):
    far = picture("OO OO", 14, 0)
    person, session = board_of(visit, server, GLIDER | far)
    person.press("Select")
    person.drag((0, 0), (3, 3))
    person.open("Ask")
    choose(person, "What came before?", generations=2)
    go(person, "Ask")
    person.expect_text("answer-words", "becomes this one in 2 generations")
    assert server.cells(session) == GLIDER | far
    go(person, "Place")
    parent = eventually(lambda: (cells := server.cells(session)) != GLIDER | far and cells)
    assert run(parent, 2) == GLIDER | far
    person.press("Undo")
    eventually(lambda: server.cells(session) == GLIDER | far)


def test_painted_cells_decide_how_it_is_finished(visit, server):
    person, session = board_of(visit, server, picture("OO"))
    person.open("More", "Ask a question")
    choose(person, "Finish it", margin=0)
    go(person, "Ask")
    person.expect_text("answer-words", "Proved: there is no still life")
    go(person, "Paint free cells")
    person.drag((-1, -1), (2, -1))
    person.click((2, -1))
    check_accessible(person.page, "painting")
    go(person, "Ask")
    person.expect_text("answer-words", "4 cells. That is proved to be the fewest")
    go(person, "Place")
    eventually(lambda: server.cells(session) == picture("OO OO", 0, -1))


def test_a_child_hides_a_name_and_shares_it_as_noise(visit, server):
    person, session = board_of(
        visit, server, set(), **PHONE | {"viewport": {"width": 390, "height": 720}}
    )
    person.open("More", "Ask a question")
    choose(person, "Hide a word in noise", text="Ben")
    go(person, "Ask", "Place", "Watch it")
    eventually(lambda: normalised(server.cells(session)) == NAME)
    assert person.page.locator("#dock").bounding_box()["height"] <= 360
    go(person, "Share it")
    expect(person.page.locator("#share-panel")).to_be_visible()
    expect(person.page.get_by_role("radio", name="Frozen copy")).to_be_checked()
    noise = server.cells(session)
    assert normalised(noise) != NAME == normalised(run(noise, 3))
    [label] = server.request(f"/api/sessions/{session['id']}/notes")[1]["labels"]
    assert label["text"] == "Step 3 times to read it."


def test_gliders_take_an_objects_place_and_a_ship_is_picked_up(visit, server):
    block = picture("OO OO")
    person, session = board_of(visit, server, block)
    person.page.set_default_timeout(200_000)  # the kernels may need compiling
    person.open("More", "Ask a question")
    choose(person, "Build it from gliders")
    go(person, "Ask", "Place", "Watch it")
    person.expect_text("answer-words", "Found 2 gliders")
    eventually(lambda: (state := server.state(session))["generation"] and not state["playing"])
    assert server.cells(session) == block
    person.open("Another question")
    choose(person, "Find a spaceship")
    go(person, "Ask")
    person.expect_text("answer-words", "9 cells: lightweight spaceship")
    person.until(lambda: person.place((1, 0))[0] < 400)
    go(person, "Place")
    expect(person.page.locator("#ghost-bar")).to_be_visible()


def test_a_search_is_stopped_and_a_proof_or_a_refusal_is_told(visit, server):
    person, session = board_of(visit, server, points_of(soup(30, 30)))
    person.open("More", "Ask a question")
    choose(person, "What came before?", generations=4)
    with person.page.expect_request("**/solve/parent*") as asked:
        go(person, "Ask")
    progress = f"/api/progress?{asked.value.url.partition('?')[2]}"
    expect(person.page.locator("#answer-progress")).not_to_have_js_property("value", 0)
    go(person, "Stop")
    person.expect_text("answer-words", "Stopped.")
    eventually(lambda: server.request(progress)[1]["done"] is None, seconds=5)
    for pattern, words in [
        (pattern_of(gardens_of_eden()[1]), "it is a Garden of Eden"),
        (pattern_of(GLIDER, "B2/S/3"), "has 3 states"),
    ]:
        server.command(session, "load", pattern=lifecast.encode(pattern).decode())
        person.expect_counter("population", pattern.population)
        person.open("Another question")
        go(person, "Ask")
        person.expect_text("answer-words", words)
