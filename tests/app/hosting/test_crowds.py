"""Many boards that want large caches. Work is counted, not timed: bench/visitors.py times it."""

import json
from dataclasses import dataclass
from unittest.mock import Mock

import pytest

import lifecast
from app.hosting import commons, rations, tenant
from app.hosting.commons import Commons
from app.hosting.memory import Account, Budget
from app.hosting.rations import Rations
from app.hosting.tenant import Tenant
from app.session import motion, portion
from app.session.viewer import Viewer as Watcher
from engine.circuits.machines import MACHINES
from engine.supervisor import supervised
from engine.universes import Plane, open_universe
from engine.universes.hashlife import heap, pacing, staffing, team
from tests.support.patterns import cells_of, points_of, soup
from tests.support.server import eventually

MB = 2**20
STRIDE, STRIDES_A_SECOND, FUEL_A_SECOND = 4096, 46, 3e6


@dataclass
class Board:
    universe: Plane
    account: Account
    tenant: Tenant
    due: float
    goal: int = STRIDE

    def work(self, kin):
        with supervised(self.account):
            universe = self.universe
            return self.tenant.work(
                universe, lambda: kin, lambda: universe.advance_to(self.goal, 0)
            )


class Machine:
    """A server with one core, on which only HashLife's work and idling take any time."""

    def __init__(self, monkeypatch):
        self.now, self.work, evolve = 1.0, 0.0, team.evolve

        def counted(store, stepper, *arguments):
            fuel = int(stepper.descent.fuel[0])
            try:
                return evolve(store, stepper, *arguments)
            finally:
                seconds = (fuel - int(stepper.descent.fuel[0])) / FUEL_A_SECOND
                self.now, self.work = self.now + seconds, self.work + seconds

        monkeypatch.setattr(team, "evolve", counted)
        monkeypatch.setattr(staffing, "_cores", 1)
        for module in (heap, pacing):
            monkeypatch.setattr(module, "perf_counter", lambda: self.now)
        for module in (commons, portion, rations, tenant):
            monkeypatch.setattr(module, "monotonic", lambda: self.now)

    def new_board(self, start):
        with supervised(account := Account(self.budget)):
            universe = open_universe(MACHINES["memory"].pattern())
        return Board(universe, account, Tenant(account, Mock(), *self._hosts), start)

    def play(self, count, megabytes, seconds, kin=None, apart=0.0):
        """Gives the boards, each of which has played the same pattern for so long."""
        self.budget, self.work = Budget(megabytes * MB, 512 * MB), 0.0
        self._hosts = Rations(self.budget), Commons(self.budget)
        boards = [self.new_board(self.now + number * apart) for number in range(count)]
        playing = [(board, board.due + seconds) for board in boards]
        while playing := [(board, end) for board, end in playing if self.now < end]:
            board = min((board for board, _ in playing), key=lambda board: board.due)
            self.now = max(self.now, board.due)
            pause = board.work(kin)
            if board.universe.generation == board.goal:
                board.goal, pause = board.goal + STRIDE, 1 / STRIDES_A_SECOND
            board.due = self.now + pause
            assert self.budget.used <= self.budget.total and not self.budget.is_short
        return boards


@pytest.fixture
def machine(monkeypatch):
    MACHINES["memory"].pattern()
    return Machine(monkeypatch)


def slowest(boards):
    return min(board.universe.generation for board in boards)


def test_thirty_kin_who_come_one_by_one_do_little_more_work_than_one(machine):
    alone, work_alone = slowest(machine.play(1, 200, 2)), machine.work
    boards = machine.play(30, 200, 2, kin=b"alike", apart=0.1)
    assert machine.work < 3 * work_alone
    assert slowest(boards) > alone / 2
    last = boards[-1].universe
    assert last.view() == lifecast.advance(MACHINES["memory"].pattern(), last.generation).cells


