"""The soup search beside apgsearch, which is given the same soups."""

import json
import os
import re
import subprocess
import tempfile
from collections.abc import Iterator
from statistics import median

from bench.common import CORES, Row, at_least, figure, pinned, under
from tests.support.server import LIFECAST

# The variable that names apgsearch as built for each rule, and how many soups each program runs.
RACES = {
    "B3/S23": ("APGSEARCH", 50_000, 30_000),
    "B3/S2-i34q": ("APGSEARCH_B3S2_I34Q", 20_000, 600),
}
_SEED, _ROUNDS = "k_bench", 3


def _ours(rule: str, soups: int, workers: int = 1) -> tuple[float, float]:
    """Soups a second, and the peak of resident memory in MB."""
    options = [f"--rule={rule}", f"--seed={_SEED}", f"--soups={soups}", f"--workers={workers}"]
    with pinned(CORES[:workers]):
        process = subprocess.Popen(
            [*LIFECAST, "search", *options, "--json"], stdout=subprocess.PIPE
        )
    assert process.stdout
    with process:
        report = json.load(process.stdout)
        usage = os.wait4(process.pid, 0)[2]
    assert report["soups"] == soups
    return soups / report["seconds"], usage.ru_maxrss / 1024


def _theirs(program: str, rule: str, soups: int) -> float:
    """By its own clock. `-t 1` keeps it from reporting, and `-v 0` from fetching work to check."""
    command = [os.path.realpath(program), "-t", "1", "-v", "0", "-s", _SEED, "-n", str(soups)]
    with tempfile.TemporaryDirectory() as folder, pinned(CORES[:1]):
        output = subprocess.check_output(
            command, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL, cwd=folder, text=True
        )
    name = rule.lower().replace("/", "")
    if not (rate := re.search(rf"{name}/C1: {soups} soups completed .* ([\d.]+) overall", output)):
        raise SystemExit(f"{program} is not apgsearch as built for {name} and C1")
    return float(rate[1])


def search() -> Iterator[Row]:
    """Soups in symmetry C1: the median of three rounds."""
    for rule, (variable, soups, their_soups) in RACES.items():
        if program := os.environ.get(variable):
            rounds = [
                (_ours(rule, soups)[0], _theirs(program, rule, their_soups)) for _ in range(_ROUNDS)
            ]
            ours, theirs = sorted(rounds, key=lambda rates: rates[0] / rates[1])[_ROUNDS // 2]
            detail = f" ({figure(ours)} a second)"
            yield at_least(f"{rule} on one core, against apgsearch", ours / theirs, 1, "×", detail)
        else:
            unmatched = f"Not compared: {variable} does not name apgsearch"
            rate = figure(_ours(rule, soups)[0])
            yield Row(f"{rule} on one core", f"{rate} soups a second. {unmatched}")

    workers = min(2, len(CORES))
    pairs = [[_ours("B3/S23", 50_000 * n, n) for n in (1, workers)] for _ in range(_ROUNDS)]
    if workers > 1:
        gain = median(two[0] / one[0] for one, two in pairs)
        yield at_least("Two cores, against one", gain, 1.8, "×")
    early, late = pairs[0][1][1], _ours("B3/S23", 1_000_000, workers)[1]
    what = f"Peak memory over a million soups, against {50_000 * workers:,}"
    yield under(what, late / early, 1.1, "×", f" ({figure(late)} MB)")
