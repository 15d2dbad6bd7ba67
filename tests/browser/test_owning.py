"""Owning a board, keeping a list of them, and presenting one."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.page import PHONE, PLAIN_PHONE
from tests.support.reference import GLIDER

CLIPBOARD = {"permissions": ["clipboard-read", "clipboard-write"]}


def maker(visit, server, **options):
    person = visit(server.url, **options)
    person.press("Clear")
    person.until(lambda: "/s/" in person.page.url and person.app("app.session.outbox.size") == 0)
    return person


def owner_id(person):
    return person.page.evaluate(
        "(key) => JSON.parse(localStorage[key]).ownerId",
        f"lifecast.board.{person.session['id'][:10]}",
    )


def relink(server, session):
    return server.request(f"/api/sessions/{session['id']}/relink", b"")[1]


def test_the_maker_cannot_be_locked_out_whether_the_tab_is_open_or_not(visit, server):
    person = maker(visit, server)
    fresh = relink(server, person.session)
    person.page.wait_for_url(fresh["url"])
    person.wait_for_board()
    person.click((1, 1))
    person.until(lambda: server.cells(fresh) == {(1, 1)})
    person.page.goto("about:blank")
    latest = relink(server, fresh)
    person.page.goto(fresh["url"])
    person.page.wait_for_url(latest["url"])
    person.expect_counter("population", 1)


def test_a_lost_answer_to_replace_loses_nothing_in_either_tab(visit, server):
    session = server.create()
    person = visit(session["url"])
    second_tab = person.page.context.new_page()
    second_tab.goto(session["url"])
    expect(person.page.locator("#people-count")).to_have_text("2 here")
    person.page.route("**/relink?*", lambda route: route.fetch() and route.abort())
    person.open("Share")
    person.press("Replace editing link")
    person.page.locator("#confirm-yes").click()
    person.expect_text("toast", "has been replaced")
    person.until(lambda: second_tab.url == person.page.url != session["url"])
    second_tab.close()
    saved = json.loads(
        person.page.evaluate("(key) => localStorage[key]", f"lifecast.board.{session['id'][:10]}")
    )
    assert server.command(saved, "step")["url"] == person.page.url


def test_a_tab_that_was_shut_out_cannot_draw(visit, server):
    session = server.create()
    person = visit(session["url"])
    relink(server, session)
    expect(person.button("Clear")).to_be_hidden()
    person.keys("d")
    person.click((1, 1))
    assert person.lit() == set()


def test_what_was_drawn_offline_as_the_link_was_replaced_goes_into_a_copy(visit, server):
    session = server.create(b"o!")
    person = visit(session["url"])
    fetched = "performance.getEntriesByType('resource').map(({name}) => name).join()"
    person.until(lambda: all(name in person.app(fetched) for name in ("manage.js", "symmetry.js")))
    person.page.context.set_offline(True)
    person.open("More", "Your boards")
    person.keys("Escape")
    person.open("Draw")
    person.drag((2, 0), (3, 0))
    relink(server, session)
    person.page.context.set_offline(False)
    person.expect_text("connection", "were not saved")
    assert person.page.inner_text("#toast") == ""
    with person.page.expect_navigation():
        person.press("Make a copy")
    assert server.cells(person.session) == {(0, 0), (2, 0), (3, 0)}


def test_ownership_is_carried_to_another_device_which_deletes_the_board(visit, server):
    first = maker(visit, server, **CLIPBOARD)
    session = first.session
    first.open("More", "Your boards")
    first.press("Manage Untitled", "Copy owner's key")
    first.expect_text("toast", "Copied")
    key = first.page.evaluate("navigator.clipboard.readText()")
    assert key not in first.page.content() + first.page.url
    second = visit(server.url, **PLAIN_PHONE)
    second.open("More", "Your boards")
    second.page.get_by_text("Bring a board from another device").click()
    second.page.get_by_label("Owner's key").fill(f" {key} ")
    second.press("Add", "Manage Untitled", "Delete for everyone")
    assert server.request(f"/api/sessions/{session['id']}")[0] == 200, "it asks first"
    second.page.wait_for_timeout(450)
    second.press("Delete")
    first.expect_text("connection", "has been deleted")
    expect(second.page.locator("#no-recent")).to_be_visible()
    expect(first.page.locator("#this-board")).to_have_attribute("hidden", "")


def test_a_page_opened_with_the_owners_id_takes_it_out_of_the_address_bar(visit, server):
    session, owner = server.create_owned()
    person = visit(f"{server.url}/s/{owner['id']}")
    assert (person.page.url, owner_id(person)) == (session["url"], owner["id"])


def test_your_boards_keeps_them_all_with_search_rename_and_forget(visit, server):
    sessions = [server.create() for _ in range(30)]
    old = [
        {"id": one["id"], "watchId": one["watch_id"], "title": f"Board {n}", "time": n}
        for n, one in enumerate(sessions)
    ]
    person = visit(server.create()["url"])
    person.page.evaluate("(old) => localStorage['lifecast.recent'] = old", json.dumps(old))
    person.reload()
    person.open("More", "Your boards")
    expect(person.page.locator("#recent .tile")).to_have_count(31)
    person.page.get_by_label("Search your boards").fill("board 17")
    person.press("Manage Board 17")
    person.page.get_by_label("Title", exact=True).fill("Board 17, renamed")
    person.press("Rename", "Manage Board 17, renamed")
    person.page.wait_for_timeout(450)
    person.press("Forget in this browser")
    expect(person.page.locator("#no-match")).to_be_visible()
    assert server.state(sessions[17])["title"] == "Board 17, renamed"


def test_a_double_click_makes_one_copy_which_is_ones_own(visit, server):
    session, forks = server.create(b"3o!"), []
    person = visit(session["watch_url"])
    person.page.on("request", lambda request: "/fork" in request.url and forks.append(request))
    person.button("Make a copy").dblclick()
    person.page.wait_for_url(lambda url: url != session["watch_url"])
    assert (len(forks), bool(owner_id(person))) == (1, True)


def test_undo_on_a_stale_message_undoes_the_clear_and_not_ones_own_drawing(visit, server):
    session = server.create(b"bo$2bo$3o!")
    person = visit(session["url"])
    server.command(session, "clear")
    person.expect_counter("population", 0)
    person.click((-5, -5))
    person.page.locator("#toast").get_by_role("button", name="Undo").click()
    person.until(lambda: server.cells(session) == GLIDER | {(-5, -5)})


def present(teacher):
    teacher.open("Share")
    teacher.press("Present to a room")
    teacher.page.locator("#projector").wait_for()


def test_those_who_join_or_reload_get_the_presenters_view_and_can_return_to_it(visit, server):
    session = server.create(b"2o200b2o$2o200b2o!")
    teacher = visit(f"{session['url']}#view=195,-5,16,12")
    present(teacher)
    is_there = "app.camera.visible().x > 150n"
    pupil = visit(session["watch_url"], **PLAIN_PHONE)
    for _ in range(2):
        pupil.page.locator("#following").wait_for()
        pupil.settle()
        assert pupil.app(is_there)
        pupil.reload()
    pupil.page.locator("#following").wait_for()
    pupil.app("app.camera.pan(9000, 0)")
    pupil.page.get_by_role("button", name="again").click()
    assert pupil.app(is_there)


@pytest.mark.parametrize("options", [{}, pytest.param(PHONE, marks=pytest.mark.long)])
def test_while_presenting_the_code_covers_no_cell_and_the_editing_link_is_nowhere(
    visit, server, options
):
    session = server.create(b"o20bo20$o20bo!")
    teacher = visit(session["url"], **options)
    present(teacher)
    for cell in server.cells(session):
        assert (
            teacher.page.evaluate(
                "(at) => document.elementFromPoint(...at).id", teacher.place(cell)
            )
            == "board"
        )
    expect(teacher.button("Bring everyone here")).to_be_visible()
    shown = """[location.href, ...[...document.querySelectorAll('a, img, input, textarea')]
        .filter((part) => part.getClientRects().length)
        .map((part) => part.href ?? part.src + part.value)]"""
    for _ in range(2):
        for route in (["Share"], ["More", "Your boards"]):
            teacher.page.wait_for_timeout(450)
            teacher.open(*route)
            assert session["id"][10:] not in str(teacher.page.evaluate(shown))
            expect(teacher.page.get_by_label("Can edit")).to_be_hidden()
            teacher.press("Close")
        teacher.reload()


def test_presenting_goes_on_in_a_new_board_and_after_back(visit, server):
    session = server.create(b"3o!")
    teacher = visit(session["url"])
    present(teacher)
    teacher.open("More", "Your boards")
    teacher.press("Manage Untitled")
    expect(teacher.button("Delete for everyone")).to_be_hidden()
    teacher.keys("Escape")
    teacher.open("More", "Your boards")
    teacher.press("New board")
    teacher.page.wait_for_url(lambda url: url != session["watch_url"])
    assert server.state(teacher.session)["watch_url"] == teacher.page.url
    expect(teacher.button("Stop presenting")).to_be_visible()
    teacher.page.go_back()
    teacher.expect_counter("population", 3)
    teacher.press("Stop presenting")
    teacher.page.wait_for_url(session["url"])
    teacher.page.goto(session["watch_url"])
    teacher.press("Edit")
    teacher.page.wait_for_url(session["url"])


def test_an_embed_follows_its_pattern_and_leaves_the_wheel_alone(visit, server):
    session = server.create(b"bo$2bo$3o!")
    embed = visit(f"{session['watch_url']}/embed")
    wheel = """(ctrlKey) => board.dispatchEvent(
        new WheelEvent('wheel', {deltaY: 99, cancelable: true, ctrlKey}))"""
    assert embed.page.evaluate(wheel, False), "not prevented"
    server.command(session, "goto", generation=4000)
    embed.expect_lit({(x + 1000, y + 1000) for x, y in GLIDER}, around=(1001, 1001), reach=3)
    assert not embed.page.evaluate(wheel, True)
