"""States that have a direction turn with their cells."""

import numpy as np
import pytest

import lifecast
from engine.rules import Rule, looking_in
from engine.rules.turning import turned_states
from tests.support.golly import COLLECTION
from tests.support.programs import program

WAYS = [(turns, flip) for turns in range(4) for flip in (False, True)]


def oriented(pattern, turns, flip):
    return (pattern.flipped() if flip else pattern).turned(turns)


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_a_turned_ant_goes_on_as_it_would_have(turns):
    ant = lifecast.advance(lifecast.Pattern.from_array([[2]], "Langtons-Ant"), 200)
    later = lifecast.advance(ant.turned(turns), 500)
    assert later.same_cells(lifecast.advance(ant, 500).turned(turns))
    assert np.array_equal(later.to_array(), np.rot90(lifecast.advance(ant, 500).to_array(), -turns))


@pytest.mark.parametrize(("turns", "flip"), WAYS)
def test_von_neumanns_wires_carry_a_pulse_any_way_round(turns, flip):
    """It goes east, through a junction, and then south."""
    wire = lifecast.Pattern.from_array([[13, 9, 25], [0, 0, 12], [0, 0, 12], [0, 0, 12]], "JvN29")
    arrived = lifecast.advance(oriented(wire, turns, flip), 6)
    assert arrived.same_cells(oriented(lifecast.advance(wire, 6), turns, flip))
    assert np.isin(arrived.to_states(), range(13, 17)).sum() == 1


@pytest.mark.parametrize(
    ("name", "symmetries"),
    [
        pytest.param("HPP", 8, marks=pytest.mark.long),
        ("Turmite_181181121010", 4),
        ("Langtons-Loops", 4),
        ("Sand-Margolus-emulated", 1),
    ],
)
def test_a_files_symmetries_are_found_without_its_help(name, symmetries):
    program("bgolly")
    with looking_in(str(COLLECTION.parent / "Rules")):
        rule = Rule.parse(name := f"{name}:T20,20")
        soup = lifecast.Pattern.from_array(
            np.random.default_rng(1).integers(rule.states, size=(20, 20)), name
        )
    found = [way for way in WAYS if turned_states(rule, *way)]
    assert len(found) == symmetries
    for way in found:
        later = lifecast.advance(oriented(soup, *way), 6)
        assert later.same_cells(oriented(lifecast.advance(soup, 6), *way))


@pytest.mark.parametrize("rule", ["Nobili32", "Hutton32"])
def test_a_pulse_that_is_in_a_crossing_turns_too(rule):
    cross = lifecast.Pattern.from_array([[0, 12, 0, 0], [13, 25, 9, 9], [0, 12, 0, 0]], rule)
    crossing = lifecast.advance(cross)
    assert 29 in crossing.to_states()
    for way in WAYS:
        later = lifecast.advance(oriented(crossing, *way), 2)
        assert later.same_cells(oriented(lifecast.advance(crossing, 2), *way))
