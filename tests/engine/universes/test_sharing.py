"""Planes that take turns at one heap."""

import random
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import lifecast
from engine.errors import LimitError
from engine.supervisor import Supervisor
from engine.universes import SharedHeap, open_universe
from tests.support import reference
from tests.support.patterns import cells_of, points_of, soup
from tests.support.thinning import thinned


class CountingHeap(SharedHeap):
    collections = 0

    def collect(self, enlarge=False):
        self.collections += 1
        return super().collect(enlarge)


@pytest.mark.parametrize("seed", thinned(range(3), 3))
def test_each_plane_keeps_its_own_cells_and_views_whatever_the_others_do(seed):
    chance, shared, start = random.Random(seed), CountingHeap(Supervisor(2**17)), soup(24, 24)
    planes = {open_universe(start): points_of(start) for _ in range(4)}
    views = []
    for _ in range(150):
        plane, steps = chance.choice(list(planes)), chance.choice([1, 3, 8, 16])
        match chance.choice(["share"] * 6 + ["alone", "paint", "paint inside", "back", "rest"]):
            case "share":
                with plane.working_in(shared):
                    plane.advance_to(plane.generation + steps)
                planes[plane] = reference.run(planes[plane], steps)
            case "alone":
                plane.advance_to(plane.generation + steps)
                planes[plane] = reference.run(planes[plane], steps)
            case "paint":
                plane.paint(alive=cells_of(row := {(x, steps) for x in range(5)}))
                planes[plane] = planes[plane] | row
            case "paint inside":
                with plane.working_in(shared):
                    plane.paint(dead=cells_of(planes[plane]) if steps == 1 else cells_of({(3, 3)}))
                planes[plane] = set() if steps == 1 else planes[plane] - {(3, 3)}
            case "back" if views:
                view, planes[plane] = chance.choice(views)
                plane.restore(view, 0)
            case "rest":
                plane.rest()
                shared.collect()
        views = [*views[-8:], (plane.view(), planes[plane])]
        for view, cells in [*views, *((one.view(), cells) for one, cells in planes.items())]:
            assert points_of(view) == cells
    assert shared.collections


@pytest.mark.parametrize("rule", ["B3/S23", "B2-a/S12", "B017/S1"])
def test_views_are_read_while_other_threads_fill_and_collect_the_heap(rule):
    shared, lock, start = CountingHeap(Supervisor(2**20)), threading.Lock(), soup(90, 90, rule)

    def play(stride):
        plane, seen = open_universe(start), {}
        for goal in range(stride, 400, stride):
            while plane.generation < goal:
                with lock, plane.working_in(shared):
                    plane.advance_to(goal, 0)
            seen[goal] = plane.view().compact()
        return seen

    with ThreadPoolExecutor(4) as pool:
        found = {
            (goal, cells)
            for seen in pool.map(play, [7, 16, 21, 64])
            for goal, cells in seen.items()
        }
    alone = open_universe(start)
    for goal, cells in sorted(found, key=lambda pair: pair[0]):
        alone.advance_to(goal)
        assert cells == alone.view()
    assert shared.collections


def test_a_plane_that_does_not_fit_the_heap_is_unchanged():
    start = soup(400, 400)
    plane = open_universe(start)
    with pytest.raises(LimitError), plane.working_in(SharedHeap(Supervisor(2**16))):
        pytest.fail("it fitted")
    assert plane.view() == start.cells
    plane.advance_to(5)
    assert plane.view() == lifecast.advance(start, 5).cells


def test_a_plane_that_joins_a_full_heap_costs_the_others_nothing():
    shared, start = CountingHeap(Supervisor()), soup(90, 90, "B2-a/S12")
    first, joined = open_universe(start, 1), 0
    while shared.memory < 2**22:
        with first.working_in(shared):
            first.advance_to(first.generation + 1, 0)
        with (plane := open_universe(start)).working_in(shared):
            joined += plane.view() == start.cells
    assert joined > 10
    assert not shared.collections


def test_a_heap_with_a_large_cache_still_limits_the_cells_in_it():
    plane, shared = open_universe(start := soup(2000, 2000)), SharedHeap(Supervisor(), 2**18)
    with pytest.raises(LimitError, match="too large"), plane.working_in(shared):
        shared.collect()
    assert plane.view() == start.cells


def test_a_heap_is_cramped_only_while_it_gets_no_more_room():
    shared = SharedHeap(Supervisor())
    with (plane := open_universe(soup(90, 90, "B2-a/S12"))).working_in(shared):
        shared.collect()
        assert shared.is_cramped
        before = shared.memory
        while shared.memory == before:
            plane.advance_to(2**12, 0)
        assert not shared.is_cramped
