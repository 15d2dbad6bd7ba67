"""HashLife on several threads. A team is forced on every step, however short."""

import gc
import threading
import time
import weakref
from collections import Counter
from dataclasses import replace
from functools import partial, wraps
from itertools import count

import numpy as np
import pytest

import lifecast
from engine.cells import union
from engine.cells.quadtree.nodes import LEVEL
from engine.errors import LimitError, ShortageError
from engine.rules import LIFE
from engine.supervisor import Supervisor, supervised
from engine.universes import open_universe
from engine.universes.hashlife import pacing, staffing, team
from engine.universes.hashlife.heap import Heap
from engine.universes.hashlife.staffing import Staffing
from tests.support.golly import bgolly, macrocell_cells, macrocell_states
from tests.support.patterns import mixed_soup, pattern_of, points_of, soup, states_of
from tests.support.reference import GLIDER
from tests.support.thinning import long, thinned


class Counting(Supervisor):
    held, refuses_optional = 0, False

    def take(self, size, optional):
        if optional and self.refuses_optional:
            raise ShortageError("no memory to spare")
        self.held += size

    def give_back(self, size):
        self.held -= size


@pytest.fixture
def helped(monkeypatch):
    """Forces teams, and gives the fuel that each helper's turn put to use."""
    used, help_, evolve = [], team._help, team.Team.evolve

    def counted(shared, stepper):
        descent, fuel = stepper.descent, int(stepper.descent.fuel[0])
        result = help_(shared, stepper)
        used.append(fuel - descent.fuel[0] - descent.seat.notes[team.WAITED])
        return result

    def always_long(self, *arguments):
        self._is_long = True
        return evolve(self, *arguments)

    monkeypatch.setattr(team, "_help", counted)
    monkeypatch.setattr(team, "_TASKS_WORTH_A_THREAD", 2)
    monkeypatch.setattr(team.Team, "evolve", always_long)
    monkeypatch.setattr(Staffing, "threads", lambda self: self._threads or 1)
    return used


def until_helped(test):
    """On a busy machine, one thread may have finished before another gets any of the CPU."""

    @wraps(test)
    def repeated(helped, **arguments):
        for _ in range(30):
            test(helped, **arguments)
            if sum(helped) > 0:
                return
        pytest.fail("no helper did any of the work")

    return repeated


def assert_each_square_is_one_node(store):
    leaves, branches = (
        rows[slots[slots != 0].astype(np.uint32)]
        for rows, slots in ((store.leaves, store.leaf_slots), (store.branches, store.branch_slots))
    )
    for squares in (leaves, branches[:, : LEVEL + 1]):
        assert len({row.tobytes() for row in squares}) == len(squares)


@pytest.mark.parametrize("threads", thinned([2, 3, 8, 5], 2))
@pytest.mark.parametrize("rule", ["B3/S23", long("B36/S23"), "B3/S2-i34q"])
@until_helped
def test_a_team_matches_bgolly_and_makes_no_square_twice(helped, rule, threads):
    start = soup(500, 400, rule, seed=threads)
    universe = open_universe(start, threads)
    universe.advance_to(1023)  # a step of each size
    assert points_of(universe.view()) == macrocell_cells(bgolly(lifecast.encode(start), 1023))
    assert_each_square_is_one_node(universe.view().tree[0])


@pytest.mark.parametrize("threads", thinned([2, 3, 8], 3))
@pytest.mark.parametrize(("rule", "algorithm"), [("345/2/4", "Generations"), ("JvN29", "JvN")])
@until_helped
def test_a_team_matches_bgolly_with_many_states(helped, rule, algorithm, threads):
    start = mixed_soup(200, 150, rule, threads)
    universe = open_universe(start, threads)
    universe.advance_to(127)  # a step of each size
    expected = macrocell_states(bgolly(lifecast.encode(start), 127, "mc", algorithm))
    assert states_of(replace(start, cells=universe.view().cells())) == expected
    assert_each_square_is_one_node(universe._heap.store)


@until_helped
def test_a_team_keeps_the_phases_of_a_flashing_rule_apart(helped):
    start = soup(400, 400, "B013/S0124")
    alone, together = open_universe(start, 1), open_universe(start, 2)
    for generation in (1, 2, 3, 130, 131, 255):
        alone.advance_to(generation)
        together.advance_to(generation)
        assert together.view() == alone.view()


@until_helped
def test_threads_that_race_to_make_the_same_squares_make_each_once(helped):
    """Copies that lie a leaf's width out of line share their small squares, but no large one."""
    one = soup(200, 200)
    copies = [one.cells.moved(2080 * place, 2144 * (place % 3)) for place in range(12)]
    start = replace(one, cells=union(copies))
    universe = open_universe(start, 2)
    universe.advance_to(2048)
    assert universe.view() == lifecast.parse(bgolly(lifecast.encode(start), 2048)).cells
    assert_each_square_is_one_node(universe.view().tree[0])