@pytest.mark.parametrize(("kin", "is_sharing"), [(b"alike", True), (b"other", False)])
def test_a_latecomer_joins_its_kin_before_doing_any_work_alone(machine, kin, is_sharing):
    machine.play(2, 200, 0.2, kin=b"alike")
    late, task = machine.new_board(machine.now), Mock()
    late.tenant.work(late.universe, lambda: kin, task)
    assert task.called and late.tenant.is_sharing == is_sharing


def test_unlike_boards_that_do_not_fit_slow_in_proportion(machine, monkeypatch):
    count, megabytes, seconds = 3, 44, 6
    alone = slowest(machine.play(1, megabytes, seconds))
    boards = machine.play(count, megabytes, seconds)
    assert slowest(boards) > alone / count / 2
    assert max(board.tenant.waiting.value for board in boards) > 0.5
    monkeypatch.setattr(rations, "_LARGEST_NEED", 0)
    starved = slowest(machine.play(count, megabytes, 1)) * seconds
    assert starved < alone / count / 5, "without turns, they are off the cliff"


def test_shares_follow_boards_and_appetites_and_lapse(machine):
    budget = Budget(400 * MB, 400 * MB)
    hosts, (modest, greedy, kin) = Rations(budget), (Account(budget) for _ in range(3))
    hosts.ask(modest, 30 * MB, 0, 1, 0)
    assert not hosts.ask(greedy, 200 * MB, 0, 1, 0).must_rest
    hosts.ask(kin, 100 * MB, 0, 2, 0)
    assert (greedy.allowance, kin.allowance) == (80 * MB, 160 * MB)
    greedy.carry(200 * MB)
    assert not hosts.ask(greedy, 200 * MB, 0, 1, 0).must_rest, "while nobody else wants it"
    hosts.ask(kin, 10 * MB, 120 * MB, 2, 0)
    assert hosts.ask(greedy, 200 * MB, 0, 1, 0).must_rest
    hosts.ask(kin, 10 * MB, 0, 2, 0)
    kin.carry(110 * MB)
    assert hosts.ask(greedy, 200 * MB, 0, 1, 0).must_rest
    hosts.note_rest(greedy)
    assert not hosts.ask(greedy, 200 * MB, 0, 1, 0).must_rest, "since it has shown that it cannot"
    machine.now += 3
    hosts.tidy()
    assert greedy.allowance is None


def test_hungry_boards_take_turns_until_one_goes_on_to_something_small(machine):
    budget = Budget(120 * MB, 120 * MB)
    hosts, accounts = Rations(budget), [Account(budget) for _ in range(2)]

    def may_work(*needs):
        machine.now += 0.1
        pairs = zip(accounts, needs, strict=True)
        return tuple(hosts.ask(account, need, need, 1, 0.1).may_work for account, need in pairs)

    answers = [may_work(70 * MB, 70 * MB) for _ in range(60)]
    assert min(answers.count((True, False)), answers.count((False, True))) > 20
    answers = [may_work(MB, 70 * MB) for _ in range(30)]
    assert answers[20:] == [(True, True)] * 10


def test_kin_ask_less_and_less_often_for_a_heap_that_is_in_use(machine):
    first, _ = machine.play(2, 200, 0.2, kin=b"alike")
    with first.tenant._common.turn(object()) as is_taken:
        assert is_taken
        pauses = [first.work(b"alike") for _ in range(6)]
    assert pauses == [0.01, 0.02, 0.04, 0.08, 0.1, 0.1]
    assert first.work(b"alike") == 0


def shared_caches(site):
    return site.hub._hosts._commons._commons


