import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import lifecast
from app.hosting import jobs as jobs_module
from app.hosting.cpu_queue import CpuQueue, Work
from app.hosting.jobs import Jobs
from app.hosting.memory import Account, Budget
from app.protocol.errors import Code, RefusalError
from engine.supervisor import Lease, clock, report
from tests.support.forking import ForkedServer
from tests.support.patterns import soup
from tests.support.server import eventually

MB = 2**20


class Crowd:
    """Jobs that compute until told to stop, on a machine of one core."""

    def __init__(self):
        self.jobs, self.pool = Jobs(Budget(80 * MB, 80 * MB), CpuQueue(1)), ThreadPoolExecutor(20)
        self.stop = threading.Event()

    def start(self, work=None, **options):
        return self.pool.submit(self.jobs.run, work or self.compute, **options)

    def compute(self):
        while not self.stop.is_set():
            report(0.25)

    def turns(self, owner):
        return sum(job.turns for job in self.jobs.present if job.owner == owner)


@pytest.fixture
def crowd():
    crowd = Crowd()
    yield crowd
    crowd.stop.set()
    crowd.pool.shutdown()
    assert (crowd.jobs.present, crowd.jobs.budget.used) == ([], 0)


def test_small_jobs_finish_while_large_ones_fill_the_queue(crowd):
    def a_few_turns():
        started = time.thread_time()
        while time.thread_time() < started + 0.2:
            report()
        return "medium"

    large = [crowd.start() for _ in range(6)]
    eventually(lambda: crowd.turns("") > 20)
    assert crowd.start(lambda: "small").result(20) == "small"
    assert crowd.start(a_few_turns).result(20) == "medium"
    assert not any(job.done() for job in large)


def test_an_owner_with_many_jobs_gets_no_more_turns_than_one_with_one(crowd):
    for owner in ["many"] * 8 + ["one"]:
        crowd.start(owner=owner)
    eventually(lambda: crowd.turns("many") + crowd.turns("one") > 64, 60)
    assert crowd.turns("many") <= 2.2 * crowd.turns("one")


def test_running_and_waiting_jobs_show_progress_and_can_be_cancelled(crowd):
    gone = threading.Event()
    started = [crowd.start(name=str(n), is_abandoned=gone.is_set) for n in range(3)]
    eventually(lambda: [crowd.jobs.progress(name) for name in "0123"] == [0.25] * 3 + [None])
    gone.set()
    assert [job.exception(20).code for job in started] == [Code.INTERRUPTED] * 3


def test_waiting_is_bounded_and_does_not_count_against_a_jobs_time(crowd, monkeypatch):
    def large():
        started = clock()
        with Lease(20 * MB):
            return clock() - started

    crowd.jobs.cpu.enter(Work.LARGE_JOB, (0,))
    waiting = crowd.start(large)
    time.sleep(1)
    crowd.jobs.cpu.leave(Work.LARGE_JOB)
    assert waiting.result(20) < 0.5
    monkeypatch.setattr(jobs_module, "MAX_WAIT_SECONDS", 0.1)
    with crowd.jobs.cpu.turn(Work.LARGE_JOB), pytest.raises(RefusalError, match="busy"):
        crowd.jobs.run(large)


def test_jobs_that_each_hold_what_the_others_need_all_finish(crowd):
    crowd.jobs.cpu.leave(Work.LARGE_JOB)  # which makes a second place
    both_hold_some, starts = threading.Barrier(2), []

    def grow():
        starts.append(True)
        with Lease(30 * MB) as lease:
            if len(starts) <= 2:
                both_hold_some.wait(20)
            lease.resize(60 * MB)
        return "done"

    assert [job.result(20) for job in [crowd.start(grow), crowd.start(grow)]] == ["done"] * 2
    assert len(starts) == 3


def test_a_job_that_waits_for_memory_holds_up_no_other_and_can_be_cancelled(crowd):
    jobs, board, gone = crowd.jobs, Account(crowd.jobs.budget), threading.Event()
    board.take(60 * MB, optional=False)
    job = crowd.start(lambda: Lease(30 * MB).release(), is_abandoned=gone.is_set)
    eventually(lambda: jobs.budget.is_short)
    with jobs.cpu.turn(Work.LARGE_JOB):
        gone.set()
        assert job.exception(20).code is Code.INTERRUPTED
    board.give_back(60 * MB)
    assert jobs.budget.used == 0


def test_searches_take_turns_and_are_shorter_while_others_wait(crowd):
    jobs, has_left = crowd.jobs, threading.Event()
    with jobs.cpu.turn(Work.SEARCH):
        alone, waiting = jobs.seconds_for_a_round(), []
        for options in ({"is_abandoned": has_left.is_set}, {}, {}):
            waiting.append(crowd.start(jobs.seconds_for_a_round, kind=Work.SEARCH, **options))
            eventually(lambda: len(jobs.cpu._line) == len(waiting))
        assert crowd.start(lambda: "small").result(20) == "small"
        has_left.set()
        assert waiting[0].exception(20).code is Code.INTERRUPTED
    assert waiting[1].result(20) < waiting[2].result(20) == alone


def test_every_kind_of_job_shows_progress_and_ends_when_its_caller_hangs_up(tmp_path):
    with ForkedServer(tmp_path, LIFECAST_JOB_SECONDS=600) as server:
        session = server.create(b"x = 0, y = 0, rule = Life:T8192,8192\n!")
        server.command(session, "random")
        board, file = f"/api/sessions/{session['id']}", lifecast.encode(soup(6000, 6000))
        for base, route, body in [
            (board, "identity?job=j", None),
            (board, "pattern.gif?job=j&frames=300", None),
            (board, "pattern.mc.gz?job=j", None),
            ("/api", "sessions?job=j", file),
        ]:

            def progress(base=base):
                return server.request(f"{base}/progress?job=j")[1]["done"]

            with server.begin_request(f"{base}/{route}", body):
                eventually(lambda: progress() is not None)
            eventually(lambda: progress() is None)