@pytest.mark.parametrize("seed", thinned(range(24), 24))
@until_helped
def test_a_team_is_exact_through_collections_changes_of_goal_and_edits(helped, monkeypatch, seed):
    chance, collections, collect = np.random.default_rng(seed), [], Heap.collect
    monkeypatch.setattr(Heap, "collect", lambda *a, **k: collections.append(1) or collect(*a, **k))
    expected = soup(300, 300, seed=seed)
    with supervised(Supervisor(3 * 2**20)):
        universe = open_universe(expected, 2 + seed % 3)
    for _ in range(6):
        with supervised(Supervisor(3 * 2**20)):
            for _ in range(40):
                universe.advance_to(universe.generation + int(chance.integers(1, 300)), seconds=0)
            universe.advance_to(universe.generation + 200)
        expected = lifecast.parse(bgolly(lifecast.encode(expected), universe.generation))
        assert universe.view() == expected.cells
        brush = soup(90, 90, seed=seed).cells.moved(*chance.integers(-300, 300, 2).tolist())
        universe.paint(alive=brush)
        expected = replace(expected, cells=expected.cells.painted(brush, True))
    assert collections


@pytest.mark.parametrize("seed", thinned(range(6), 6))
@pytest.mark.parametrize(
    ("rule", "algorithm", "memory"), [("345/2/4", "Generations", 2**19), ("JvN29", "JvN", 2**18)]
)
@until_helped
def test_so_is_a_team_with_many_states(helped, monkeypatch, rule, algorithm, memory, seed):
    chance, collections, collect = np.random.default_rng(seed), [], Heap.collect
    monkeypatch.setattr(Heap, "collect", lambda *a, **k: collections.append(1) or collect(*a, **k))
    start = mixed_soup(70, 70, rule, seed)
    universe = open_universe(start, 2 + seed % 3)
    for _ in range(3):
        with supervised(Supervisor(memory)):
            for _ in range(10):
                universe.advance_to(universe.generation + int(chance.integers(1, 20)), seconds=0)
            universe.advance_to(universe.generation + 20)
        expected = bgolly(lifecast.encode(start), universe.generation, "mc", algorithm)
        now = replace(start, cells=universe.view().cells(), generation=universe.generation)
        assert states_of(now) == macrocell_states(expected)
        brush = mixed_soup(30, 30, rule, seed).cells.moved(*chance.integers(-90, 90, 2).tolist())
        universe.paint(alive=brush)
        start = replace(now, cells=now.cells.painted(brush, True))
    assert collections


def test_a_team_that_outgrows_memory_stays_on_a_good_generation(helped):
    start = soup(30, 30, "B2/S")
    universe = open_universe(start, 2)
    with supervised(Supervisor(2**19)), pytest.raises(LimitError, match="memory"):
        universe.advance_to(10**6)
    assert universe.generation > 100
    expected = macrocell_cells(bgolly(lifecast.encode(start), universe.generation))
    assert points_of(universe.view()) == expected


def test_a_run_that_is_interrupted_in_a_round_carries_on(helped, monkeypatch):
    evolve, calls, start = team.evolve, count(1), soup(400, 400)

    def interrupted(*arguments):
        if threading.current_thread() is threading.main_thread() and next(calls) % 3 == 0:
            raise KeyboardInterrupt
        return evolve(*arguments)

    monkeypatch.setattr(team, "evolve", interrupted)
    universe, interruptions = open_universe(start, 2), 0
    while universe.generation < 700:
        try:
            universe.advance_to(700)
        except KeyboardInterrupt:
            interruptions += 1
    assert interruptions
    assert points_of(universe.view()) == macrocell_cells(bgolly(lifecast.encode(start), 700))


def test_a_full_store_is_freed_before_the_next_is_made(helped, monkeypatch):
    outlived, collect = [], Heap.collect

    def watched(heap, *arguments, **options):
        old = weakref.ref(heap.store.used)
        result = collect(heap, *arguments, **options)
        outlived.append(old() is not None)
        return result

    monkeypatch.setattr(Heap, "collect", watched)
    with supervised(Supervisor(2**20)):
        open_universe(soup(200, 200), 3).advance_to(1000)
    assert outlived and not any(outlived)


def test_a_plane_at_rest_keeps_no_threads_or_memory_for_them(helped):
    def resting(threads):
        with supervised(supervisor := Counting()):
            universe = open_universe(soup(400, 400), threads)
            universe.advance_to(500)
            new = set(threading.enumerate()) - before
            started = [thread for thread in new if thread.name.startswith("hashlife")]
            universe.rest()
        for thread in started:
            thread.join(10)
        gc.collect()
        assert not any(thread.is_alive() for thread in started)
        return bool(started), supervisor.held

    before = set(threading.enumerate())
    assert resting(2) == (True, resting(1)[1])


