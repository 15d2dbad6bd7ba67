"""Self-constructing patterns, whose streams pass each other. GIANTS names the folder of Gemini."""

import gzip
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from subprocess import TimeoutExpired

from bench import peers
from bench.common import COLLECTION, Row, advancing, at_least, figure
from lifecast import read

_PROPAGATOR = COLLECTION / "HashLife/linear-propagator-p237228340.mc.gz"
_PATIENCE = 600  # seconds


def _period(name: str, path: Path, generations: int) -> Row:
    ours, population = advancing(read(path), generations, tries=1)
    with tempfile.TemporaryDirectory() as folder:
        unpacked = Path(folder, "pattern.mc")
        unpacked.write_bytes(gzip.decompress(path.read_bytes()))
        try:
            theirs, expected = peers.lifelib(unpacked, generations, True, _PATIENCE)
        except TimeoutExpired:
            result = f"{figure(ours)} s. lifelib had not finished in {_PATIENCE} s."
            return Row(name, result, "≥ 1×", ours < _PATIENCE)
    assert population == expected, f"{name} has {population} cells, and {expected} in lifelib"
    return at_least(name, theirs / ours, 1, "×", f" ({figure(ours)} s against {figure(theirs)} s)")


def streams() -> Iterator[Row]:
    """One period of a self-constructing pattern, against lifelib's StreamLife."""
    yield _period("Linear propagator", _PROPAGATOR, 237_228_340)
    if folder := os.environ.get("GIANTS"):
        yield _period("Gemini", Path(folder, "gemini.mc.gz"), 33_699_586)
    else:
        yield Row("Gemini", "Not measured: GIANTS does not name its folder")
