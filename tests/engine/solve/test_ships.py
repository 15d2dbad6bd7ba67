"""The search for spaceships and oscillators, against published ones and against brute force."""

import base64
import math
import subprocess
import sys
import threading
from collections import Counter
from itertools import product

import numpy as np
import pytest

from engine.errors import LifeError, LimitError, ShortageError
from engine.rules import LIFE, Rule
from engine.solve.ships import MAX_PERIOD, MAX_WIDTH, find_ship
from engine.solve.ships.plan import plan_of
from engine.solve.ships.stack import DEPTH
from engine.solve.ships.strips import Course, Strip, Symmetry
from engine.solve.ships.walks import Memory, Walk
from engine.supervisor import Supervisor, supervised
from tests.support import reference

HARD = LIFE, 7, (0, 1), 20  # far more than a test can finish
CELLS = (np.arange(512)[:, None] >> np.arange(9) & 1).reshape(512, 3, 3)


def blocks_of(boards):
    """The 3×3 block around each cell of boards [..., y, x], and around each just outside."""
    padded = np.pad(boards, [(0, 0)] * (boards.ndim - 2) + [(2, 2)] * 2).astype(np.uint16)
    triples = padded[..., :-2] | padded[..., 1:-1] << 1 | padded[..., 2:] << 2
    return triples[..., :-2, :] | triples[..., 1:-1, :] << 3 | triples[..., 2:, :] << 6


def stepped(boards, rule):
    return np.frombuffer(rule.table, np.uint8)[blocks_of(boards)]


def flight(board, rule, generations):
    """The period, the move and the phases of a board that repeats in time."""
    phases = []
    for t in range(generations + 1):
        phases.append({(x - t, y - t) for y, x in np.argwhere(board).tolist()})
        if t and reference.normalised(phases[t]) == reference.normalised(phases[0]):
            (x, y), (x0, y0) = min(phases[t]), min(phases[0])
            return t, (x - x0, y - y0), phases[:t]
        board = stepped(board, rule)
    return None


