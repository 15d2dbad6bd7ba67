"""Finishing a pattern, against brute force and published answers."""

from collections import Counter

import numpy as np
import pytest

from engine.errors import LifeError, LimitError
from engine.solve import find_completion
from lifecast import Pattern
from tests.support.patterns import pattern_of, points_of
from tests.support.questions import RULES, every_future, full_squares
from tests.support.reference import GLIDER, picture, run, step


def square(side):
    return Pattern.from_array(np.ones((side, side)))


@pytest.mark.parametrize("periods", [(1, 2), pytest.param((3, 4), marks=pytest.mark.long)])
def test_none_and_the_fewest_cells_are_as_brute_force_says(periods):
    results, rim = Counter(), max(periods)
    for rule in RULES[:3]:
        first, *later = every_future(rule, rim)
        repeats = np.array([(one == first).all((1, 2)) for one in later])
        period_of = np.where(repeats.any(0), repeats.argmax(0) + 1, 0)
        for kept in full_squares():
            keeps = (first[:, rim + 1 : rim + 3, rim + 1 : rim + 3] == kept).all((1, 2))
            for period in periods:
                wholes = first[keeps & (period_of == period)]
                answer = find_completion(Pattern.from_array(kept, rule), 1, period)
                assert answer.result == ("found" if len(wholes) else "none"), (rule, kept, period)
                if answer.pattern:
                    found = answer.pattern.to_array((-1 - rim,) * 2 + first.shape[1:])
                    assert (wholes == found).all((1, 2)).any() and answer.is_smallest
                    assert answer.pattern.population == wholes.sum((1, 2)).min()
                results[answer.result] += 1
    assert results["found"] and results["none"]


@pytest.mark.parametrize(("side", "most"), [*enumerate([4, 6, 8, 16, 18, 28, 36], 2)])
def test_the_densest_still_lifes_are_the_published_ones(side, most):
    cells = points_of(find_completion(Pattern(), 0, free=square(side), densest=True).pattern)
    assert len(cells) == most and step(cells) == cells <= points_of(square(side))


def test_three_cells_in_a_row_are_a_blinker_though_its_other_phase_leaves_the_box():
    row = pattern_of(picture("OOO"))
    assert find_completion(row, 0, 2).pattern.same_cells(row)
    assert str(find_completion(row, 0, 4)) == (
        "There is no oscillator of period 4 that keeps the pattern's box, "
        "and adds only within 0 cells of it."
    )


def test_an_eaters_hook_gets_its_tail_back():
    hook = picture("OO. O.O", 40, -9)
    answer = find_completion(pattern_of(hook | {(42, -7)}), 8)
    cells = points_of(answer.pattern)
    assert step(cells) == cells > hook and (len(cells), answer.is_smallest) == (7, True)


def test_a_free_cell_inside_the_box_may_die():
    spoilt = pattern_of(picture(".O. OOO .O."))
    assert find_completion(spoilt, 2).result == "none"
    answer = find_completion(spoilt, 0, free=pattern_of({(1, 1)}))
    assert points_of(answer.pattern) == picture(".O. O.O .O.")
    assert answer.bounds == "still life that differs from the pattern only at the 1 free cell"


def test_a_missing_part_of_a_period_3_oscillator_is_found():
    caterer = picture("..O..... O...OOOO O...O... O....... ...O.... .OO.....")
    free = Pattern.from_array(np.ones((4, 5)), origin=(4, 0))
    cells = points_of(find_completion(pattern_of(caterer) - free, 0, 3, free=free).pattern)
    assert run(cells, 3) == cells != step(cells) and len(cells) == 12  # the fewest for period 3


def test_when_time_runs_out_the_best_so_far_is_kept():
    answer = find_completion(Pattern(), 0, seconds=1, free=square(12), densest=True)
    cells = points_of(answer.pattern)
    assert cells and step(cells) == cells
    assert find_completion(pattern_of(GLIDER), 9, 19, seconds=0.1).result == "unknown"


def test_refusals():
    for error, cause, pattern, arguments in [
        (LifeError, "3 states", pattern_of(GLIDER, "B2/S/3"), [2]),
        (LifeError, "nothing to finish", Pattern(), [2]),
        (LifeError, "margin must be at least 0", pattern_of(GLIDER), [-1]),
        (LimitError, "period may be at most 30", pattern_of(GLIDER), [2, 31]),
        (LimitError, "too large", pattern_of(GLIDER), [50, 30]),
    ]:
        with pytest.raises(error, match=cause):
            find_completion(pattern, *arguments)
