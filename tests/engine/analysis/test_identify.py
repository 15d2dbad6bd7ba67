from itertools import count

import pytest

import lifecast
from engine.analysis.names import NAMES
from engine.library import identify_and_name
from engine.library.catalogue import CLASSICS
from engine.supervisor import Supervisor, supervised
from tests.support.patterns import pattern_of, points_of, soup
from tests.support.reference import ACORN, DIEHARD, GLIDER, R_PENTOMINO, picture
from tests.support.thinning import thinned


def named(census):
    return {NAMES[code]: count for code, count in census.items()}


@pytest.mark.parametrize("code", thinned(NAMES, 8))
def test_every_named_object_gets_its_own_apgcode_in_any_phase_and_orientation(code):
    cells = lifecast.advance(lifecast.parse(code), 1).cells.turned(1, flip=True)
    identity = lifecast.identify(lifecast.Pattern(cells))
    assert (identity.apgcode, identity.name) == (code, NAMES[code])
    assert identity.kind == {"s": "still-life", "p": "oscillator", "q": "spaceship"}[code[1]]


def test_a_glider():
    assert lifecast.identify(pattern_of(GLIDER)).as_dict() == {
        "kind": "spaceship",
        "period": 4,
        "dx": 1,
        "dy": 1,
        "speed": "c/4 diagonal",
        "apgcode": "xq4_153",
        "name": "glider",
        "library": "glider",
        "heat": 4,
        "rules": {
            "life_like": ["B3/S23", "B3678/S0235678"],
            "isotropic": ["B3aijn/S2ae3jnr", "B2ikn34-r5-n678/S0234-k5678"],
        },
        "links": {
            "lifewiki": "https://conwaylife.com/wiki/Glider",
            "catagolue": "https://catagolue.hatsya.com/object/xq4_153/b3s23",
        },
    }


def test_the_r_pentomino_settles_into_its_published_census():
    identity = lifecast.identify(pattern_of(R_PENTOMINO))
    assert (identity.kind, identity.settles_at) == ("settles", 1103)
    assert identity.final_population == 116
    expected = {
        "block": 8,
        "glider": 6,
        "beehive": 4,
        "blinker": 4,
        "boat": 1,
        "loaf": 1,
        "ship": 1,
    }
    assert named(identity.census) == expected
    settled = lifecast.advance(pattern_of(R_PENTOMINO), 1103).cells
    assert [settled.cropped(place).population for place in identity.places["xq4_153"]] == [5] * 6


def test_the_acorn_settles_with_thirteen_gliders():
    identity = lifecast.identify(pattern_of(ACORN))
    assert (identity.settles_at, identity.census["xq4_153"]) == (5206, 13)


def test_diehard_dies():
    identity = lifecast.identify(pattern_of(DIEHARD))
    assert (identity.kind, identity.settles_at) == ("dies", 130)


def test_a_glider_that_will_hit_a_distant_block_has_not_settled():
    identity = lifecast.identify(pattern_of(GLIDER | picture("OO OO", 300, 300)))
    assert identity.settles_at > 1000


def test_objects_made_of_separate_pieces_are_counted_whole():
    parts = ["xp3_co9nas0san9oczgoldlo0oldlogz1047210127401", "xp2_318c", "xs6_39c", "xp15_4r4z4r4"]
    points = picture("OO.OO OO.OO", 0, 50) | picture("OO O.", 50, 50)
    for index, code in enumerate(parts):
        points |= {(x + 30 * index, y) for x, y in points_of(lifecast.parse(code))}
    identity = lifecast.identify(pattern_of(points))
    assert identity.census == {"xs4_33": 3} | dict.fromkeys(parts, 1)
    assert identity.settles_at == 1


def test_a_soup_on_a_torus_settles():
    start = soup(20, 20, "Life:T20,20")
    identity = lifecast.identify(start)
    at = [lifecast.advance(start, identity.settles_at + n).cells for n in (-1, 0)]
    later = [
        lifecast.advance(start, identity.settles_at + identity.period + n).cells for n in (-1, 0)
    ]
    assert at[0] != later[0]
    assert at[1] == later[1]


def test_names_belong_to_conways_rule_only():
    assert lifecast.identify(pattern_of(GLIDER, "B36/S23")).name is None


@pytest.mark.parametrize(
    ("name", "article"),
    [("eater", "Eater_1"), ("koks-galaxy", "Kok%27s_galaxy"), ("new-gun", "New_gun_1")],
)
def test_a_known_object_links_to_its_article(name, article):
    links = identify_and_name(CLASSICS[name].pattern(), 120).links
    assert links["lifewiki"] == f"https://conwaylife.com/wiki/{article}"


@pytest.mark.parametrize(
    ("rule", "spelling"),
    [
        ("B36/S23", "b36s23"),
        ("B3/S2-i34q", "b3s2-i34q"),
        ("B36/S23:T20,20", None),
        ("B3/S23H", None),
        ("23/3/3", None),
    ],
)
def test_catagolue_is_linked_only_under_rules_that_it_spells_as_we_do(rule, spelling):
    links = lifecast.identify(pattern_of(picture("OO OO"), rule)).links
    address = f"https://catagolue.hatsya.com/object/xs4_33/{spelling}"
    assert links == ({"catagolue": address} if spelling else None)


def test_what_cannot_be_shown_in_time_is_unknown():
    assert lifecast.identify(soup(500, 500), seconds=0.01).kind == "unknown"


def test_an_unknown_pattern_says_how_long_it_stayed_unsettled():
    supervisor = Supervisor()
    supervisor.clock = count().__next__  # a second passes at each look, once a generation
    with supervised(supervisor):
        found = lifecast.identify(pattern_of(R_PENTOMINO), seconds=750)
    assert found.kind == "unknown"
    assert 300 < found.unsettled_after <= 600
