"""What the page says of boards, classes and people is so."""

import io

import pytest
import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from tests.support.classes import Teacher
from tests.support.thinning import long


def delete(server, owner):
    assert server.request(f"/api/sessions/{owner['id']}", method="DELETE")[0] == 204


def decoded(person, selector):
    picture = person.page.locator(selector)
    person.until(lambda: picture.evaluate("(image) => image.complete && image.naturalWidth"))
    [code] = zxingcpp.read_barcodes(Image.open(io.BytesIO(picture.screenshot())))
    return code.text


def test_a_board_that_was_deleted_meanwhile_leaves_the_list_and_says_so(visit, server):
    (gone, owner), kept = server.create_owned(b"#N Gone\n3o!"), server.create(b"#N Kept\n3o!")
    person = visit(gone["url"])
    person.page.goto(kept["url"])
    person.wait_for_board()
    delete(server, owner)
    person.open("More", "Your boards")
    expect(person.page.locator("#recent strong")).to_have_text(["Kept"])
    person.page.goto(gone["url"])
    person.expect_text("dead-heading", "has been deleted")


def test_a_deleted_boards_tab_shows_nobody_and_says_why_after_a_reload(visit, server):
    session, owner = server.create_owned()
    person, _ = visit(session["url"]), visit(session["watch_url"])
    person.expect_text("people-count", "2 here")
    delete(server, owner)
    person.expect_text("connection", "has been deleted")
    expect(person.page.locator("#people-button")).to_be_hidden()
    person.page.reload()
    person.expect_text("dead-heading", "has been deleted")


@pytest.mark.parametrize(
    ("fate", "words"),
    [
        long("removal", "taken you out"),
        ("reconnection", "another device"),
        ("deletion", "ended the class"),
    ],
)
def test_a_pupil_is_told_why_their_board_closed(visit, server, fate, words):
    taught = Teacher(server)

    def join(page):
        page.get_by_label("Your name").fill("Ada")
        page.get_by_role("button", name="Join").click()
        page.wait_for_url("**/s/*")

    pupil = visit(f"{server.url}/join?code={taught.code}", arrive=join)
    if fate == "reconnection":
        taught.join("Ada", "a new device", taught.ask("POST", "/pupils/1/reconnect")[1]["code"])
    else:
        taught.ask("DELETE", "/pupils/1" if fate == "removal" else "")
    pupil.expect_text("gone-reason", words)
    pupil.page.reload()
    pupil.expect_text("dead-reason", words)


def test_a_deleted_class_says_so_after_a_reload_and_leaves_the_list(visit, server):
    taught = Teacher(server)
    teacher = visit(server.url)
    teacher.page.goto(taught.made["url"])
    assert decoded(teacher, "#join-qr") == taught.made["join_url"]
    taught.ask("DELETE")
    for _ in range(2):
        teacher.expect_text("over-heading", "has been deleted")
        teacher.page.reload()
    teacher.page.goto(server.url)
    teacher.open("More", "Your boards")
    expect(teacher.page.locator("#boards-classes")).to_be_hidden()


def test_a_qr_code_holds_the_link_that_is_shown(visit, server):
    session = server.create()
    person = visit(session["url"])
    person.open("Share")
    assert decoded(person, "#share-code") == session["url"]
    person.page.get_by_label("Can watch").check()
    person.page.get_by_label("Open at my current view").check()
    link = person.page.get_by_label("Link", exact=True).input_value()
    assert link.startswith(f"{session['watch_url']}#view=")
    person.until(lambda: decoded(person, "#share-code") == link)


def test_a_copy_is_called_one(visit, server):
    session = server.create(b"#N Garden\n3o!")
    person = visit(session["watch_url"])
    person.press("Make a copy")
    person.expect_text("title", "Copy of Garden")
    assert server.state(session)["title"] == "Garden"


def test_what_a_teacher_does_from_the_wall_is_the_teachers(visit, server):
    taught = Teacher(server, b"3o!")
    ada = taught.join("Ada")
    teacher, pupil = visit(server.url), visit(f"{server.url}/s/{ada['id']}")
    teacher.page.goto(taught.made["url"])
    teacher.press("My board")
    board = teacher.page.frame_locator("#shown iframe")
    board.get_by_role("button", name="Clear").click()
    expect(board.locator("#population")).to_have_text("0")
    teacher.press("Open the handout")
    expect(board.locator("#population")).to_have_text("3")
    assert board.locator("#toast").inner_text() == ""
    server.command({"id": ada["id"][:10] + taught.id[10:]}, "clear")
    pupil.expect_text("toast", "Teacher cleared the board")
