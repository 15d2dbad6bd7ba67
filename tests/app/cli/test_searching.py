"""`lifecast search`, on this machine and on a real Dask cluster on loopback."""

import csv
import json
import os
import pty
import signal
import subprocess
import sys
import termios
from contextlib import closing
from functools import partial

import pytest
from click.testing import CliRunner
from distributed import Client, LocalCluster

from app.cli import lifecast as command_line
from app.protocol.errors import RefusalError
from engine.search import Recipe, SearchResult, search_range, searching
from lifecast import LifeError
from tests.support.censuses import CENSUSES
from tests.support.server import LIFECAST, eventually

RECIPE = Recipe("B3/S23", "k_lifecast")


def invoke(*arguments):
    return CliRunner().invoke(
        command_line, ["search", *map(str, arguments)], catch_exceptions=False
    )


def assert_reports(report, soups):
    expected = search_range(RECIPE, range(soups))
    found = report["soups"], report["census"], report["samples"], report["unsettled"]
    assert found == (soups, expected.census, expected.samples, expected.unsettled)


def test_a_search_gives_json_a_table_and_csv(tmp_path):
    arguments = "--rule", "Life", "--seed", "k_lifecast", "--symmetry", "C1", "--soups", 100
    report = json.loads(invoke(*arguments, "--workers", 2, "--json").stdout)
    assert report["census"] == CENSUSES[1]["census"]
    assert (report["soups"], report["unsettled"], report["explosive"]) == (100, [], False)
    assert report["seconds"] > 0

    lines = [
        line.split() for line in invoke(*arguments, "--csv", tmp_path / "c").stdout.split("\n")
    ]
    assert ["850", "xs4_33", "(block)", *map(str, report["samples"]["xs4_33"])] in lines
    assert [f"{report['longest'][0]['lifespan']:,}", str(report["longest"][0]["soup"])] in lines
    rows = list(csv.DictReader((tmp_path / "c").read_text().splitlines()))
    assert {row["apgcode"]: int(row["count"]) for row in rows} == report["census"]


def test_an_explosive_rule_is_reported():
    result = invoke("--rule", "B2/S", "--json")
    assert "B2/S is explosive" in result.stderr
    assert json.loads(result.stdout)["unsettled"] == list(range(16))


def test_ctrl_c_keeps_what_was_found_and_the_search_carries_on(tmp_path):
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 120))
    saved = tmp_path / "search.json"
    command = [*LIFECAST, "search", "--seed=k_lifecast", "--soups=999999999", "--workers=1"]
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(
        [*command, "--resume", saved], stdout=subprocess.PIPE, stderr=terminal, preexec_fn=heed
    ) as process:
        os.close(terminal)
        shown = b""
        while b"kinds" not in shown:
            shown += os.read(screen, 1024)
        process.send_signal(signal.SIGINT)
        table = process.communicate(timeout=30)[0].decode()
    os.close(screen)
    done = json.loads(saved.read_text())["soups"]
    assert (process.returncode, table.startswith(f"{done:,} soups"), done > 0) == (130, True, True)
    report = json.loads(invoke("--resume", saved, "--soups", done + 50, "--json").stdout)
    assert_reports(report, done + 50)


def test_a_file_that_is_not_this_search_is_left_alone(tmp_path):
    invoke("--seed", "k_one", "--soups", 1, "--resume", tmp_path / "one")
    (tmp_path / "notes").write_text("my notes")
    for name, cause in ("one", "holds another search: .* 'k_one'"), ("notes", "not a saved search"):
        before = (tmp_path / name).read_bytes()
        with pytest.raises(RefusalError, match=cause):
            invoke("--seed", "k_two", "--resume", tmp_path / name)
        assert (tmp_path / name).read_bytes() == before
    with pytest.raises(RefusalError, match="does not exist"):
        invoke("--csv", tmp_path / "absent" / "census.csv")


def test_a_search_that_is_refused_saves_nothing(tmp_path):
    invoke("--soups", 1, "--resume", tmp_path / "old")
    before = (tmp_path / "old").read_bytes()
    for name in ("old", "new"):
        with pytest.raises(LifeError, match="10\\^15"):
            invoke("--soups", 10**16, "--resume", tmp_path / name)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"old": before}


@pytest.mark.long
def test_every_soup_is_counted_once_when_a_dask_worker_is_killed():
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_port": 0}
    with LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster:
        address = cluster.scheduler_address
        report = invoke("--seed=k_lifecast", "--soups=100", "--scheduler", address, "--json")
        assert_reports(json.loads(report.stdout), 100)

        with Client(cluster, set_as_default=False) as client:
            processes, killed = client.run(os.getpid), None
            executor = client.get_executor(pure=False)
            totals = searching(SearchResult(RECIPE), 12_000, workers=2, executor=executor)
            with closing(totals):
                for total in totals:
                    busy = [worker for worker, tasks in client.processing().items() if tasks]
                    if total.soups > 500 and busy and not killed:
                        os.kill(killed := processes[busy[0]], signal.SIGKILL)
    assert killed
    assert total == search_range(RECIPE, range(12_000))


def test_the_census_is_kept_when_the_dask_scheduler_dies(tmp_path):
    # The scheduler and its one worker share a process.
    cluster = """if True:
        import sys
        from distributed import LocalCluster
        local = dict(host="127.0.0.1", protocol="tcp://", dashboard_address="127.0.0.1:0")
        cluster = LocalCluster(n_workers=1, threads_per_worker=1, processes=False, **local)
        print(cluster.scheduler_address, flush=True)
        sys.stdin.read()
    """
    saved, pipes = tmp_path / "saved", dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", cluster], text=True, **pipes) as scheduler:
        options = "--seed=k_lifecast", "--soups=999999999", "--json", "--csv", tmp_path / "c"
        address = scheduler.stdout.readline().strip()
        command = [*LIFECAST, "search", *options, "--resume", saved, "--scheduler", address]
        with subprocess.Popen(command, text=True, **pipes) as search:
            try:
                eventually(saved.exists, 120)
                scheduler.kill()
                output, errors = search.communicate(timeout=120)
            finally:
                search.kill()
    report = json.loads(output)
    assert search.returncode == 1 and report["soups"] == json.loads(saved.read_text())["soups"] > 0
    assert errors.startswith(
        f"lifecast: the search lost its workers after {report['soups']:,} soups"
    )
    assert len(errors.splitlines()) == 1, errors
    assert_reports(report, report["soups"])
    assert len((tmp_path / "c").read_text().splitlines()) == 1 + len(report["census"])
