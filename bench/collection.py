"""Every two-state file of Golly's collection, beside Golly 5."""

import tempfile
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from statistics import geometric_mean
from time import process_time

import lifecast
from bench import peers
from bench.common import CORES, Row, advancing, at_least, collection_patterns, figure, pinned
from engine.limits import MAX_GENERATION
from engine.universes.logic import logic_of
from lifecast import Pattern

_FAMILIES = "Conway's rule", "Other totalistic rules", "Isotropic and other rules"  # by logic
_LONG_ENOUGH, _PATIENCE = 0.15, 60
_MOST_CELLS_TO_LIST = 10**7


def _files_for(pattern: Pattern, folder: str) -> dict[str, Path]:
    """For each of Golly's algorithms that suits the pattern."""
    files = {}
    if not (pattern.rule.grid or pattern.rule.table[0]):
        files["HashLife"] = Path(folder, "pattern.mc")
    if pattern.population < _MOST_CELLS_TO_LIST:
        files["QuickLife"] = Path(folder, "pattern.rle")
    for path in files.values():
        lifecast.write(pattern, path)
    return files


def _long_enough_run(pattern: Pattern, golly: str) -> tuple[int, float] | None:
    """The first power of 4 that takes the faster algorithm long enough, and its time."""
    with tempfile.TemporaryDirectory() as folder:
        files = _files_for(pattern, folder)
        algorithms = list(files)  # whichever was last the faster comes first

        @cache
        def loading(algorithm: str) -> float:
            return peers.bgolly_cpu(golly, files[algorithm], algorithm, 0, _PATIENCE)

        def seconds(algorithm: str, generations: int, limit: float) -> float:
            limit = 2 * (limit + loading(algorithm))  # on the clock, which others may share
            whole = peers.bgolly_cpu(golly, files[algorithm], algorithm, generations, limit)
            return whole - loading(algorithm)

        for generations in (1 << power for power in range(0, MAX_GENERATION.bit_length(), 2)):
            best = seconds(algorithms[0], generations, _PATIENCE)
            if best >= _LONG_ENOUGH and len(algorithms) > 1:
                other = seconds(algorithms[1], generations, min(best, _PATIENCE))
                best, algorithms = (other, algorithms[::-1]) if other < best else (best, algorithms)
            if best >= _LONG_ENOUGH:
                return generations, min(best, seconds(algorithms[0], generations, _PATIENCE))
    return None


def collection() -> Iterator[Row]:
    """Golly's two-state files, against the faster of Golly 5's two algorithms."""
    if not (golly := peers.GOLLY5):
        yield Row("Every file", peers.NO_GOLLY5)
        return
    ratios: dict[str, dict[str, float]] = defaultdict(dict)
    too_quick = 0
    with pinned(CORES[:1]):
        for path, pattern in collection_patterns():
            if pattern.rule.states > 2 or pattern.rule.file or not pattern.rule.table:
                continue
            if run := _long_enough_run(pattern, golly):
                ours, _ = advancing(pattern, run[0], tries=2, clock=process_time)
                family = _FAMILIES[logic_of(pattern.rule).kind]
                ratios[family][path.name.partition(".")[0]] = run[1] / ours
            else:
                too_quick += 1
    every = [ratio for found in ratios.values() for ratio in found.values()]
    what, left_out = f"Geometric mean of {len(every)} files", f" ({too_quick} too quick to time)"
    yield at_least(what, geometric_mean(every), 6, "×", left_out)
    for family, found in ratios.items():
        yield _summary(family, found)


def _summary(family: str, ratios: dict[str, float]) -> Row:
    ranked = sorted(ratios, key=ratios.__getitem__)
    lost = [name for name in ranked if ratios[name] < 1]
    named = ", ".join(f"{name} {ratios[name]:.2f}×" for name in lost or ranked[:1])
    mean, verdict = geometric_mean(ratios.values()), "Behind" if lost else "Closest"
    result = f"{figure(mean)}×. {verdict} on {named}"
    return Row(f"{family}, {len(ratios)} files", result, "Behind on none", not lost)
