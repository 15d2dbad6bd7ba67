"""A whole lesson, with a teacher and three pupils, across a kill of the server."""

import csv
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.classes import IN_THE_BOX, Teacher
from tests.support.forking import ForkedServer
from tests.support.page import PLAIN_PHONE
from tests.support.server import LIFECAST

BLOCK = [(0, 0), (1, 0), (0, 1), (1, 1)]
R_PENTOMINO = [(0, -1), (1, -1), (-1, 0), (0, 0), (0, 1)]
_IS_PAINTED = """(canvas) => canvas.getContext("2d")
    .getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean)"""


def fill_in(page, code, name):
    page.get_by_label("Class code").fill(code)
    page.get_by_label("Your name").fill(name)
    page.get_by_role("button", name="Join", exact=True).click()


@pytest.fixture
def join(visit):
    def as_pupil(site, code, name, **options):
        def arrive(page):
            fill_in(page, code, name)
            page.wait_for_url("**/s/*")

        pupil = visit(f"{site.url}/join", arrive=arrive, **options)
        expect(pupil.page.locator("#task")).to_be_visible()
        return pupil

    return as_pupil


def tile(teacher, name):
    return teacher.page.locator("#pupils li", has_text=name)


def arrive_at(title, *pupils):
    for pupil in pupils:
        pupil.expect_text("task-title", title)
        pupil.wait_for_board()


def draw(pupil, cells):
    for cell in cells:
        pupil.click(cell)
    pupil.settle()


@pytest.mark.long
def test_a_whole_lesson(visit, join, tmp_path):
    with ForkedServer(tmp_path) as server:
        teacher = visit(server.create(b"3o!")["url"])
        wall = teacher.page
        teacher.open("Share")
        teacher.press("Start a class")
        code = wall.locator("#code:not(:empty)").inner_text()
        assert len(wall.url.rpartition("/")[2]) == 10, "the projector would show the secret"
        with wall.expect_download() as download:
            teacher.press("Save my link")
        link = Path(download.value.path()).read_text().split()[-1]
        assert server.request(link.replace(server.url + "/class", "/api/classes"))[0] == 200
        assert link[-20:] not in wall.content()
        expect(wall.locator("#keep-link")).to_be_hidden()
        teacher.expect_text("class-life", "Kept until")
        ada = join(server, code.lower(), "Ada", **PLAIN_PHONE)
        bo, cy = join(server, code, "<b>Bo"), join(server, code, "=Cy")
        expect(tile(teacher, "<b>Bo")).to_contain_text("Here · 3 cells")
        assert tile(teacher, "Ada").locator("canvas").evaluate(_IS_PAINTED)
        draw(bo, [(5, 3)])

        teacher.press("Ask for attention")
        mine = wall.frame_locator("#shown iframe")
        mine.get_by_role("button", name="Step", exact=True).click()
        ada.keys("Escape")
        bo.reload()
        for pupil in (ada, bo):
            shown = pupil.page.frame_locator("#attention[open] iframe")
            expect(shown.locator("#generation")).to_have_text("1")
        teacher.press("Let pupils work", "Back to the wall")
        expect(ada.page.locator("#attention")).to_be_hidden()

        teacher.press("Hand out")
        wall.get_by_role("button", name="Make a still life of 4 cells").dblclick()
        arrive_at("still life of 4", ada, bo, cy)
        draw(ada, BLOCK)
        draw(bo, BLOCK[:3])
        for pupil, words in ((ada, "Yes!"), (bo, "still changing")):
            pupil.press("Check")
            pupil.expect_text("task-verdict", words)
        teacher.expect_text("tally", "3 here · 1 of 3 solved")

        server.kill()
        teacher.expect_text("connection", "Reconnecting")
        bo.click(BLOCK[3])
        server.start()
        expect(tile(teacher, "Bo")).to_contain_text("Here · 4 cells")
        expect(tile(teacher, "Ada")).to_contain_text("Solved")
        bo.press("Check")
        teacher.expect_text("tally", "2 of 3 solved")
        bo.page.get_by_label("Your boards in this class").select_option("1")
        arrive_at("Explore", bo)
        assert server.cells(bo.session) == {(0, 0), (1, 0), (2, 0), (5, 3)}
        bo.expect_text("task-latest", "Back to the class: Make a still life")

        tile(teacher, "=Cy").get_by_role("button").click()
        expect(mine.locator("#population")).to_have_text("0")
        mine.locator("#board").click()
        cy.expect_counter("population", 1)
        teacher.press("Manage")
        wall.get_by_role("button", name="Reconnect on another device").click()
        moved = join(server, wall.locator("#reconnection-code:not(:empty)").inner_text(), "Cy")
        moved.expect_counter("population", 1)
        cy.expect_text("gone-reason", "another device")
        wall.reload()

        teacher.press("Hand out")
        wall.get_by_role("button", name="longest-lived seed").click()
        arrive_at("longest-lived seed", ada, bo, moved)
        draw(moved, R_PENTOMINO)
        moved.press("Step", "Step", "Check")
        expect(tile(teacher, "Cy")).to_contain_text("best 1,103")
        moved.press("Start again")
        moved.expect_counter("population", 0)
        moved.press("My best")
        moved.expect_counter("population", 5)
        moved.press("Clear")
        for name in ("Ada", "=Cy"):
            wall.get_by_label(f"Choose {name} for the projector").check()
        wall.locator("#hide-names").check()
        teacher.press("Show 2 on the projector")
        expect(wall.locator("figcaption")).to_have_text(["Pupil 1", "Pupil 3"])
        winner = wall.frame_locator("iframe").last.locator("#population")
        expect(winner).to_have_text("0")
        teacher.press("Open their best")
        expect(winner).to_have_text("5")
        teacher.press("Play all")
        moved.expect_text("play-label", "Pause")
        teacher.press("Pause all", "Back to the wall")
        wall.wait_for_timeout(450)  # or the next press might be the second of a double one
        teacher.press("Class")
        with wall.expect_download() as download:
            wall.get_by_role("link", name="Download results").click()
        rows = csv.reader(Path(download.value.path()).read_text("utf-8-sig").splitlines())
        assert [row[:2] for row in rows][1:] == [["Ada", "1"], ["'<b>Bo", "1"], ["'=Cy", "1"]]

        teacher.press("Delete the class")
        wall.locator("#confirm-yes").click()
        teacher.expect_text("over-heading", "deleted")
        for pupil in (ada, bo, moved):
            pupil.expect_text("gone-reason", "ended the class")


