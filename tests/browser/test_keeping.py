"""Nothing that a person did is lost without a word, and what belongs to a board goes with it."""

import pytest
from playwright.sync_api import expect

from tests.support.reference import GLIDER, run
from tests.support.thinning import long

NOTES = "Two lanes:\n\n    left\n      right"


def test_notes_keep_their_blank_lines_and_indentation(visit, server):
    session = server.create(b"3o!")
    person = visit(session["url"])
    person.open("More", "Notes and labels")
    person.press("Edit notes")
    person.page.get_by_label("Comments").fill(f"\n{NOTES}\n")
    server.command(session, "notes", comments=["Theirs"])
    person.expect_text("notes", "Theirs")
    person.press("Save notes")
    person.expect_text("notes-clash", "Theirs")
    person.page.wait_for_timeout(450)
    assert server.request(f"/api/sessions/{session['id']}/notes")[1]["comments"] == ["Theirs"]
    person.press("Save notes")
    person.until(lambda: person.page.locator("#notes").text_content() == NOTES)
    for extension in ("rle", "mc", "cells"):
        copy = server.create(
            server.request(f"/api/sessions/{session['id']}/pattern.{extension}")[1]
        )
        assert server.request(f"/api/sessions/{copy['id']}/notes")[1]["comments"] == NOTES.split(
            "\n"
        )


def test_a_move_and_a_label_wait_out_a_lost_connection_and_a_cut_is_as_turned(visit, server):
    session = server.create(b"3o$o!")
    person = visit(session["url"])
    label = "app.features.open('notes/label', {x: 5n, y: 5n})"
    person.app(label)
    person.page.context.set_offline(True)
    person.page.get_by_label("The label's text").fill("Mine")
    person.press("Save label")
    person.expect_text("label-problem", "no connection")
    person.keys("Escape")
    person.app(label)
    expect(person.page.get_by_label("The label's text")).to_have_value("Mine")
    person.keys("Escape", "Control+a")
    person.press("Rotate", "Done")
    person.expect_text("toast", "no connection")
    person.page.context.set_offline(False)
    person.until(lambda: person.app("app.session.socket.isOpen"))
    assert person.page.inner_text("#toast") == ""
    with person.page.expect_response("**/pattern.rle*") as copied:
        person.press("Cut")
    assert copied.value.text().split()[-1] == "2o$bo$bo!"


@pytest.mark.parametrize("change", [long("draw"), "timeline"])
def test_a_frozen_link_is_stored_from_its_own_start(visit, server, change):
    person = visit(f"{server.url}/?rle=bo$2bo$3o!")
    person.press("Step", "Step", "Step")
    person.expect_counter("generation", 3)
    person.click((-5, -3)) if change == "draw" else person.open("More", "Timeline")
    person.settle()
    session = person.session
    assert run(GLIDER, 3) <= server.cells(session)
    server.command(session, "goto", generation=0)
    assert server.cells(session) == GLIDER


def test_my_own_later_drawing_can_be_brought_back(visit, server):
    session = server.create(b"2o$2o!")
    person = visit(session["url"])
    person.press("Step")
    person.drag((-5, 4), (-3, 4))
    person.settle()
    drawn = server.cells(session)
    person.keys("b")
    person.expect_counter("generation", 0)
    person.click((5, -4))
    person.expect_text("toast", "removed what you drew later")
    person.press("Bring it back")
    person.until(lambda: server.cells(session) == drawn)


def test_a_gallery_tile_keeps_an_empty_boards_torus(visit, server):
    session = server.create()
    server.command(session, "rule", rule="B3/S23:T40,30")
    person = visit(session["url"])
    person.open("More", "Rule and board size")
    person.page.locator("#gallery .tile", has_text="HighLife").click()
    person.until(lambda: server.state(session)["playing"])
    assert server.state(session)["rule"] == "B36/S23:T40,30"


def test_a_machines_speed_goes_and_comes_back_with_it(visit, server):
    session = server.create()
    server.command(session, "speed", rate=8)
    person = visit(session["url"])

    def rate():
        return person.app("app.session.status.get().rate")

    person.app("app.session.send({type: 'load', library: 'adder'})")
    person.until(lambda: rate() != 8)
    machines = rate()
    person.press("Clear")
    person.until(lambda: rate() == 8)
    person.keys("-")
    person.until(lambda: rate() == 4)
    person.press("Undo")
    person.until(lambda: rate() == machines)


def test_undo_in_the_tour_stays_on_its_page(visit, server):
    tour = visit(f"{server.url}/learn")
    tour.press("Next")
    tour.expect_counter("population", 6)
    tour.click((4, 2))
    tour.expect_counter("population", 7)
    tour.press("Undo", "Undo")
    tour.expect_text("toast", "nothing to undo")
    tour.expect_counter("population", 6)
    expect(tour.page.get_by_role("heading", name="Conway's rule")).to_be_visible()
