"""The atlas and "What is this?", measured against the installed Life Lexicon."""

import random
import re

import pytest

import lifecast
from engine.library import CLASSICS, called, identify_and_name, identify_at
from tests.support.lexicon import terms, with_periods
from tests.support.patterns import pattern_of, points_of, soup
from tests.support.reference import picture, step


def repeats(cells, period):
    """A few terms state the period of a machine, but are drawn with its gliders, or in part."""
    later = cells
    for _ in range(period):
        later = step(later)
    shift = [b - a for a, b in zip(min(cells), min(later, default=(0, 0)), strict=True)]
    return later == {(x + shift[0], y + shift[1]) for x, y in cells}


def amid(pattern, ash):
    """With a clearing of two cells around it."""
    ash = ash.moved(*(a - b - 40 for a, b in zip(pattern.bounds[:2], ash.bounds[:2], strict=True)))
    return ash - ash.cropped(pattern.bounds.grown(2)) | pattern


@pytest.mark.parametrize("every", [20, pytest.param(1, marks=pytest.mark.long)])
def test_what_states_a_period_is_named_in_any_phase_and_orientation(every):
    chance, busy = random.Random(every), lifecast.advance(soup(170, 170), 30)
    tried, missed = 0, []
    for term, period in with_periods()[::every]:
        if not repeats(cells := picture(term.diagram), period):
            continue
        tried += 1
        later = lifecast.advance(pattern_of(cells), chance.randrange(period))
        thing = lifecast.Pattern(later.cells.turned(chance.randrange(4), chance.random() < 0.5))
        picked, among = identify_at(amid(thing, busy), *chance.choice(sorted(points_of(thing))), 10)
        names = {identify_and_name(thing, 10).name, among.name}
        if names != {(known := called(term.name)) and known.name} or not picked.same_cells(thing):
            missed.append((term.name, names))
    print(f"{tried - len(missed)} of {tried} are named")
    assert tried >= 280 // every
    assert len(missed) <= 0.03 * tried, missed


def test_no_sentence_is_the_lexicons():
    def phrases(text):
        words = re.findall(r"\w+", text.lower())
        return {" ".join(words[at : at + 9]) for at in range(len(words) - 8)}

    theirs = set().union(*(phrases(term.text) for term in terms()))
    assert len(theirs) > 10_000
    for classic in CLASSICS.values():
        assert not phrases(f"{classic.about} {classic.story}") & theirs, classic.id