def test_a_teacher_finds_the_way_back_to_the_wall(visit, server):
    taught = Teacher(server)
    taught.hand_out(step=8)
    server.command(ada := taught.join("Ada"), "load", pattern=IN_THE_BOX + "3o$bo!")
    server.request(f"/api/sessions/{ada['id']}/check", b"")
    taught.join("ada")

    def leave(page):
        page.locator("#code:not(:empty)").wait_for()
        page.goto(server.url)

    teacher = visit(taught.made["url"], arrive=leave, **PLAIN_PHONE)
    wall = teacher.page
    teacher.press("Pause", "More")
    expect(wall.get_by_role("link", name="Join a class")).to_have_attribute("href", "/join")
    teacher.open("Your boards")
    wall.get_by_role("link", name="My class").click()
    expect(wall.locator("#pupils strong")).to_have_text(["Ada", "ada (2)"])
    best, tick = (wall.locator(f"#pupils {one}").first for one in (".result", "input"))
    expect(best).to_have_text("best 9")
    assert best.bounding_box()["y"] >= tick.bounding_box()["y"] + tick.bounding_box()["height"]
    wall.locator("#viewed").select_option("1")
    teacher.expect_text("tally", "the class is on 2")

    teacher.press("My board")
    board, stage = wall.frame_locator("#shown iframe"), wall.locator("#stage-panel")
    expect(board.locator("#population")).to_have_text("0")
    board.locator("#board").click()
    teacher.keys("c", "Escape")
    expect(stage).to_be_visible()
    teacher.keys("Escape")
    expect(stage).to_be_hidden()
    teacher.press("My board")
    wall.go_back()
    expect(stage).to_be_hidden()
    expect(wall.locator("#pupils")).to_be_visible()