def test_kin_share_a_cache_until_they_are_drawn_on_and_keep_their_own_cells(site, monkeypatch):
    pattern, far = MACHINES["memory"].pattern(), 2**16
    switch = pattern.annotations.console.switches[0].name
    budget = site.flask.extensions["lifecast"].budget
    plain, switched, drawn = sessions = [site.create() for _ in range(3)]
    for session in sessions:
        site.command(session, "load", library="memory")
    site.command(switched, "switch", switches={switch: True})
    starts = [pattern.cells, cells_of(site.cells(switched))]
    for session in sessions:
        site.command(session, "goto", generation=far)
    [common] = shared_caches(site).values()
    site.command(drawn, "set", cells=(block := [[x, y] for x in (-9000, -8999) for y in (0, 1)]))
    nodes = common.heap.store.used.tolist()
    site.command(drawn, "goto", generation=2 * far)
    assert common.heap.store.used.tolist() == nodes
    for session in (plain, switched):
        site.command(session, "goto", generation=2 * far)
    ends = [points_of(lifecast.advance(lifecast.Pattern(cells), 2 * far)) for cells in starts]
    assert ends[0] != ends[1]
    assert [site.cells(one) for one in sessions] == [*ends, ends[0] | set(map(tuple, block))]
    assert budget.used >= common.account.held >= common.heap.memory > 8 * MB
    monkeypatch.setattr(commons, "_PRESENT_FOR", 0)
    eventually(lambda: not shared_caches(site) and common.account.held < 4 * MB)


def test_the_same_cells_under_another_rule_are_no_kin(site, monkeypatch):
    monkeypatch.setattr(tenant, "SMALL_ACCOUNT", 0)
    for rule in ("B3/S23", "B36/S23") * 2:
        session = site.create(lifecast.encode(pattern := soup(64, 64, rule)))
        site.command(session, "goto", generation=500)
        assert site.cells(session) == points_of(lifecast.advance(pattern, 500))
    assert len(shared_caches(site)) == 2


def test_a_board_that_finds_no_room_with_its_kin_goes_on_alone(site, monkeypatch):
    monkeypatch.setattr(tenant, "SMALL_ACCOUNT", 0)
    pattern = soup(200, 200)
    sessions = [site.create(lifecast.encode(pattern)) for _ in range(2)]
    for session in sessions:
        site.command(session, "goto", generation=16)
    [common] = shared_caches(site).values()
    common.account.largest = 0
    site.command(sessions[0], "goto", generation=900)
    assert site.cells(sessions[0]) == points_of(lifecast.advance(pattern, 900))


def test_a_board_that_waits_its_turn_says_so_and_takes_edits(site, monkeypatch):
    monkeypatch.setattr(tenant, "SMALL_ACCOUNT", 0)
    monkeypatch.setattr(portion, "_SECONDS_REMEMBERED", 0.2)
    session, link = site.create(b"3o!"), Mock()

    def is_told_busy():
        messages = [
            json.loads(text) for (text, *_), _ in link.send.call_args_list if text[0] == "{"
        ]
        return [one["busy"] for one in messages if one["type"] == "status"][-1:] == [True]

    site.command(session, "speed", rate=2000)
    with site.hub.opened(site.hub.find(session["id"]), to_run=True) as board:
        board.join(Watcher(link, can_edit=False))
        with monkeypatch.context() as crowded:
            crowded.setattr(Rations, "ask", lambda *_: rations.Ration(False, must_rest=False))
            site.command(session, "play")
            eventually(is_told_busy)
            state = site.command(session, "set", cells=[[50, 50]])
            assert (state["generation"], state["population"]) == (0, 4)
            assert site.command(session, "step")["population"] == 3
            site.command(session, "play")
            eventually(is_told_busy)
        eventually(lambda: not is_told_busy() and site.state(session)["generation"] > 1)


def test_a_switch_lands_on_its_tick_though_the_board_plays_with_kin(site, monkeypatch):
    monkeypatch.setattr(Tenant, "is_sharing", True)
    monkeypatch.setattr(motion, "SLICE", 0.2)  # in which it would arrive, and then play on
    session = site.create(lifecast.encode(MACHINES["memory"].pattern(), "mc"))
    with site.hub.opened(site.hub.find(session["id"]), to_run=True) as board:
        board.join(Watcher(Mock(), can_edit=False))
        site.command(session, "speed", rate=100_000)
        site.command(session, "play")
        eventually(lambda: site.state(session)["generation"])
        for is_on in (True, False, True):
            assert site.command(session, "switch", switches={"in1": is_on})["playing"]
