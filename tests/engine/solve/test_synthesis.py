"""Syntheses, checked by the plain reference and against published results."""

import random
from collections import Counter
from functools import cache
from itertools import filterfalse, islice, product

import numpy as np
import pytest

from engine.analysis import identify
from engine.analysis.names import NAMES
from engine.cells import Cells
from engine.errors import LifeError, LimitError
from engine.formats.apgcode import read
from engine.pattern import Pattern
from engine.solve.gliders import MAX_GLIDERS, MAX_SIDE, find_synthesis
from engine.solve.gliders.collisions import PATIENCE, does_collide, near_pairs, samples, triples
from engine.solve.gliders.glider import Glider, comes_from_afar, drawn
from engine.solve.gliders.recipes import HORIZON
from engine.solve.gliders.shapes import endings_of, salvo_of, shapes_of
from engine.solve.gliders.table import known, novelties, stored, work_out
from engine.solve.gliders.window import ENDED_AT, GENERATION, SHAPE
from engine.universes import advance
from tests.support.reference import GLIDER, R_PENTOMINO, normalised, picture, run, step

CODES = {name: code for code, name in NAMES.items()}
BY_TWO = ["eater", "blinker", "block", "beehive", "loaf", "boat", "pond"]
BY_THREE = ["pentadecathlon", "lightweight spaceship", "heavyweight spaceship", "pulsar"]
BY_THREE += ["tub", "ship", "long boat", "toad", "beacon"]
BY_FOUR = ["snake", "aircraft carrier", "ship-tie", "boat-tie", "long ship", "shillelagh", "clock"]


def pattern_of(cells):
    return Pattern(Cells.from_points(sorted(cells)))


def cells_of(pattern):
    return set(map(tuple, pattern.to_points().tolist()))


def named(name):
    return read(CODES[name].encode())


def shifted(cells, dx, dy):
    return {(x + dx, y + dy) for x, y in cells}


def images(cells):
    for a, b, is_swapped in product((1, -1), (1, -1), (False, True)):
        yield {(a * y, b * x) if is_swapped else (a * x, b * y) for x, y in cells}


def shape(cells):
    return min(tuple(sorted(normalised(image))) for image in images(cells))


def islands(cells):
    left = set(cells)
    while left:
        island = [left.pop()]
        for x, y in island:
            near = left & set(product(range(x - 1, x + 2), range(y - 1, y + 2)))
            island += near
            left -= near
        yield set(island)


def check(answer, target, most):
    """It is gliders and nothing else, they can come from far away, and they make the target."""
    assert answer.result == "found"
    cells, far = cells_of(answer.pattern), set()
    assert run(cells, answer.generations) == cells_of(target)
    assert len(cells) <= 5 * most
    laps = max(answer.pattern.bounds[2:]) + 5
    for glider in islands(cells):
        [way] = [to for to in product((1, -1), (1, -1)) if run(glider, 4) == shifted(glider, *to)]
        far |= shifted(glider, -laps * way[0], -laps * way[1])
    assert run(far, 4 * laps) == cells


@pytest.mark.parametrize(
    ("name", "gliders"),
    [
        pytest.param(name, gliders, marks=[pytest.mark.long] if number else [])
        for gliders, names in enumerate([["glider"], BY_TWO, BY_THREE, BY_FOUR], 1)
        for number, name in enumerate(names)
    ],
)
def test_common_objects_take_no_more_gliders_than_is_published(name, gliders):
    chance = random.Random(name)
    target = advance(named(name), chance.randrange(4)).turned(chance.randrange(4))
    target = (target.flipped() if chance.random() < 0.5 else target).moved(2**61, -77)
    answer = find_synthesis(target, 8)
    check(answer, target, gliders)
    assert answer.is_smallest == (gliders <= 3)


@cache
def all_that_two_gliders_make():
    """By brute force: how they first disturb each other, and the small things that follow."""
    starts, made = set(), set()
    for image, phase, x, y in product(images(GLIDER), (0, 1), range(-8, 9), range(-8, 9)):
        if max(abs(x), abs(y)) < 7:
            continue
        one, other = GLIDER, shifted(normalised(run(image, phase)), x, y)
        for _ in range(16):
            if step(one | other) != (later := step(one)) | (next_other := step(other)):
                starts.add(shape(one | other))
                break
            one, other = later, next_other
    for cells in map(set, starts):
        for _ in range(100):
            cells = step(cells)
            if 0 < len(cells) <= 6:
                made.add(shape(cells))
    return starts, made


def test_there_are_71_collisions_of_two():
    pairs = near_pairs()
    assert np.array_equal(pairs, stored()[2])
    starts, _ = all_that_two_gliders_make()
    colliding = list(filter(does_collide, map(salvo_of, pairs)))
    assert len(colliding) == len(starts) == 71
    for pair in colliding:
        assert any(shape(cells_of(drawn(pair, time))) in starts for time in range(24))


def test_gliders_that_do_not_collide_never_touch():
    for pair in filterfalse(does_collide, map(salvo_of, stored()[2])):
        assert all(
            len([*islands({*pair[0].points(t), *pair[1].points(t)})]) == 2 for t in range(64)
        )