def test_one_thread_does_it_all_when_no_memory_is_spare(helped):
    start, supervisor = soup(100, 100), Counting()
    supervisor.refuses_optional = True
    with supervised(supervisor):
        universe = open_universe(start, 2)
        universe.advance_to(100)
    assert points_of(universe.view()) == macrocell_cells(bgolly(lifecast.encode(start), 100))
    assert not helped


@pytest.mark.parametrize("rule", ["B3/S2-i34q", "JvN29"])
def test_all_of_a_helpers_memory_is_optional(rule):
    class Insisting(Supervisor):
        def take(self, size, optional):
            assert optional

    universe = open_universe(mixed_soup(30, 30, rule), 2)
    with supervised(Insisting()):
        universe._team._gather(universe._stepper, 2)
    assert len(universe._team._steppers) == 2


def test_one_thread_does_it_all_when_no_other_can_be_started(helped, monkeypatch):
    def refuse(_):
        raise RuntimeError("can't start new thread")

    start = soup(200, 200)
    expected = macrocell_cells(bgolly(lifecast.encode(start), 300))
    monkeypatch.setattr(threading.Thread, "start", refuse)
    universe = open_universe(start, 2)
    universe.advance_to(300)
    assert points_of(universe.view()) == expected


def test_growth_on_two_threads_does_each_task_once_and_no_neighbours_at_once():
    running, done, threads = set(), [], set()

    def task(number):
        running.add(number)
        time.sleep(0.002)
        assert not running & {number - 1, number + 1}
        running.remove(number)
        done.append(number)
        threads.add(threading.get_ident())

    tasks = [partial(task, number) for number in range(100)]
    list(team.Team(LIFE, 2).perform(tasks))
    assert (sorted(done), len(threads)) == (list(range(100)), 2)
    done.clear()
    dropped = team.Team(LIFE, 2).perform(tasks)
    next(dropped)
    dropped.close()
    assert not running and len(done) < len(tasks)


def test_short_steps_never_ask_for_threads(monkeypatch):
    asked = []
    monkeypatch.setattr(Staffing, "threads", lambda _: asked.append(1) or 1)
    universe = open_universe(pattern_of(GLIDER), 2)
    universe.advance_to(2**50 - 1)
    assert not asked
    monkeypatch.setattr(pacing, "_FUEL", 100)
    open_universe(soup(100, 100), 2).advance_to(1024)
    assert asked


def share_in_teams(staff, gain, seconds):
    """Of rounds of 2 ms, in which a team works so many times as fast as one thread."""
    rounds = Counter()
    for _ in range(int(seconds / 0.002)):
        rounds[threads := staff.threads()] += 1
        staff.note(threads, int(8000 * (gain if threads > 1 else 1)), 0.002)
    return 1 - rounds[1] / rounds.total()


def test_a_team_is_kept_only_while_it_pays():
    staff = Staffing(2)
    assert share_in_teams(staff, 1.8, seconds=0.004) == 0
    assert share_in_teams(staff, 1.8, seconds=0.02) == 1
    assert share_in_teams(staff, 1.8, seconds=3) > 0.95
    assert share_in_teams(staff, 0.8, seconds=2) < 0.7
    assert share_in_teams(staff, 0.8, seconds=3) < 0.03
    assert share_in_teams(staff, 1.8, seconds=4) > 0.75


@pytest.mark.parametrize(
    ("cores", "others", "threads"),
    [(1, 0, 1), (2, 0, 2), (2, 0.2, 2), (2, 0.5, 1), (2, 1, 1), (4, 1, 3), (4, 3, 1), (64, 9, 8)],
)
def test_only_cores_that_the_rest_of_the_process_leaves_idle_are_taken(
    monkeypatch, cores, others, threads
):
    clocks = {"perf_counter": 0.0, "thread_time": 0.0, "process_time": 0.0}
    for name in clocks:
        monkeypatch.setattr(staffing, name, lambda name=name: clocks[name])
    monkeypatch.setattr(staffing, "_cores", 64)
    staffing.limit_cores(cores)
    staff, taken = Staffing(None), []
    for _ in range(500):
        taken.append(now := staff.threads())
        clocks["perf_counter"] += 0.002
        clocks["thread_time"] += 0.002
        clocks["process_time"] += 0.002 * (now + others)
        staff.count_help(0.002 * (now - 1))
        staff.note(now, 8000 * now, 0.002)
    assert max(taken) == np.median(taken) == threads
