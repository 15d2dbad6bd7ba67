"""Self-constructing patterns, whose streams pass each other. GIANTS names the folder of Gemini."""

import gzip
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from subprocess import TimeoutExpired

from bench import peers
from bench.common import COLLECTION, Row, at_least, figure, under
from bench.duels import Run, cold_run

_PROPAGATOR = COLLECTION / "HashLife/linear-propagator-p237228340.mc.gz"
_PROPAGATORS_PERIOD, _GEMINIS_PERIOD = 237_228_340, 33_699_586
_PROPAGATORS_SECONDS = 87 / 4  # a quarter of what plain HashLife took
_GRACE = 15  # seconds that lifelib gets beyond ours, which is far more than it takes to load


def _against_lifelib(path: Path, generations: int, ours: Run) -> Row:
    what, patience = "Its time, against lifelib's StreamLife", ours.seconds + _GRACE
    with tempfile.TemporaryDirectory() as folder:
        unpacked = Path(folder, "pattern.mc")
        unpacked.write_bytes(gzip.decompress(path.read_bytes()))
        peers.lifelib(unpacked, 0, streams=True)  # so that it is not stopped while compiling
        try:
            theirs, population = peers.lifelib(unpacked, generations, True, patience)
        except TimeoutExpired:
            return Row(what, f"Ahead: lifelib was stopped after {figure(patience)} s", "≥ 1×")
    assert ours.population == population, f"{path.name} gives {ours}, and {population} in lifelib"
    return at_least(what, theirs / ours.seconds, 1, "×")


def streams() -> Iterator[Row]:
    """One period of a self-constructing pattern, with two cores."""
    run = cold_run(_PROPAGATOR, _PROPAGATORS_PERIOD, 2)
    yield under("Linear propagator", run.seconds, _PROPAGATORS_SECONDS, " s")
    if not (folder := os.environ.get("GIANTS")):
        yield Row("Gemini", "Not measured: GIANTS does not name its folder")
        return
    run = cold_run(gemini := Path(folder, "gemini.mc.gz"), _GEMINIS_PERIOD, 2)
    yield under("Gemini", run.peak_bytes / 2**30, 2, " GB", f" and {figure(run.seconds)} s")
    yield _against_lifelib(gemini, _GEMINIS_PERIOD, run)
