"""Soup searches over HTTP, against `identify` and the plain reference."""

import io
from collections import Counter

import pytest
from PIL import Image

import lifecast
from app.hosting import jobs
from engine.search import search
from tests.support.patterns import pattern_of, points_of
from tests.support.reference import run


def ask(site, route):
    status, answer = site.request(f"/api/soups{route}")
    assert status == 200, answer
    return answer


def test_rounds_of_any_length_add_up_to_one_search(site, monkeypatch):
    monkeypatch.setattr(jobs, "_ROUND", 0.01)
    census, earliest, rounds, first = Counter(), {}, 0, 0
    while first < 400:
        found = ask(
            site, f"?seed=k_%26&symmetry=C2_4&first={first}&count={400 - first}&outlasting=99999"
        )
        counts = [one["count"] for one in found["objects"]]
        assert counts == sorted(counts) and not found["longest"]
        for one in found["objects"]:
            census[one["apgcode"]] += one["count"]
            earliest.setdefault(one["apgcode"], one["soup"])
        first, rounds = first + found["soups"], rounds + 1
    whole = search(seed="k_&", symmetry="C2_4", soups=400)
    assert (first, census) == (400, whole.census) and rounds > 1
    assert earliest == {code: soups[0] for code, soups in whole.samples.items()}


def test_a_round_names_its_objects_and_lifespans_as_identify_does(site):
    found = ask(site, "?seed=k_test&first=7&count=1")
    identity = lifecast.identify(lifecast.parse(ask(site, "/soup?seed=k_test&number=7")["pattern"]))
    assert {one["apgcode"]: one["count"] for one in found["objects"]} == identity.census
    assert found["longest"] == [{"soup": 7, "generations": identity.settles_at}]
    assert {"xs4_33": "block"}.items() <= {
        o["apgcode"]: o["name"] for o in found["objects"]
    }.items()
    for outlasting, listed in [(identity.settles_at - 1, 1), (identity.settles_at, 0)]:
        found = ask(site, f"?seed=k_test&first=7&count=1&outlasting={outlasting}")
        assert len(found["longest"]) == listed


def test_each_object_is_where_it_is_said_to_appear(site):
    recipe = "rule=HighLife&seed=k_test"
    for one in ask(site, f"?{recipe}&count=3")["objects"]:
        soup = ask(site, f"/soup?{recipe}&number={one['soup']}&object={one['apgcode']}")
        cells = run(points_of(lifecast.parse(soup["pattern"])), soup["generation"], birth=(3, 6))
        there = pattern_of(cells, "B36/S23").cropped(soup["area"])
        assert lifecast.identify(there).apgcode == one["apgcode"]


def test_a_thumbnail_shows_the_object(site):
    image = Image.open(io.BytesIO(ask(site, "/objects/xs4_33.png")))
    lit = min(count for count, _ in image.getcolors())
    assert (image.size, lit) == ((128, 96), 4 * 23**2)


@pytest.mark.parametrize(
    ("route", "cause"),
    [
        ("?rule=B03/S23", "B0"),
        ("?rule=345/2/4", "two states"),
        ("?symmetry=C3", "unknown symmetry"),
        ("?count=100001", "from 1 to 100,000"),
        (f"?first={10**14 + 1}", "`first` must be"),
        ("/soup?object=xp15_4r4z4r4", "does not leave"),
        ("/objects/3o!.png", "not an apgcode"),
        (f"/objects/xp2_{'7' * 4001}.png", "4,000 characters"),
    ],
    ids=lambda text: text[:20],
)
def test_a_mistake_is_named(site, route, cause):
    status, answer = site.request(f"/api/soups{route}")
    assert status == 400 and cause in answer["error"]


def test_a_search_draws_on_the_servers_memory(start):
    status, answer = start(total_memory_mb=4).request("/api/soups?count=1")
    assert (status, answer["code"]) == (400, "over_limit")


def test_only_so_many_searches_may_wait(start):
    site = start(max_requests=4)
    with site.flask.extensions["lifecast"].searches.borrow():
        status, answer = site.request("/api/soups?count=1")
    assert (status, answer["error"]) == (503, "the server is busy with other searches")
