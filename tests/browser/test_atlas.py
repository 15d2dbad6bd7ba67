"""Finding patterns in the sheet and in the atlas, and going from a page to a board."""

import re

from playwright.sync_api import expect

from engine.library import CLASSICS
from tests.browser.screens import check_accessible
from tests.support.page import PHONE

CLIPBOARD = ["clipboard-read", "clipboard-write"]


def names(page):
    return page.locator("#shelf .tile strong")


def test_the_sheet_searches_filters_and_forgives(visit, server):
    person = visit(server.create()["url"], **PHONE)
    person.open("Patterns")
    page, search = person.page, person.page.get_by_label("Search patterns")
    for query, first in [("fishhook", "Eater"), ("snark", "Snark"), ("xq4_153", "Glider")]:
        search.fill(query)
        expect(names(page).first).to_have_text(first)
    expect(page.get_by_label("About Glider", exact=True)).to_have_attribute(
        "href", "/patterns/glider"
    )
    search.fill("coperhead")
    expect(names(page)).to_have_text(["Copperhead"])
    person.expect_text("library-empty", "names like it")

    search.fill("")
    page.get_by_text("Filters").first.click()
    page.get_by_role("radio", name="Oscillators").check()
    page.locator("#library-period").select_option("19")
    expect(names(page)).to_have_text(["Cribbage"])
    person.press("Clear filters")
    for field, choice in [("speed", "c/2 orthogonal"), ("size", "10"), ("year", "1970")]:
        page.locator(f"#library-{field}").select_option(choice)
    expect(names(page)).to_have_text(["Lightweight spaceship"])
    page.locator("#library-discoverer").select_option("Bill Gosper")
    person.expect_text("library-empty", "fewer filters")


def test_from_the_atlas_to_a_page_that_plays_and_on_to_a_board(visit, server):
    person = visit(server.url, **PHONE)
    page = person.page
    page.goto(f"{server.url}/patterns?discoverer=Tomas+Rokicki&family=spaceships")
    expect(names(page)).to_have_text(["Sir Robin"])
    page.get_by_role("radio", name="All", exact=True).check()
    expect(page).to_have_url(f"{server.url}/patterns?discoverer=Tomas+Rokicki")
    names(page).first.click()
    expect(page.locator("h1")).to_have_text("Sir Robin")
    expect(page.frame_locator("iframe").locator("#generation")).to_have_text(re.compile(r"\d\d"))
    check_accessible(page, "a pattern's page")
    page.get_by_role("link", name="Open on a board").click()
    person.wait_for_board()
    expect(page).to_have_title(f"{CLASSICS['sir-robin'].title} · Lifecast")


def test_an_answer_and_its_census_lead_to_pages(visit, server):
    person = visit(server.create(b"b2o$2o$bo!")["url"])
    person.open("More", "What is this?")
    for label, key in [("Its page", "r-pentomino"), ("About beehive", "beehive")]:
        link = person.page.get_by_role("link", name=label)
        expect(link).to_have_attribute("href", f"/patterns/{key}")


def test_a_post_for_a_forum_says_what_it_holds(visit, server):
    person = visit(server.create(b"bo$2bo$3o!")["url"], permissions=CLIPBOARD)
    person.app("await app.commands.run('copyForForum')")
    person.expect_text("toast", "Copied for a forum")
    post = person.page.evaluate("navigator.clipboard.readText()")
    assert post.startswith("glider, c/4 diagonal, xq4_153\n[code]\n")
