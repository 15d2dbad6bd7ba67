"""The one budget. bench/memory.py measures what the process really holds."""

import gc
from contextlib import ExitStack

import pytest

import lifecast
from app.config import budget_mb
from app.hosting.memory import Account, Budget
from app.process import memory_limit, usable_cores
from app.protocol.errors import Code, RefusalError
from engine.errors import LimitError, ShortageError
from engine.supervisor import Lease, optional, supervised
from tests.support.patterns import soup
from tests.support.server import eventually

MB = 2**20


def lease(budget, megabytes):
    with supervised(Account(budget)):
        return Lease(megabytes * MB)


def torus(side):
    return b"x = 3, y = 1, rule = Life:T%d,%d\n3o!" % (side, side)


def test_a_claim_is_granted_short_or_too_large():
    budget = Budget(80 * MB, 80 * MB)
    with lease(budget, 50), pytest.raises(ShortageError):
        lease(budget, 21)
    with pytest.raises(LimitError, match="too large for the 70 MB"):
        lease(budget, 71)
    with lease(budget, 70), lease(budget, 4), lease(budget, 4):
        assert budget.used == 78 * MB, "small claims may use the last eighth"
    assert budget.used == 0


def test_speed_gets_no_more_than_it_leaves_and_nothing_during_a_shortage():
    budget = Budget(80 * MB, 80 * MB)
    with optional():
        lease(budget, 40)
        with pytest.raises(ShortageError):
            lease(budget, 41)
    with lease(budget, 50), pytest.raises(ShortageError):
        lease(budget, 50)
    with optional(), pytest.raises(ShortageError):
        lease(budget, 1)


def test_an_upload_that_could_not_be_opened_is_refused(start):
    site = start(total_memory_mb=20)
    answers = [site.request("/api/sessions", torus(side)) for side in range(2000, 16_000, 1000)]
    assert (answers[0][0], answers[-1][0], answers[-1][1]["code"]) == (201, 400, "over_limit")
    for session in (session for status, session in answers if status == 201):
        assert site.command(session, "step")["population"] == 3, "and idle boards make way"


def test_boards_in_use_fill_the_budget_and_the_next_hears_so(start):
    site = start(total_memory_mb=20)
    sessions = [site.create(torus(4800)) for _ in range(9)]
    with ExitStack() as in_use, pytest.raises(RefusalError, match="memory is full") as refusal:
        for session in sessions:
            in_use.enter_context(site.hub.opened(site.hub.find(session["id"]))).summary()
    assert refusal.value.code is Code.SERVER_FULL
    assert sessions.index(session) > 1
    eventually(lambda: site.request(f"/api/sessions/{session['id']}")[0] == 200)


def test_all_memory_comes_back_without_the_garbage_collector(start):
    site = start(idle_seconds=0.05)
    budget = site.flask.extensions["lifecast"].budget
    site.request("/api/library/none/preview")
    gc.collect()
    at_rest = budget.used
    gc.disable()
    try:
        for rule in ("Life", "Life:T600,600"):
            session = site.create(lifecast.encode(soup(600, 600, rule)))
            site.command(session, "goto", generation=300)
            site.command(session, "move", area=[0, 0, 99, 99], x=5, y=5)
            site.command(session, "undo")
            for name in ("pattern.mc.gz", "pattern.png", "pattern.gif?frames=3", "pattern.doc"):
                site.client.get(f"/api/sessions/{session['id']}/{name}").close()
        assert budget.used > at_rest
        eventually(lambda: budget.used <= at_rest)
    finally:
        gc.enable()


@pytest.mark.parametrize(
    ("groups", "files"),
    [
        (
            "0::/pod/us",
            {
                "pod/memory.max": "1073741824",
                "pod/us/memory.max": "max",
                "pod/us/cpu.max": "50000 100000",
            },
        ),
        ("0::/", {"memory.max": "1073741824", "cpu.max": "100000 100000"}),
        (
            "4:memory:/docker/us\n3:cpu,cpuacct:/docker/us",
            {
                "memory/memory.limit_in_bytes": "1073741824",
                "cpu/cpu.cfs_quota_us": "90000",
                "cpu/cpu.cfs_period_us": "100000",
            },
        ),
    ],
)
def test_a_containers_limits_are_followed(tmp_path, groups, files):
    assert memory_limit(tmp_path) is None
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (files | {"proc/self/cgroup": groups}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    assert (memory_limit(tmp_path), usable_cores(tmp_path)) == (1024 * MB, 1)
    assert (budget_mb(memory_limit(tmp_path)), budget_mb(None)) == (579, 2048)
