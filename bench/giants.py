"""The giant constructions, beside Golly 5. GIANTS names a folder of them."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from bench import peers
from bench.common import CORES, Row, at_least, figure
from bench.duels import duel, mean_of
from lifecast import read

_LONG_ENOUGH = 2.0
_MEAN, _LEAST, _GAIN = 8, 1.5, 1.6  # the targets


def giants() -> Iterator[Row]:
    """The giants on two cores, against the faster of Golly 5's two algorithms."""
    if not (golly := peers.GOLLY5):
        yield Row("Every file", peers.NO_GOLLY5)
        return
    if not (folder := os.environ.get("GIANTS")) or len(CORES) < 2:
        yield Row("Every file", "Not measured: it needs two cores, and a folder named by GIANTS")
        return
    paths, duels = sorted(Path(folder).iterdir()), {}
    for path in paths:
        pattern = replace(read(path), generation=0, comments=())
        if result := duel(golly, path, pattern, _LONG_ENOUGH):
            duels[path.name.partition(".")[0]] = result
    mean, too_quick = mean_of(duels.values()), len(paths) - len(duels)
    what, left_out = f"Geometric mean of {len(duels)} files", f"{too_quick} too quick to time"
    yield Row(what, f"{mean}; {left_out}", f"≥ {_MEAN}×", mean.lead >= _MEAN)
    closest = sorted(duels, key=lambda name: duels[name].lead)[:3]
    named = ", ".join(f"{name} {duels[name]}" for name in closest)
    yield Row("The closest", named, f"≥ {_LEAST}×", duels[closest[0]].lead >= _LEAST)
    gains = {name: result.one_core / result.two_cores for name, result in duels.items()}
    least = min(gains, key=gains.__getitem__)
    detail = f" (least on {least}, {figure(gains[least])}×)"
    yield at_least("Two cores against one", mean.one_core / mean.two_cores, _GAIN, "×", detail)
