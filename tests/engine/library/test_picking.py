"""Picking an object out of a board, and finding a pattern's body."""

import random
from itertools import product

import numpy as np
import pytest

import lifecast
from engine.analysis import body_of
from engine.analysis.nearness import clusters
from engine.cells import Cells, union
from engine.library import gates, identify_and_name, identify_at
from engine.library.catalogue import CLASSICS, cells_of, welcome
from engine.library.recognition import has_own_look, recognise
from tests.support.golly import COLLECTION
from tests.support.patterns import pattern_of, points_of, soup
from tests.support.programs import missing
from tests.support.reference import GLIDER, R_PENTOMINO, picture
from tests.support.thinning import long, thinned

LOOKS = [key for key, classic in CLASSICS.items() if has_own_look(classic)]


def name_at(pattern, x, y):
    return identify_at(pattern, x, y, 10)[1].name.casefold()


def working_part(classic, age):
    """Cells that a pick must include: all, or a gun less its gliders, or a puffer's foremost."""
    period, dx, dy = classic.engine or (1, 0, 0)
    cells = lifecast.advance(classic.at_rest(), age).cells
    if dx or dy:
        points = cells.points()
        if any(x * dx + y * dy > 0 and abs(dx) * 4 < period for *_, x, y in classic.emits):
            sizes = np.bincount(labels := clusters(points, 2))
            points = points[sizes[labels] > 5]  # its gliders fly on ahead
        leads = [points[:, axis] * speed for axis, speed in enumerate((dx, dy)) if speed]
        return Cells.from_points(np.concatenate([points[lead == lead.max()] for lead in leads]))
    if classic.engine:
        young = lifecast.advance(classic.pattern(), age % period).cells
        # In later laps, an eater may have lost a cell to a glider just then.
        return young.cropped(classic.pattern().bounds).within(cells)
    return cells


@pytest.mark.parametrize("ways", [2, pytest.param(8, marks=pytest.mark.long)])
@pytest.mark.parametrize("name", thinned(LOOKS, 48))
def test_a_classic_is_picked_whole_and_named_in_any_phase_and_orientation_among_others(name, ways):
    classic, chance = CLASSICS[name], random.Random(name)
    period, *_ = classic.engine or classic.computed.resting or [1]
    is_slow_to_identify = not (classic.engine or classic.computed.resting)
    orientations = chance.sample([*product(range(4), (False, True))], ways)
    for turns, flip in [(1, True)] if is_slow_to_identify else orientations:
        age = chance.randrange(12 * period) if period > 1 else 0
        cells = lifecast.advance(classic.at_rest(), age).cells.turned(turns, flip)
        needed = points_of(working_part(classic, age).turned(turns, flip))
        x, y, width, _ = cells.bounds
        others = cells_of("block").at(x - 4, y - 4), cells_of("pulsar").at(x + width + 3, y)
        board = lifecast.Pattern(union([cells, *others]))
        picked, identity = identify_at(
            board, *chance.choice(sorted(needed)), 0.1 if is_slow_to_identify else 30
        )
        assert identity.name == classic.name, (age, turns, flip)
        assert is_slow_to_identify or classic.inputs or identity.kind == classic.facts["kind"]
        assert needed <= points_of(picked) <= points_of(cells)


@pytest.mark.parametrize("every", [7, long(1)])
def test_guns_are_told_from_their_gliders_and_eaters(every):
    for age in range(300, 330, every):
        assert name_at(lifecast.advance(welcome(), age), -24, -17) == "gosper glider gun"
        assert name_at(lifecast.advance(gates.build("not", "0"), age), 0, 4) == "gosper glider gun"
    gun = lifecast.advance(CLASSICS["gosper-glider-gun"].pattern(), 300)
    assert name_at(gun, *gun.to_points()[-1].tolist()) == "glider"
    assert identify_and_name(gun, 10).name == "Gosper glider gun"
    two = lifecast.Pattern(union([gun.cells, gun.cells.moved(100, 0)]))
    assert identify_and_name(two, 10).name is None


