"""The atlas's pages, as a search engine sees them."""

import pytest
from bs4 import BeautifulSoup

import lifecast
from engine.library import CLASSICS
from tests.support.thinning import thinned


def read(site, path, status=200):
    response = site.client.get(path)
    assert response.status_code == status
    return BeautifulSoup(response.text, "html.parser")


def facts_of(page):
    rows = page.select("#facts > div")
    return {row.dt.text: " ".join(row.dd.text.split()) for row in rows}


def test_the_index_links_to_every_page(site):
    links = {link["href"] for link in read(site, "/patterns").select(".names a")}
    assert links == {f"/patterns/{key}" for key in CLASSICS}


@pytest.mark.parametrize("key", thinned(CLASSICS, 210))
def test_a_page_has_its_pattern_its_words_and_its_relatives(site, key):
    page, classic = read(site, f"/patterns/{key}"), CLASSICS[key]
    assert page.h1.text == classic.title
    assert lifecast.parse(page.textarea.text).at(0, 0).same_cells(classic.pattern().at(0, 0))
    description = page.select_one("#description").text
    assert description.endswith(".") and "{" not in description
    assert [one["content"] for one in page.select("meta[name=description]")] == [description]
    assert page.iframe["src"] == f"/embed?pattern={key}"
    assert page.select_one("a.primary")["href"] == f"/?pattern={key}"
    assert len({tile["href"] for tile in page.select("#related a")} - {f"/patterns/{key}"}) == 12


def test_the_words_follow_the_facts(site):
    loafer = read(site, "/patterns/loafer")
    assert loafer.select_one("#description").text.startswith(
        "A spaceship that flies at c/7 orthogonal, with a period of 7."
    )
    assert loafer.select_one("#description").text.endswith("It was found by Josh Ball in 2013.")
    assert facts_of(loafer)["apgcode"] == "xq7_3nw17862z6952"
    kinds = read(site, "/patterns/eater-2").select("#facts a[href*=family]")
    assert [kind.text for kind in kinds] == ["Still lifes", "Eaters"]
    assert facts_of(read(site, "/patterns/snark"))["Repeat time"] == "43"
    assert facts_of(read(site, "/patterns/b-52-bomber"))["Made in each period"] == "2 × glider"


def test_other_names_lead_to_the_page_and_wrong_ones_suggest_some(site):
    for name, key in [("LWSS", "lightweight-spaceship"), ("eater/block frob", "eater-block-frob")]:
        assert site.client.get(f"/patterns/{name}").location == f"/patterns/{key}"
    assert read(site, "/patterns/snrak", 404).select_one(".tile")["href"] == "/patterns/snark"
    assert not read(site, "/patterns/<i>qqqq.rle", 404).select("i, .tile")
    assert lifecast.parse(site.client.get("/patterns/crab.rle").data).name == "Crab"


def test_the_api_describes_every_pattern_and_takes_other_names(site):
    listed = {one["id"]: one for one in site.request("/api/library")[1]["patterns"]}
    assert all(listed[key]["about"] and "{" not in listed[key]["about"] for key in CLASSICS)
    assert listed["cribbage"]["about"] == "An oscillator with a period of 19."
    assert site.command(site.create(), "load", library="LWSS")["population"] == 9
    assert "did you mean 'snark'" in site.request("/api/library/snrak/preview")[1]["error"]
