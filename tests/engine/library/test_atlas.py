"""The atlas: what it holds, that its facts are true, and finding its patterns by name."""

import subprocess
import sys
from itertools import pairwise

import pytest

import lifecast
from engine.analysis import id_of, names
from engine.errors import LifeError
from engine.library import CLASSICS, called, related_to
from engine.library.naming import folded
from tests.support.atlas import articles_text, compute, names_text
from tests.support.patterns import points_of
from tests.support.reference import step
from tests.support.thinning import thinned

EARLIER_IDS = [
    "block",
    "beehive",
    "loaf",
    "boat",
    "ship",
    "tub",
    "pond",
    "barge",
    "long-boat",
    "snake",
    "aircraft-carrier",
    "mango",
    "eater",
    "integral-sign",
    "hat",
    "blinker",
    "toad",
    "beacon",
    "clock",
    "pulsar",
    "pentadecathlon",
    "figure-eight",
    "koks-galaxy",
    "tumbler",
    "queen-bee-shuttle",
    "twin-bees-shuttle",
    "octagon-2",
    "mold",
    "unix",
    "pinwheel",
    "cross",
    "fumarole",
    "caterer",
    "glider",
    "lightweight-spaceship",
    "middleweight-spaceship",
    "heavyweight-spaceship",
    "loafer",
    "copperhead",
    "weekender",
    "spider",
    "canada-goose",
    "turtle",
    "dart",
    "schick-engine",
    "gosper-glider-gun",
    "simkin-glider-gun",
    "new-gun",
    "b-52-bomber",
    "puffer-train",
    "noahs-ark",
    "space-rake",
    "blinker-puffer",
    "r-pentomino",
    "acorn",
    "diehard",
    "rabbits",
    "b-heptomino",
    "pi-heptomino",
    "thunderbird",
    "herschel",
    "snark-loop",
]
SLOW = [
    key
    for key, one in CLASSICS.items()
    if one.family in ("puffers", "growth") or one.facts.get("settles_at", 0) > 5000
]
REPEATING = [key for key, one in CLASSICS.items() if "apgcode" in one.facts]


def test_it_has_six_hundred_patterns_a_hundred_stories_and_every_period_to_sixty():
    assert len(CLASSICS) >= 600
    assert sum(len(one.story) > 120 for one in CLASSICS.values()) >= 100
    periods = {one.facts["period"] for one in CLASSICS.values() if one.family == "oscillators"}
    assert periods >= set(range(2, 61))
    assert set(EARLIER_IDS) <= set(CLASSICS)


def test_each_name_means_one_pattern_and_gives_its_id():
    every = [folded(name) for one in CLASSICS.values() for name in (one.name, *one.aliases)]
    assert len(every) == len(set(every))
    assert [id_of(one.name) for one in CLASSICS.values()] == list(CLASSICS)
    codes = [CLASSICS[key].facts["apgcode"] for key in REPEATING]
    assert len(codes) == len(set(codes))


def test_what_the_sources_state_is_what_the_engine_found():
    kinds = {"still-lifes": "still-life", "oscillators": "oscillator", "spaceships": "spaceship"}
    for key, one in CLASSICS.items():
        assert {fact: one.facts.get(fact) for fact in one.stated} == one.stated, key
        assert one.facts["kind"] == kinds.get(one.family, one.facts["kind"]) != "unknown", key
        assert bool(one.engine and one.emits) == (one.family in ("guns", "puffers", "rakes")), key
    assert sum(bool(one.stated) for one in CLASSICS.values()) > 400


@pytest.mark.parametrize(
    "key",
    thinned([key for key in CLASSICS if key not in SLOW], 18)
    + [pytest.param(key, marks=pytest.mark.long) for key in SLOW],
)
def test_the_computed_facts_are_up_to_date(key):
    assert compute(CLASSICS[key].family, CLASSICS[key]) == CLASSICS[key].computed, "make atlas"


def test_the_names_and_articles_are_up_to_date():
    computed = {key: one.computed for key, one in CLASSICS.items()}
    assert names.NAMES_FILE.read_text("utf-8") == names_text(CLASSICS, computed), "make atlas"
    assert names.ARTICLES_FILE.read_text("utf-8") == articles_text(CLASSICS), "make atlas"


@pytest.mark.parametrize("key", thinned(REPEATING, 12))
def test_the_plain_reference_agrees_on_period_and_heat(key):
    def shape(cells):
        left, top = min(cells)
        return {(x - left, y - top) for x, y in cells}

    facts, phases = CLASSICS[key].facts, [points_of(CLASSICS[key].pattern())]
    while len(phases) == 1 or shape(phases[-1]) != shape(phases[0]):
        phases.append(step(phases[-1]))
    assert len(phases) - 1 == facts["period"]
    assert (phases[-1] != phases[0]) == ("speed" in facts)
    changes = sum(len(before ^ after) for before, after in pairwise(phases))
    assert round(changes / facts["period"], 4) == facts.get("heat", 0)


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("lwss", "Lightweight spaceship"),
        ("SNARK", "Snark"),
        ("Kok’s Galaxy", "Kok's galaxy"),
        ("eater 1", "Eater"),
        ("sir_robin", "Sir Robin"),
        ("$rats", "$rats"),
        ("25P3H1V0.1", "25P3H1V0.1"),
        ("P46 gun", "p46 gun"),
    ],
)
def test_a_pattern_answers_to_any_of_its_names(typed, name):
    assert lifecast.pattern(typed).name == name


def test_a_wrong_name_suggests_near_ones():
    for typed, meant in [("snrak", "snark"), ("fishook", "eater"), ("Sir Robyn", "sir-robin")]:
        with pytest.raises(LifeError, match=f"did you mean '{meant}'"):
            lifecast.pattern(typed)
    with pytest.raises(LifeError, match=r"no pattern 'qqqqqq'$"):
        lifecast.pattern("qqqqqq")
    with pytest.raises(LifeError, match="no pattern 'ééé"):
        lifecast.pattern("é" * 200)  # more bytes than a file's name may have


def test_related_patterns_begin_with_what_it_makes_or_mentions():
    assert {"glider", "queen-bee"} & {one.id for one in related_to(called("GGG"), 6)}
    assert {"r64", "fx77"} <= {one.id for one in related_to(called("Herschel"), 6)}


def test_neither_importing_nor_the_welcome_board_reads_the_atlas():
    script = """
import lifecast
from engine.library.catalogue import CLASSICS, welcome
assert welcome().population and "data" not in vars(CLASSICS)
assert CLASSICS["glider"] and "data" in vars(CLASSICS)"""
    subprocess.run([sys.executable, "-c", script], check=True)
