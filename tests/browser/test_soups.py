"""Explore soups."""

import re

import pytest
from playwright.sync_api import expect

import lifecast
from engine.search import Recipe, search
from tests.support.page import PLAIN_PHONE
from tests.support.patterns import pattern_of, points_of
from tests.support.thinning import long


def searching(person, seed="k_page"):
    person.open("More", "Explore soups")
    person.page.get_by_label("Seed").fill(seed)
    person.press("Search")
    return person


def soups_done(person):
    tally = re.match(r"Ran ([\d,]+)", person.page.locator("#soups-tally").text_content())
    return int(tally[1].replace(",", "")) if tally else 0


def stop_after(person, soups):
    person.until(lambda: soups_done(person) > soups)
    person.press("Stop")
    return soups_done(person)


def tiles_of(person):
    return person.page.evaluate(
        """[...document.querySelectorAll('#soups-census .tile')].map((tile) =>
            [tile.title, Number(tile.querySelector('span').textContent.replace(/\\D/g, ''))])"""
    )


def test_the_census_is_exact_and_rarest_first_across_a_lost_connection(visit, server, network):
    person = visit(network.url_of(server.create(b"x = 0, y = 0, rule = Life:T64,64\n!")))
    person.page.route("**/objects/*.png", lambda route: route.abort())
    searching(person)
    person.until(lambda: soups_done(person))
    network.cut()
    person.expect_text("soups-problem", "Waiting")
    before = soups_done(person)
    person.page.unroute("**/objects/*.png")
    network.mend()
    expected = search(seed="k_page", soups=stop_after(person, before))
    expect(person.button("Continue")).to_be_visible()
    if person.page.locator("#soups-more").is_visible():
        person.page.locator("#soups-more").click()
    tiles = tiles_of(person)
    assert dict(tiles) == expected.census
    assert [count for _, count in tiles] == sorted(expected.census.values())
    chips = [f"{span.lifespan:,}" for span in expected.longest]
    expect(person.page.locator("#soups-longest button")).to_have_text(chips)
    person.until(
        lambda: person.page.evaluate("document.querySelector('#soups-census img').naturalWidth")
    )
    expect(person.page.locator("[title=xq4_153] strong")).to_have_text("Glider")


def test_a_tap_opens_the_soup_at_its_object_and_the_board_can_be_had_back(visit, server):
    session = server.create(b"3o!")
    person = searching(visit(session["url"], **PLAIN_PHONE))
    stop_after(person, 0)
    code = tiles_of(person)[0][0]
    person.page.locator("#soups-census .tile").first.tap()
    person.press("Replace")
    person.expect_text("soup-story", "appears in the outline")
    number = int(re.sub(r"\D", "", person.page.locator("#soup-heading").text_content()))
    generation = server.state(session)["generation"]
    person.expect_text("soup-story", f"generation {generation:,}.")
    board = lifecast.advance(Recipe(seed="k_page").soup(number), generation)
    assert server.cells(session) == points_of(board)
    view = person.app("Object.values(app.camera.clear()).map(Number)")
    thing = lifecast.parse(code)
    phases = [lifecast.advance(thing, age) for age in range(lifecast.identify(thing).period)]
    assert view[2] < 100 and any(board.cropped(view).find(one, turning=True) for one in phases)

    person.press("Watch it form")
    person.until(lambda: server.state(session)["playing"])
    person.until(lambda: not server.state(session)["playing"])
    assert server.state(session)["generation"] == generation

    person.press("Undo")
    expect(person.page.locator("#soup-panel")).to_be_hidden()
    assert server.cells(session) == {(0, 0), (1, 0), (2, 0)}


def test_closing_the_panel_stops_the_search_and_browsing_soups_asks_nothing(visit, server):
    person, asked = visit(server.url), []
    person.page.on("request", lambda request: "/api/soups?" in request.url and asked.append(1))
    searching(person).until(lambda: soups_done(person))
    person.page.locator("#soups-longest button").first.click()
    person.expect_text("soup-story", "It settles at generation")
    rounds = len(asked)
    person.press("Back to the census")
    expect(person.button("Continue")).to_be_visible()
    person.page.locator("#soups-census .tile").first.click()
    person.expect_text("soup-story", "appears in the outline")
    assert len(asked) == rounds


def test_a_rule_file_that_only_the_board_has_can_be_searched(visit, server):
    table = "@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:permute\n1,1,1,1,1,0"
    person = searching(visit(server.create(f"@RULE Hollow\n{table}".encode())["url"]))
    person.expect_text("soups-tally", "under Hollow. That left")
    stop_after(person, 0)
    person.page.locator("#soups-census .tile").first.click()
    person.expect_text("soup-story", "appears in the outline")


@pytest.mark.parametrize(
    ("rule", "cause"), [long("345/2/4", "two states"), ("B2/S", "never settle")]
)
def test_a_rule_that_cannot_be_searched_says_why(visit, server, rule, cause):
    person = searching(visit(server.create(lifecast.encode(pattern_of([], rule)))["url"]))
    person.expect_text("soups-problem", cause)
    expect(person.button("Stop")).to_be_hidden()


def test_a_reload_keeps_the_seed_of_the_last_search(visit, server):
    person = searching(visit(server.create()["url"]), seed="lucky")
    person.reload()
    person.open("More", "Explore soups")
    expect(person.page.get_by_label("Seed")).to_have_value("lucky")


def test_spaceships_alone_have_their_speeds_and_pages_and_are_copied_for_a_forum(visit, server):
    person = searching(visit(server.url, permissions=["clipboard-read", "clipboard-write"]))
    expected = search(seed="k_page", soups=stop_after(person, 300))
    person.page.get_by_label("Only spaceships").check()
    assert dict(tiles_of(person)) == {code: expected.census[code] for code in expected.speeds}
    assert expected.speeds["xq4_6frc"] == "c/2 orthogonal"
    expect(person.page.get_by_label("About glider")).to_have_attribute("href", "/patterns/glider")
    glider = person.page.locator("[title=xq4_153]")
    expect(glider).to_contain_text("c/4 diagonal")
    glider.click()
    person.page.locator("#soup-copy").click()
    person.expect_text("toast", "Copied for a forum")
    post = person.page.evaluate("navigator.clipboard.readText()")
    assert post.startswith("Glider, c/4 diagonal, xq4_153\n")
    soup = Recipe(seed="k_page").soup(expected.samples["xq4_153"][0])
    assert lifecast.parse(post).same_cells(soup)
