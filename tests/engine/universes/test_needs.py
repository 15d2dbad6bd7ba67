"""What a plane learns of the cache that it needs, and what it does with that."""

from unittest.mock import Mock

import pytest

import lifecast
from engine.circuits.machines import MACHINES
from engine.supervisor import Supervisor, supervised
from engine.universes import open_universe
from engine.universes.hashlife import pacing
from engine.universes.hashlife.streams import choice
from tests.support.patterns import cells_of

STRIDE = 4096


class Ledger(Supervisor):
    def __init__(self):
        super().__init__()
        self.held, self.peak, self.grants = 0, 0, []

    def take(self, size, optional):
        self.held += size
        self.peak = max(self.peak, self.held)
        self.grants.append(size)

    def give_back(self, size):
        self.held -= size


@pytest.fixture
def ledger(monkeypatch):
    monkeypatch.setattr(pacing, "_BOLD_SECONDS", float("inf"))
    with supervised(ledger := Ledger()):
        yield ledger


def test_a_need_is_learnt_without_going_short_and_outlasts_a_rest(ledger):
    plane = open_universe(pattern := MACHINES["memory"].pattern(), 1)
    plane.advance_to(STRIDE)
    need = plane.need
    assert 2**22 < need <= plane.cache
    plane.rest()
    assert plane.need == need > 4 * plane.cache
    ledger.grants.clear()
    while plane.cache < need:
        plane.advance_to(2 * STRIDE, 0)
    assert [size for size in ledger.grants if size > need / 4] == [need], "it goes straight there"
    plane.advance_to(2 * STRIDE)
    assert plane.view() == lifecast.advance(pattern, 2 * STRIDE).cells
    plane.restore(cells_of({(0, 0), (1, 0), (2, 0)}), 0)
    assert plane.need == 0


def test_a_plane_that_has_enough_never_holds_two_large_stores(ledger):
    plane = open_universe(MACHINES["memory"].pattern(), 1)
    plane.enough, before = 0, plane.cache
    plane.advance_to(STRIDE)
    assert plane.cache > 4 * before
    assert ledger.peak < 1.4 * plane.cache


def test_a_computer_spares_the_memory_of_streamlifes_kernels(monkeypatch):
    monkeypatch.setattr(choice, "_FIRST_WAIT", 0)
    monkeypatch.setattr(choice, "_lies_along_a_diagonal", is_considered := Mock(return_value=False))
    computer = lifecast.compile_program("print(1)")
    open_universe(computer.pattern).advance_to(computer.period)
    assert not is_considered.called
    open_universe(lifecast.Pattern(computer.pattern.cells)).advance_to(computer.period)
    assert is_considered.called
