"""Eaters, reflectors and conduits, against the Life Lexicon and a plain reference."""

import html
import re
from functools import cache

import pytest

import lifecast
from engine.analysis.deadline import Deadline
from engine.analysis.reactions import reaction_of
from engine.analysis.square import Square
from engine.analysis.things import with_states
from engine.rules import LIFE
from tests.support.golly import COLLECTION
from tests.support.patterns import pattern_of, points_of, soup
from tests.support.programs import missing
from tests.support.reference import GLIDER, picture, run, step

LEXICON = COLLECTION.parent / "Help/Lexicon"
EATER = picture("OO.. O.O. ..O. ..OO", 14, 14)
SNARK = lifecast.parse(
    "6b2o3b2o$6b2o2bob3o$10bo4bo$6b4ob2o2bo$6bo2bobobob2o$9bobobobo$10b2obobo$14bo2$2o$"
    "bo7b2o$bobo5b2o$2b2o7$12b2o$12bo$13b3o$15bo!"
)
INTO_SNARK = picture(".OO O.O ..O", 2, 20)


@cache
def lexicon():
    """Each entry's words, and its first picture."""
    assert LEXICON.is_dir() or missing("Golly's Life Lexicon")
    pages = "".join(page.read_text("latin-1") for page in LEXICON.glob("lex_?.htm"))
    entries = re.findall(r"(?s):</a><b>(.*?)</b>(.*?)(?=<p><a name|\Z)", pages)
    return {
        name: (" ".join(html.unescape(re.sub("<.*?>", "", text)).split()), drawn[1])
        for name, text in entries
        if (drawn := re.search(r'lexpatt:">\s*([^<]*)', text))
    }


def from_lexicon(name):
    words, drawn = lexicon()[name]
    return words, reaction_of(pattern_of(picture(drawn)), Deadline())


def test_a_square_steps_as_the_reference_does():
    square, start = Square(LIFE, 32), soup(20, 20).moved(5, 5)
    later = square.points(square.step(square.packed(with_states(start.cells))))
    assert {(x, y) for x, y, _ in later.tolist()} == step(points_of(start))


def test_an_eater():
    found = lifecast.identify(pattern_of(GLIDER | EATER, generation=100))
    assert (found.role, found.outputs, found.delay, found.repeat_time) == ("eater", [], 4, 14)
    assert found.input == {
        "name": "glider",
        "generation": 100,
        "area": (0, 0, 3, 3),
        "apgcode": "xq4_153",
        "direction": "SE",
    }


@pytest.mark.parametrize(("turns", "flip", "age"), [(0, False, 0), (1, True, 5), (2, False, 11)])
def test_the_snark_in_any_orientation_and_however_near_its_glider_is(turns, flip, age):
    start = lifecast.advance(SNARK | pattern_of(INTO_SNARK), age)
    start = (start.flipped() if flip else start).turned(turns)
    found = lifecast.identify(start)
    assert (found.role, found.repeat_time) == ("reflector", 43)
    [output] = found.outputs
    there = lifecast.advance(start, output["generation"] - age).cropped(output["area"])
    glider = lifecast.identify(there)
    assert (glider.apgcode, output["apgcode"]) == ("xq4_153", "xq4_153")
    assert output["direction"] == "NS"[glider.dy > 0] + "WE"[glider.dx > 0]
    assert len(set(output["direction"]) & set(found.input["direction"])) == 1


@pytest.mark.parametrize(("gap", "works"), [(42, False), (43, True), (44, True)])
def test_the_snarks_repeat_time_holds_in_the_reference(gap, works):
    snark, far = points_of(SNARK), {(x - 12, y + 12) for x, y in INTO_SNARK}
    first, second = run(far, gap), far
    apart = run(snark | first, 200) | run(snark | second, 200)
    assert (run(snark | first | second, 200) == apart) == works


def test_an_oscillator_that_takes_no_part_does_not_round_the_repeat_time_up():
    found = lifecast.identify(SNARK | pattern_of(INTO_SNARK | picture("OOO", 40, -10)))
    assert found.repeat_time == 43


@pytest.mark.parametrize(
    "cells",
    [
        GLIDER | picture("OO OO", 14, 14),
        GLIDER | picture("OO OO", 40, 0),
        picture("O.. O.O OOO ..O") | picture("OO OO", 90, 0),
    ],
    ids=["the block is lost", "the glider misses", "the Herschel meets nothing"],
)
def test_what_is_no_device(cells):
    assert lifecast.identify(pattern_of(cells)).role is None


@pytest.mark.parametrize(
    "name",
    [
        *(f"p{period} bumper" for period in (4, 5, 6, 7, 8, 9, 11, 15)),
        *(f"p{period} bouncer" for period in (5, 6, 7, 8, 15)),
        *["p4 reflector", "PD-pair reflector", "rectifier", "Silver reflector", "p8 G-to-H"],
        *["Bx125", "Bx222", "F116", "F171", "Fx153", "Fx158", "Fx176", "R190", "Rx202"],
    ],
)
def test_the_lexicons_repeat_times(name):
    words, found = from_lexicon(name)
    assert found.repeat_time == int(re.search(r"(?:repeat|recovery) time\D*(\d+)", words)[1])
    assert found.role == ("conduit" if re.match("[BFR]x?[0-9]|.*to-H", name) else "reflector")


@pytest.mark.parametrize(
    "name",
    [
        "B60",
        "Bx125",
        "Bx222",
        "F116",
        "F117",
        "F171",
        "Fx119",
        "Fx153",
        "Fx158",
        "Fx176",
        "Fx77",
        "L112",
        "L156",
        "R190",
        "R64",
        "Rx202",
    ],
)
def test_a_herschel_conduit_is_named_after_its_delay(name):
    _, found = from_lexicon(name)
    assert (found.input["name"], found.outputs[0]["name"]) == ("Herschel", "Herschel")
    assert found.delay == int(re.search(r"\d+", name)[0])


def test_a_repeat_time_is_for_the_conduit_as_it_is_drawn():
    assert lifecast.identify(lifecast.pattern("Fx77")).repeat_time == 61
    assert from_lexicon("Fx77")[1].repeat_time == 69


@pytest.mark.parametrize(
    ("name", "given", "made", "delay"),
    [
        ("conduit", "B-heptomino", "Herschel", 59),
        ("HFx58B", "Herschel", "B-heptomino", 58),
        ("RF48H", "R-pentomino", "Herschel", 48),
    ],
)
def test_converters(name, given, made, delay):
    _, found = from_lexicon(name)
    assert (found.input["name"], found.outputs[0]["name"], found.delay) == (given, made, delay)
