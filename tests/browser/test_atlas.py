"""Finding patterns in the sheet and in the atlas, and going from a page to a board."""

import re

from playwright.sync_api import expect

from engine.library import CLASSICS
from tests.browser.screens import check_accessible
from tests.support.page import PLAIN_PHONE

CLIPBOARD = ["clipboard-read", "clipboard-write"]

FIND = """async (queries) => {
    const {find, hasPage} = await import(
        new URL("finding.js", document.querySelector("script[type=module]").src));
    const entries = (await (await fetch("/api/library")).json()).patterns.filter(hasPage);
    const idsFor = (query) => find(entries, query, {}).entries.map(({id}) => id);
    return Object.fromEntries(queries.map((query) => [query, idsFor(query)]));
}"""


def names(page):
    return page.locator("#shelf .tile strong")


def test_the_sheet_searches_filters_and_forgives(visit, server):
    person = visit(server.create()["url"], **PLAIN_PHONE)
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
    expect(page.locator("#library-period option:checked")).to_have_text("Any")
    page.locator("#library-period").select_option("19")
    page.locator("#library-period").select_option(label="Any")
    expect(names(page).first).to_have_text("Block")
    page.get_by_role("radio", name="Oscillators").check()
    page.locator("#library-period").select_option("19")
    expect(names(page)).to_have_text(["Cribbage"])
    person.press("Clear filters")
    for field, choice in [("speed", "c/2 orthogonal"), ("size", "10"), ("year", "1970")]:
        page.locator(f"#library-{field}").select_option(choice)
    expect(names(page)).to_have_text(["Lightweight spaceship"])
    page.locator("#library-discoverer").select_option("Bill Gosper")
    person.expect_text("library-empty", "fewer filters")


def test_speeds_periods_and_kinds_are_exact_and_slips_are_forgiven(visit, server):
    page = visit(server.url).page
    page.goto(f"{server.url}/patterns?family=eaters")
    expect(names(page)).to_contain_text(["Eater", "Eater 2", "Eater 5", "Eater 3", "Eater 4"])

    def flying(speed):
        return {
            key for key, one in CLASSICS.items() if one.facts.get("speed", "").startswith(speed)
        }

    def having(period, family=None):
        return {
            key
            for key, one in CLASSICS.items()
            if one.period == period and family in (None, one.family)
        }

    exact = {
        "c/7": flying("c/7 "),
        "c/2": flying("c/2 "),
        "2c/4": flying("c/2 "),
        "2c/5": flying("2c/5 "),
        "c/4 diagonal": flying("c/4 diagonal"),
        "(2,1)c/6": {"sir-robin"},
        "p3": having(3),
        "Period 3": having(3),
        "period 30 gun": having(30, "guns"),
        "p30 reflectors": having(30, "reflectors"),
        "c/99": set(),
    }
    firsts = {
        "knightship": "sir-robin",
        "sirrobin": "sir-robin",
        "Gosper glider gnu": "gosper-glider-gun",
        "breeder": "rileys-breeder",
        "snrak": "snark",
        "two eaters": "two-eaters",
        "eater": "eater",
    }
    found = page.evaluate(FIND, [*exact, *firsts])
    assert {query: set(found[query]) for query in exact} == exact
    assert {query: found[query][0] for query in firsts} == firsts
    assert "loafer" in found["c/7"] and "buckaroo" in found["p30 reflectors"]


def test_from_the_atlas_to_a_page_that_plays_and_on_to_a_board(visit, server):
    person = visit(server.url, **PLAIN_PHONE)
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


def test_a_phones_card_does_not_cover_what_it_tells_of(visit, server):
    person = visit(f"{server.url}/?pattern=snark", **PLAIN_PHONE)
    person.open("More", "What is this?")
    person.expect_text("verdict", "A reflector")
    lowest = int(person.app("`${app.session.contents.y + app.session.contents.height - 1n}`"))
    card = person.page.locator("#identify-panel")
    person.until(lambda: person.place((0, lowest))[1] < card.bounding_box()["y"])


def test_a_post_for_a_forum_says_what_it_holds(visit, server):
    person = visit(server.create(b"bo$2bo$3o!")["url"], permissions=CLIPBOARD)
    person.app("await app.commands.run('copyForForum')")
    person.expect_text("toast", "Copied for a forum")
    post = person.page.evaluate("navigator.clipboard.readText()")
    assert post.startswith("glider, c/4 diagonal, xq4_153\n[code]\n")