def test_a_wall_whose_link_is_replaced_does_not_say_that_the_class_is_deleted(visit, tmp_path):
    with ForkedServer(tmp_path) as server:
        taught = Teacher(server)
        teacher = visit(server.url)
        teacher.page.goto(taught.made["url"])
        teacher.expect_text("code", taught.code[:4])
        subprocess.run([*LIFECAST, "recover", "--data", tmp_path, taught.code], check=True)
        teacher.expect_text("over-heading", "This link no longer opens the class")


def test_a_pupil_who_was_cut_off_is_held_loses_no_stroke_and_catches_up(join, server, network):
    teacher = Teacher(server)
    ada = join(network, teacher.code, "Ada")
    first = ada.session
    network.cut()
    ada.expect_text("connection", "Reconnecting")
    ada.click((2, 2))
    teacher.change(attention=True)
    teacher.hand_out(step=2)
    network.mend()
    expect(ada.page.locator("#attention")).to_be_visible()
    assert server.cells(first) == set()
    teacher.change(attention=False)
    arrive_at("still life", ada)
    assert server.cells(first) == {(2, 2)}

    second = ada.session
    ada.page.locator("#task-choice").select_option("1")
    ada.page.locator("#task-latest").click()
    arrive_at("still life", ada)
    expect(ada.page.locator("#task-latest")).to_be_hidden()
    ada.page.goto(f"{network.url}/join")
    left = ada.page.evaluate(
        "JSON.stringify([localStorage, sessionStorage, document.body.innerText])"
    )
    assert "Ada" not in left and second["id"] not in ada.page.content()
    fill_in(ada.page, "WRONG", " ada")
    ada.expect_text("problem", "No class has that code")
    fill_in(ada.page, teacher.code, " ada")
    assert ada.session == second
    arrive_at("still life", ada)
    teacher.ask("DELETE", "/pupils/1")
    ada.expect_text("gone-reason", "taken you out")
    assert teacher.pupils == []


def test_a_pupil_is_told_of_another_name_and_is_offered_no_way_to_share(join, server):
    teacher = Teacher(server)
    teacher.join("ana")
    ana = join(server, teacher.code, "Ana")
    expect(ana.page.locator("#toast")).to_have_text("In this class you are Ana (2).")
    assert [pupil["shown_name"] for pupil in teacher.pupils] == ["ana", "Ana (2)"]
    teacher.ask("PATCH", "/pupils/2", name="Ana B")
    expect(ana.page.locator("#toast")).to_have_text("In this class you are Ana B.")
    own = ana.session
    ana.page.goto(f"{server.url}/join")
    fill_in(ana.page, teacher.code, "ana b")
    assert (ana.session, len(teacher.pupils)) == (own, 2)
    ana.wait_for_board()
    ana.keys("Control+k")
    for words in ("share", "start a class", "present"):
        ana.page.get_by_label("Search commands").fill(words)
        ana.expect_text("no-commands", "No command matches")
        expect(ana.page.locator("#commands-found .tool")).to_have_count(0)


def test_the_library_stays_closed_during_a_task(join, server):
    teacher = Teacher(server)
    teacher.hand_out(title="Keep still", task={"type": "still-life", "cells": 4})
    ana = join(server, teacher.code, "Ana")
    arrive_at("Keep still", ana)
    ana.keys("l")
    ana.expect_text("toast", "Patterns is closed during a task.")
    expect(ana.page.locator("#library-panel")).to_be_hidden()


def test_a_teachers_and_an_owners_keys_outlast_the_browsers_storage(visit, server):
    teacher = visit(server.url)
    page = teacher.page
    teacher.click((30, 20))
    board = teacher.session
    teacher.open("Share")
    teacher.press("Start a class")
    code, wall = page.locator("#code:not(:empty)").inner_text(), page.url

    def come_back_to(url):
        page.goto(f"{server.url}/join")
        page.evaluate("localStorage.clear(), sessionStorage.clear()")
        page.goto(url)

    come_back_to(wall)
    expect(page.locator("#code")).to_have_text(code)
    come_back_to(server.url)
    teacher.until(lambda: page.evaluate("'lifecast.copy.keys' in localStorage"))
    teacher.open("More", "Your boards")
    expect(page.locator("#boards-classes a")).to_have_count(1)
    page.get_by_role("button", name="Manage").click()
    teacher.press("Delete for everyone")
    page.locator("#confirm-yes").click()
    teacher.until(lambda: server.request(f"/api/sessions/{board['id']}")[0] == 404)
