"""Links that hold their pattern, as people meet them."""

import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.support.page import PLAIN_PHONE

RLE, CELLS = "bo$2bo$3o!", {(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)}


@pytest.fixture
def newly_stored(server):
    def count():
        with closing(sqlite3.connect(server.folder / "lifecast.db")) as database:
            return database.execute("SELECT count(*) FROM lifecast_sessions").fetchone()[0]

    before = count()
    return lambda: count() - before


def test_looking_stores_nothing_and_the_first_edit_stores_what_was_shown(
    visit, server, network, newly_stored
):
    person = visit(f"{network.url}/?rle=%23N+Mine%0A{RLE}#view=-10,-10,20,20).")
    person.expect_text("title", "Mine")
    person.expect_lit(CELLS)
    person.reload()
    person.keys(*["Space"] * 4, "+")
    person.expect_counter("generation", 4)
    person.settle()
    rate = person.app("app.session.status.get().rate")
    network.cut()
    person.expect_text("connection", "Reconnecting")
    network.mend()
    expect(person.page.locator("#connection")).to_be_empty()
    person.wait_for_board()
    person.keys(*["Space"] * 4)
    person.expect_counter("generation", 8)
    assert person.app("app.session.status.get().rate") == rate != 15
    assert newly_stored() == 0
    person.click((-3, -3))
    person.settle()
    assert server.cells(person.session) == {(x + 2, y + 2) for x, y in CELLS} | {(-3, -3)}
    assert server.state(person.session)["title"] == "Mine"
    assert "?" not in person.page.url


def test_it_is_a_real_pattern_that_is_not_replaced_unasked(visit, server, newly_stored):
    person = visit(f"{server.url}/?pattern=rules/langtons-ant")
    person.until(lambda: person.app("app.stage.icons.get() !== null"))
    person.app("app.transfer.offer({pattern: '3o!'})")
    expect(person.button("Place")).to_be_visible()
    person.page.wait_for_timeout(600)  # in which a board of Life would be asked for its lanes
    person.press("Cancel")
    person.choose("AND gate")
    expect(person.page.locator("#replace-panel")).to_be_visible()
    assert newly_stored() == 0


def test_share_gives_a_frozen_copy_whose_embed_plays(visit, server, newly_stored):
    person = visit(f"{server.url}/?pattern=glider&rule=B36/S23", **PLAIN_PHONE)
    person.press("Step")
    person.expect_counter("generation", 1)
    person.open("Share")
    person.expect_text("share-meaning", "at generation 1. The link itself holds it")
    url = person.page.input_value("#share-link")
    embed_url = url.replace("/?", "/embed?")
    assert f'src="{embed_url}"' in person.page.input_value("#embed-code")
    embed = visit(embed_url)
    embed.until(lambda: int(embed.page.inner_text("#generation")) > 3)
    assert embed.page.get_by_role("link", name="Open").evaluate("link => link.href") == url
    embed.page.close()
    assert newly_stored() == 0
    person.page.get_by_label("Can edit").tap()
    link = person.page.get_by_label("Link", exact=True)
    expect(link).to_have_value(f"{server.url}/s/{person.session['id']}")


def test_a_watcher_is_offered_a_frozen_copy_only_while_the_board_fits(visit, server):
    session = server.create(RLE.encode())
    person = visit(session["watch_url"])
    person.open("Share")
    person.page.get_by_label("Frozen copy").check()
    link = person.page.get_by_label("Link", exact=True)
    expect(link).to_have_value(f"{server.url}/?rle=bo$2bo$3o%21")
    expect(person.page.get_by_label("Can edit")).to_be_hidden()
    person.press("Close")
    server.command(session, "random", seed=1)
    with person.page.expect_response("**/link"):
        person.open("Share")
    expect(link).to_have_value(session["watch_url"])
    person.page.get_by_label("Frozen copy").check()
    person.expect_text("share-meaning", "too large")
    expect(person.button("Copy link")).to_be_disabled()