def test_two_gliders_have_nothing_new_to_show_after_the_horizon():
    for pair in filter(does_collide, map(salvo_of, stored()[2])):
        found, last = identify(drawn(pair, 0)), advance(drawn(pair, 0), HORIZON)
        assert found.settles_at + 4 < HORIZON
        if "xq4_153" in found.census and found.final_population > 5:
            assert max(last.bounds[2:]) > 2 * MAX_SIDE


def test_none_agrees_with_brute_force():
    _, made = all_that_two_gliders_make()
    chance, box = random.Random(1), list(product(range(3), range(4)))
    others = {shape(chance.sample(box, chance.randint(3, 6))) for _ in range(8)}
    results = Counter()
    for cells in [*chance.sample(sorted(made), 4), *others, shape(cells_of(named("tub")))]:
        answer = find_synthesis(target := pattern_of(cells), 2)
        results[answer.result] += 1
        if cells in made:
            check(answer, target, 2)
        else:
            assert (answer.result, answer.bounds) == ("none", "synthesis from at most 2 gliders")
    assert min(results["found"], results["none"]) >= 4
    assert find_synthesis(named("block"), 1).result == "none"


def test_any_thing_that_three_gliders_leave_is_found():
    chance, tried = random.Random(2), 0
    while tried < 3:
        places = [[chance.randint(-5, 5) for _ in range(3)] for _ in range(3)]
        salvo = [Glider(chance.randrange(4), *place) for place in places]
        left = advance(drawn(salvo, -60), 260)
        is_settled = left.population and advance(left, 2).same_cells(left)
        if is_settled and max(left.bounds[2:]) < 20 and comes_from_afar(salvo, -60):
            check(find_synthesis(left, 3), left, 3)
            tried += 1


def test_a_pattern_that_does_not_last_is_made_for_a_moment():
    check(find_synthesis(target := pattern_of(R_PENTOMINO), 3), target, 3)


@pytest.mark.long
def test_objects_that_stand_apart_are_made_in_turn():
    target = named("snake") | named("blinker").moved(25, 3) | named("boat").moved(9, 30)
    check(find_synthesis(target, 8), target, 8)


def test_gliders_that_have_passed_through_each_other_are_no_answer():
    approaching = GLIDER | picture("OOO O.. .O.", 20, 20)
    check(find_synthesis(pattern_of(approaching), 2), pattern_of(approaching), 2)
    parting = shifted(GLIDER, 20, 20) | picture("OOO O.. .O.")
    assert find_synthesis(pattern_of(parting), 2).result == "none"


def test_what_is_neither_found_nor_ruled_out_is_unknown():
    assert find_synthesis(named("snake"), 3).result == "unknown"
    assert find_synthesis(named("copperhead"), 6, seconds=0.3).result == "unknown"
    assert find_synthesis(named("tub"), 2, seconds=1e-9).result == "unknown"


@pytest.mark.parametrize(
    ("target", "gliders", "error", "cause"),
    [
        (named("block").with_rule("B36/S23"), 2, LifeError, "only in Conway's Life"),
        (named("block").with_rule("B3/S23:T20,20"), 2, LifeError, "bounded grid"),
        (Pattern(), 2, LifeError, "empty"),
        (named("block"), 0, LifeError, "at least 1"),
        (named("block"), MAX_GLIDERS + 1, LimitError, "at most 64"),
        (pattern_of({(0, 0), (MAX_SIDE, 0)}), 2, LimitError, "at most 60×60"),
    ],
)
def test_refusals_name_their_cause(target, gliders, error, cause):
    with pytest.raises(error, match=cause):
        find_synthesis(target, gliders)


def test_the_window_agrees_with_the_reference():
    [(trials, patience)] = islice(triples(stored()[2][5:]), 1)
    compared = 0
    for trial, ending in zip(trials[::97], endings_of(trials[::97], patience), strict=True):
        start = int(trial[:, GENERATION].min())
        if ending[SHAPE] and comes_from_afar(salvo := salvo_of(trial), start):
            left = run(cells_of(drawn(salvo, start)), ending[ENDED_AT] - start)
            assert shapes_of(pattern_of(left))[0] == ending[SHAPE]
            compared += 1
    assert compared > 5


def test_the_table_has_what_a_part_of_the_search_finds():
    seen = set()
    for trials, _ in known(4):
        seen.update(endings_of(trials, PATIENCE)[:, SHAPE].tolist())
    [(threes, patience)] = islice(triples(stored()[2]), 1)
    [(fours, _)] = islice(samples(stored()[2], 4, seed=0), 1)
    found = novelties([(threes[::8], patience), (fours[::8], 96)], set(), largest=10)
    assert len(found) > 20
    for trial in found:
        left = advance(drawn(salvo_of(trial), -PATIENCE), 3 * PATIENCE)
        assert any(seen & set(shapes_of(advance(left, phase))) for phase in range(15))


@pytest.mark.long
def test_the_table_is_what_the_search_finds():
    _, threes, fours = work_out(batches_of_four=20)
    assert np.array_equal(threes, stored()[3])
    assert np.array_equal(fours, stored()[4][: len(fours)])
