import pytest

from engine.cells import pack_changes
from engine.geometry import Rect
from engine.universes import open_universe
from engine.universes.foresight import HORIZON, MAX_TILES, foresee, patch_of
from tests.support import reference
from tests.support.patterns import pattern_of, points_of, soup
from tests.support.reference import GLIDER
from tests.support.thinning import long
from tests.support.viewer import decode

WINDOW = Rect(-1, -2, 3, 4)


def records_in(data):
    return {index: cells for index, _, cells in decode(b"\2\0{}" + data)[1]}


def check(pattern, tiles=WINDOW, stride=1, batches=1):
    """Against HashLife, a stride at a time. Says how many glimpses there were."""
    universe, count = open_universe(pattern), 0
    known = universe.view().window(0, tiles)
    patch = patch_of(universe.view(), pattern.rule, batches * HORIZON)
    for _ in range(batches if patch else 0):
        glimpses, patch = foresee(patch, tiles, stride, HORIZON // stride)
        for population, bounds, records in glimpses:
            universe.advance_to(universe.generation + stride)
            view = universe.view()
            assert (population, bounds) == (view.population, view.bounds)
            picture = view.window(0, tiles)
            assert records_in(records) == records_in(pack_changes(picture, known, 0, 0))
            known = picture
        assert patch.cells() == universe.view()
        count += len(glimpses)
    return count


@pytest.mark.parametrize("stride", [1, 4])
@pytest.mark.parametrize("rule", ["B3/S23", long("B36/S23"), "B2/S", long("B1/S012345678")])
def test_glimpses_are_the_generations_to_come(rule, stride):
    assert check(soup(70, 90, rule), stride=stride, batches=3) == 3 * HORIZON // stride


@pytest.mark.parametrize("at", [long(-65), long(-33), -32, -1, 0, 31, long(32), long(63)])
def test_growth_at_the_speed_of_light_stays_within_the_tiles(at):
    dot = pattern_of([(at, at)], "B1/S012345678")
    assert check(dot, batches=3) == 3 * HORIZON


def test_the_last_patch_agrees_with_the_reference():
    pattern = soup(40, 40)
    _, last = foresee(patch_of(pattern.cells, pattern.rule, HORIZON), WINDOW, 1, HORIZON - 1)
    assert last.cells() == pattern_of(reference.run(points_of(pattern), HORIZON - 1)).cells


def test_patterns_that_die_or_lie_far_apart():
    assert check(pattern_of([(0, 0), (1, 0)]), batches=2) == 2 * HORIZON
    far = 2**61
    gliders = [(x + dx, y + dy) for x, y in GLIDER for dx, dy in ((0, 0), (far, -far), (-far, far))]
    assert check(pattern_of(gliders), Rect(far // 64 - 1, -far // 64, 2, 2))


def test_large_frames_come_fewer_at_a_time():
    assert 0 < check(soup(512, 512), Rect(-8, -8, 16, 16), batches=2) < HORIZON


def test_glimpses_end_when_the_pattern_has_spread_too_far():
    dots = pattern_of([(512 * n, 0) for n in range(MAX_TILES // 4)], "B1/S012345678")
    assert HORIZON <= check(dots, batches=4) < 4 * HORIZON


def test_what_cannot_be_foreseen():
    for rule in ("B3/S23:T64,64", "B03/S23", "B2-a/S12", "B2/S/C3"):
        pattern = soup(32, 32, rule)
        assert patch_of(pattern.cells, pattern.rule, HORIZON) is None
    scattered = [(256 * n, 0) for n in range(MAX_TILES // 4 + 1)]
    assert check(pattern_of(scattered)) == 0
    assert check(pattern_of(scattered[1:])) == HORIZON
    assert check(pattern_of([(2**62 - 9, 0)])) == 0