@pytest.mark.parametrize("name", ["snark", "fx77", "buckaroo", "eater-5", "kickback-reaction"])
def test_a_part_is_named_with_its_input(name):
    assert (
        identify_and_name(CLASSICS[name].pattern().turned().flipped(), 10).name
        == CLASSICS[name].name
    )


@pytest.mark.parametrize("name", ["snark", "gosper-glider-gun", "r64", "syringe"])
def test_scripts_get_the_names_that_the_page_does(name):
    assert lifecast.identify(lifecast.pattern(name)).library == name


@pytest.mark.parametrize(
    ("name", "age", "role", "delay"),
    [("snark", 0, "reflector", 23), ("fx77", 0, "conduit", 77), ("buckaroo", 7, "reflector", None)],
)
def test_a_part_at_rest_tells_what_it_would_do_as_it_lies(name, age, role, delay):
    def laid(pattern):
        return pattern.turned().flipped().moved(40, -9)

    part = laid(lifecast.advance(CLASSICS[name].at_rest(), age))
    drawn = lifecast.identify(laid(CLASSICS[name].pattern()))
    for found in lifecast.identify(part), identify_at(part, *part.to_points()[0].tolist(), 10)[1]:
        assert (found.role, found.delay) == (role, delay or drawn.delay)
        assert found.repeat_time == CLASSICS[name].facts["repeat_time"]
        wait = found.input["generation"]
        assert wait == (30 if age else 0)
        assert found.outputs == [
            one | {"generation": one["generation"] + wait} for one in drawn.outputs
        ]


def test_a_still_life_may_be_an_eater_too():
    found = [lifecast.identify(lifecast.pattern(name)) for name in ("eater", "eater 2", "block")]
    assert [(one.role, one.delay) for one in found] == [("eater", 4), ("eater", None), (None, None)]


def test_no_gun_or_puffer_is_seen_in_a_soup():
    points = lifecast.advance(soup(100, 100), 20).to_points()
    matches = [recognise(points, anchor) for anchor in points[:: len(points) // 25]]
    assert not any(match and match.classic.engine for match in matches)


def test_the_middle_of_an_object_picks_it_and_empty_space_picks_nothing():
    pulsar = CLASSICS["pulsar"].pattern()
    assert name_at(pulsar, 6, 6) == "pulsar"
    assert identify_at(pulsar, 30, 30, 10) is None


def test_an_object_is_picked_across_the_edge_of_a_torus():
    wrapped = lifecast.advance(pattern_of(GLIDER, "Life:T20,20"), 34)
    assert wrapped.bounds.width == 20
    assert name_at(wrapped, *wrapped.to_points()[0].tolist()) == "glider"


def test_under_another_rule_an_object_with_gaps_is_still_picked_whole():
    pulsar = lifecast.advance(CLASSICS["pulsar"].pattern().with_rule("B38/S23"), 1)
    board = pattern_of(points_of(pulsar) | picture("OO OO", 30, 0), "B38/S23")
    picked, identity = identify_at(board, *pulsar.to_points()[0].tolist(), 10)
    assert (picked.cells, identity.period, identity.name) == (pulsar.cells, 3, None)


def test_the_body_leaves_out_what_has_escaped_and_nothing_else():
    ash = lifecast.advance(pattern_of(R_PENTOMINO), 2**50).cells
    assert ash.cropped(body_of(ash)).population == 116 - 6 * 5
    for whole in (soup(900, 300).cells, pattern_of(GLIDER | picture("OO OO", 10**9, 0)).cells):
        assert body_of(whole) == whole.bounds


def test_the_body_of_the_turing_machine_is_the_machine():
    assert COLLECTION.is_dir() or missing("Golly's pattern collection")
    machine = lifecast.read(next(COLLECTION.rglob("Turing-Machine-3-state.rle")))
    for generations in (10**5, 2**22):
        later = lifecast.advance(machine, generations)
        body = body_of(later.cells)
        assert later.bounds.width > 20_000
        assert body.contains(machine.bounds.grown(-20))
        assert max(body.width, body.height) < 4000, body