def width_of(phases, move):
    dx, dy = (part // math.gcd(*move) for part in move) if any(move) else (0, 1)
    lines = [x * dy - y * dx for phase in phases for x, y in phase]
    return math.ceil((max(lines) - min(lines) + 1) / math.hypot(dx, dy) - 1e-9)


def has_a_cell_of_full_period(phases, move):
    repeats = math.gcd(len(phases), *move)
    time, dx, dy = (part // repeats for part in (len(phases), *move))
    cells = [
        {(x - n * dx, y - n * dy, t) for t in range(time) for x, y in phases[n * time + t]}
        for n in range(repeats)
    ]
    histories = ([cell in some for some in cells] for cell in set().union(*cells))
    return any(all(h != h[n:] + h[:n] for n in range(1, repeats)) for h in histories)


def is_found(rule, period, move, width, **options):
    """It must end with a proof, or with a ship that does as it was asked."""
    answer = find_ship(rule, period, move, width, 30, **options)
    if answer.result == "none":
        assert answer.pattern is None
        return False
    assert (answer.result, answer.generations) == ("found", period)
    *seen, phases = flight(answer.pattern.to_array(), answer.pattern.rule, period)
    assert seen == [period, move]
    assert width_of(phases, move) <= width and has_a_cell_of_full_period(phases, move)
    return True


@pytest.mark.parametrize(
    ("period", "move", "width", "population"),
    [(1, (0, 0), 2, 4), (2, (0, 0), 3, 3), (4, (1, 1), 3, 5), (4, (2, 0), 5, 9)],
    ids=["block", "blinker", "glider", "lightweight spaceship"],
)
def test_the_best_known_objects_are_found_at_their_own_width(period, move, width, population):
    assert is_found(LIFE, period, move, width) and not is_found(LIFE, period, move, width - 1)
    assert find_ship(LIFE, period, move, width).pattern.population == population


@pytest.mark.parametrize(
    "move", [(1, 1), (-1, 1), (1, -1), (-1, -1), (2, 0), (-2, 0), (0, 2), (0, -2)]
)
def test_gliders_and_lightweight_spaceships_go_every_way(move):
    assert is_found(LIFE, 4, move, 5)


@pytest.mark.parametrize(
    ("rule", "period", "move", "width"),
    [
        ("B3/S23", 2, (0, 1), 21),
        ("B3/S23", 3, (1, 0), 12),  # the turtle
        ("B3/S23", 4, (0, -1), 13),
        ("B3/S23", 5, (-2, 0), 15),
        pytest.param("B3/S23", 5, (0, 2), 10, marks=pytest.mark.long),
        ("B3/S23", 3, (0, 0), 15),  # the pulsar
        ("B3/S23", 4, (0, 0), 6),  # mold
        ("B3/S23", 5, (0, 0), 8),  # octagon 2
        ("B2/S", 1, (1, 0), 4),  # the moon
        ("B3/S2-i34q", 5, (0, 1), 5),  # the T of tlife
        ("LifeHistory", 4, (1, 1), 3),
    ],
)
def test_published_objects_are_found(rule, period, move, width):
    assert is_found(rule, period, move, width)


@pytest.mark.parametrize(
    ("period", "move", "width"),
    [
        # gfind ends these with nothing too.
        (2, (0, 1), 14),
        (3, (0, 1), 9),
        (4, (0, 1), 7),
        (5, (0, 2), 8),
        # Faster than anything in Life can go, or than light.
        (5, (3, 0), 20),
        (3, (1, 1), 10),
        (5, (2, 1), 10),
        (1, (1, 0), MAX_WIDTH),
        (3, (10**30, 0), 5),
        # Gliders and blinkers repeat after these too, but also sooner.
        (8, (2, 2), 3),
        (4, (0, 0), 3),
    ],
)
def test_what_life_does_not_have_is_disproved(period, move, width):
    assert not is_found(LIFE, period, move, width)


def rule_of(table):
    outcomes = np.packbits(table[[int(f"{block:09b}"[::-1], 2) for block in range(512)]])
    return Rule.parse("MAP" + base64.b64encode(outcomes.tobytes()).decode())


def classes(*mirrors):
    """For each block, the least that some mirrors can turn it into."""
    least = np.arange(512)
    for mirror in mirrors * 4:
        least = np.minimum(least, least[mirror(CELLS).reshape(512, 9) @ (1 << np.arange(9))])
    return least


def upright(boards):
    return boards[..., ::-1]


def diagonal(boards):
    return boards.swapaxes(-1, -2)


def random_rule(seed):
    """In turn it has no symmetry, either mirror, and both."""
    chances = np.array([0, 0.06, 0.3, 0.4] + [0.3] * 6)[CELLS.sum(axis=(1, 2))]
    table = np.random.default_rng(seed).random(512) < chances
    return rule_of(table[classes(*[upright] * (seed % 2), *[diagonal] * (seed // 2 % 2))])


def narrowest_flights(rule, generations):
    """The least width for each period and move, of every pattern that fits into 4×3 cells."""
    boards = (np.arange(2**12)[:, None] >> np.arange(12) & 1).reshape(-1, 3, 4)
    boards = later = boards[boards[:, 0].any(axis=1) & boards[:, :, 0].any(axis=1)]
    is_hopeful = np.zeros(len(boards), bool)
    for _ in range(generations):
        later = stepped(later, rule)
        is_alike = later.sum(axis=(1, 2)) == boards.sum(axis=(1, 2))
        for axis in (1, 2):
            is_alike &= later.any(axis).sum(axis=1) == boards.any(axis).sum(axis=1)
        is_hopeful |= is_alike
    flights = filter(None, (flight(board, rule, generations) for board in boards[is_hopeful]))
    widths = {}
    for period, move, phases in flights:
        if has_a_cell_of_full_period(phases, move):
            widths[period, move] = min(width_of(phases, move), widths.get((period, move), 99))
    return widths


@pytest.mark.parametrize("seeds", [range(8), pytest.param(range(8, 200), marks=pytest.mark.long)])
def test_brute_force_finds_nothing_that_was_disproved(seeds):
    outcomes = Counter()
    for rule in map(random_rule, seeds):
        widths = narrowest_flights(rule, 4)
        for period, move in {*widths, (1, (1, 0)), (2, (0, 0)), (2, (0, -1)), (3, (-1, 1))}:
            known = widths.get((period, move), math.inf)
            if known > 4 and period == 4 == max(map(abs, move)):
                continue  # brute force has no answer, and at light speed a proof takes too long
            found = is_found(rule, period, move, min(known, 4), workers=1)
            assert found or known > 4, (str(rule), period, move)
            outcomes[found] += 1
    assert outcomes[True] > len(seeds) and outcomes[False] > len(seeds)


def planted(period, move, symmetry, random):
    """Breed random phases until one rule can make them all. Return it, and their path's width."""
    mirror = diagonal if move[0] else upright
    least = classes(*[mirror] * (symmetry is not Symmetry.NONE))
    side = 5 if symmetry in (Symmetry.ODD, Symmetry.GUTTER) else 4
    brood, best = np.arange(32), np.zeros((period, 1, side, side), bool)
    for age in range(20_000):
        rate = 2 / best.size if age % 100 else 0.5
        phases = best ^ (random.random((period, len(brood), side, side)) < rate)
        if symmetry is Symmetry.GLIDE:
            phases[period // 2 :] = mirror(phases[: period // 2])
        elif symmetry is not Symmetry.NONE:
            places = np.arange(side**2).reshape(side, side)
            phases = np.where(places < mirror(places), phases, mirror(phases))
            phases &= (places != mirror(places)) | (symmetry is not Symmetry.GUTTER)
        boards = np.zeros((period + 1, len(brood), *(side + 2 + np.abs(move[::-1]))), bool)
        for t in range(period + 1):
            x, y = (1 + max(-part, 0) + part * t // period for part in move)
            boards[t, :, y : y + side, x : x + side] = phases[t % period]
        blocks = 512 * brood[:, None, None] + least[blocks_of(boards[:-1])[..., 1:-1, 1:-1]]
        votes = np.bincount((2 * blocks + boards[1:]).ravel(), minlength=1024 * len(brood))
        dead, live = votes.reshape(-1, 512, 2).transpose(2, 0, 1)
        clashes = np.minimum(dead, live).sum(axis=1) + 99 * ~phases.any(axis=(2, 3)).all(axis=0)
        best = phases[:, [fittest := clashes.argmin()]]
        if not clashes[fittest]:
            rule = rule_of(live[fittest, least] > 0)
            *seen, cells = flight(best[0, 0], rule, period)
            if seen == [period, move] and has_a_cell_of_full_period(cells, move):
                return rule, width_of(cells, move)
    raise AssertionError("no rule fits")


ANY_WAY = [
    (1, (1, -1)), (2, (1, 0)), (2, (-2, 0)), (2, (1, 1)), (2, (-2, 2)), (3, (0, 0)), (3, (0, 1)),
    (3, (-2, 0)), (3, (1, -1)), (3, (2, 1)), (3, (-1, 2)), (3, (-1, -2)), (4, (0, 0)), (4, (0, -2)),
    (4, (-2, -2)), (4, (2, -1)), (4, (1, 2)),
]  # fmt: skip
SYMMETRICAL = [
    *product([2], [(0, 0), (0, -2), (1, 1)], [Symmetry.ODD, Symmetry.GUTTER]),
    *product([3], [(0, 0), (-1, -1)], [Symmetry.ODD, Symmetry.GUTTER]),
    *product([2], [(0, 1)], [Symmetry.ODD, Symmetry.EVEN]),
    *product([2], [(0, 0), (0, -2)], [Symmetry.EVEN]),
    *product([2, 4], [(0, 0), (0, 2)], [Symmetry.GLIDE]),
]


@pytest.mark.parametrize("count", [1, pytest.param(8, marks=pytest.mark.long)])
@pytest.mark.parametrize(
    ("period", "move", "symmetry"), [(*way, Symmetry.NONE) for way in ANY_WAY] + SYMMETRICAL
)
def test_each_kind_of_strip_finds_a_planted_ship(period, move, symmetry, count, monkeypatch):
    every = Course.covering if symmetry is Symmetry.NONE else Course.strips
    monkeypatch.setattr(
        Course, "strips", lambda course: [s for s in every(course) if s.symmetry is symmetry]
    )
    for seed in range(count):
        rule, width = planted(period, move, symmetry, np.random.default_rng(seed))
        assert is_found(rule, period, move, width, workers=1)


def test_workers_share_a_strip_without_losing_any_of_it(monkeypatch):
    """This strip has few ships, and they are far from its nose."""
    strip = Strip(5, 2, 0, 1, 8, symmetry=Symmetry.GUTTER)
    monkeypatch.setattr(Course, "strips", lambda _: [strip])
    for workers in (2, 3, 7):
        assert is_found(LIFE, 5, (0, 2), 15, workers=workers)
    monkeypatch.undo()
    assert not is_found(LIFE, 5, (0, 2), 8, workers=5)


def test_a_walk_gives_away_half_of_every_level_and_loses_no_node():
    course, memory = Course.of(LIFE, 5, 0, 2, 9), Memory()
    plan = plan_of(course, course.widest)
    giver, taker = Walk(plan, memory), Walk(plan, memory)
    for _ in range(20):
        giver.make_room(giver.go(10_000))

    def waiting(walk):
        stack = walk._stack
        levels = stack.levels[: stack.counts[DEPTH] + 1]
        return [stack.nodes[:, first:end].T.tolist() for first, end in levels]

    before = waiting(giver)
    assert sum(len(level) > 1 for level in before) > 1
    assert giver.give_half_to(taker)
    assert waiting(giver) == [level[::2] for level in before]
    assert waiting(taker) == [level[1::2] for level in before]


def test_the_bounds_say_what_was_proved():
    assert find_ship(LIFE, 4, (2, 0), 4).bounds == (
        "spaceship of period 4 that moves by 2,0 along a path up to 4 cells wide "
        "in all its phases together"
    )
    assert find_ship(LIFE, 1, (0, 0), 1).bounds == "still life up to 1 cell wide"
    assert "mixture of shorter periods" in find_ship(LIFE, 6, (0, 0), 2).bounds


class Account(Supervisor):
    def __init__(self, allowed=math.inf, reports=math.inf):
        super().__init__()
        self.allowed, self.reports, self.held, self.peak = allowed, reports, 0, 0

    def take(self, size, optional):
        if self.held + size > self.allowed:
            raise ShortageError("others have it")
        self.held += size
        self.peak = max(self.peak, self.held)

    def give_back(self, size):
        self.held -= size

    def report(self, done):
        self.reports -= 1
        if self.reports < 0:
            raise LimitError("stopped")


def test_running_out_of_time_is_unknown():
    answer = find_ship(*HARD, 0.05)
    assert (answer.result, answer.pattern) == ("unknown", None)


@pytest.mark.parametrize("supervisor", [Account(2**18), Supervisor(largest=2**18)])
def test_running_out_of_memory_is_unknown(supervisor):
    with supervised(supervisor):
        assert find_ship(LIFE, 4, (0, 1), 7).result == "unknown"


def test_a_strip_that_outgrows_its_memory_proves_nothing():
    with supervised(roomy := Account()):
        assert find_ship(LIFE, 5, (0, 2), 8, workers=1).result == "none"
    with supervised(tight := Account(roomy.peak // 2)):
        assert find_ship(LIFE, 5, (0, 2), 8, workers=1).result == "unknown"
    assert tight.peak > 0 and tight.held == roomy.held == 0


def test_a_stopped_search_leaves_no_memory_and_no_threads():
    threads = threading.active_count()
    with supervised(account := Account(reports=60)), pytest.raises(LimitError, match="stopped"):
        find_ship(*HARD, workers=2)
    assert account.peak > 0 and account.held == 0
    assert threading.active_count() <= threads


@pytest.mark.parametrize(
    ("period", "move"), [(MAX_PERIOD, (1, 0)), (MAX_PERIOD, (0, 0)), (9, (1, 1))]
)
def test_the_largest_questions_are_taken(period, move):
    assert find_ship(LIFE, period, move, MAX_WIDTH, 0.05).result == "unknown"


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ((LIFE, 0, (1, 0), 5), "period must be at least 1"),
        ((LIFE, MAX_PERIOD + 1, (1, 0), 5), "period may be at most 64"),
        ((LIFE, 4, (1, 0), 0), "width must be at least 1"),
        ((LIFE, 4, (1, 0), MAX_WIDTH + 1), "width may be at most 40"),
        ((LIFE, 4, (9, 0), 5, 0), "time must be more than 0"),
        (("B03/S23", 4, (1, 0), 5), "has B0"),
        (("B2/S/3", 4, (1, 0), 5), "3 states"),
    ],
)
def test_a_bad_question_is_refused(question, cause):
    with pytest.raises(LifeError, match=cause):
        find_ship(*question)


def test_a_wrong_ship_is_never_shown(monkeypatch):
    points = Strip.points
    monkeypatch.setattr(Strip, "points", lambda *arguments: points(*arguments)[1:])
    with pytest.raises(RuntimeError, match="does not confirm"):
        find_ship(LIFE, 4, (1, 1), 3)


def test_the_kernels_wait_for_a_question():
    code = "import sys, engine.solve.ships; print('engine.solve.ships.growing' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
