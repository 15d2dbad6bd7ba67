"""The other families of rules, beside Golly 5, on every file of the collection that has one.

Both sides are cold: each run has a process of its own, and times itself by the wall clock.
"""

import multiprocessing
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import chdir
from multiprocessing.connection import Connection
from pathlib import Path
from statistics import geometric_mean

import click

from bench import peers
from bench.common import CORES, Row, at_least, collection_patterns, figure, pinned, timed
from engine.formats import writer_for
from engine.rules import Rule
from engine.universes import open_universe, prepare
from lifecast import Pattern

_ENDLESS_TABLES, _BOUNDED_TABLES = "Rule tables on endless boards", "Rule tables on bounded grids"
TARGETS = {
    "Generations": 20,
    "History": 3,
    _ENDLESS_TABLES: 4,
    _BOUNDED_TABLES: 20,
    "Larger than Life": 3,
}
_LONG_ENOUGH, _PATIENCE, _LAST_POWER = 0.2, 60, 40


def _family_and_algorithm(rule: Rule) -> tuple[str, str] | None:
    if rule.file:
        family = _BOUNDED_TABLES if rule.is_finite else _ENDLESS_TABLES
        return family, "JvN" if rule.name == "JvN29" else "RuleLoader"
    if rule.marks:
        return "History", "Super"
    if not rule.table:
        return "Larger than Life", "Larger than Life"
    return ("Generations", "Generations") if rule.states > 2 else None


def _first_long_run(pattern: Pattern, algorithm: str, golly: str) -> tuple[int, float] | None:
    """The first power of 4 that takes Golly long enough, and its time."""
    rule = pattern.rule
    path = Path("pattern.rle" if rule.grid or not (rule.table or rule.file) else "pattern.mc")
    path.write_bytes(writer_for(path.suffix[1:])(pattern))
    if rule.file:  # where bgolly looks for a rule that came in an archive
        Path("Rules").mkdir()
        Path("Rules", f"{rule.file.name}.rule").write_text(rule.file.portable)

    def seconds(generations: int, timeout: float = _PATIENCE) -> float:
        return peers.bgolly_stepping(golly, path, algorithm, generations, timeout)

    loading = timed(lambda: seconds(0))
    if path.suffix == ".mc" and seconds(2**_LAST_POWER, loading + _LONG_ENOUGH) < _LONG_ENOUGH:
        return None
    for generations in (1 << power for power in range(0, _LAST_POWER + 1, 2)):
        if (taken := seconds(generations)) >= _LONG_ENOUGH:
            return generations, min(taken, _PATIENCE)
    return None


def _advance(pattern: Pattern, generations: int, answer: Connection) -> None:
    universe = open_universe(pattern, 1)
    answer.send(timed(lambda: universe.advance_to(generations)))


def _cold_run(pattern: Pattern, generations: int) -> float:
    prepare(pattern.rule)
    forks = multiprocessing.get_context("fork")
    reader, writer = forks.Pipe(duplex=False)
    process = forks.Process(target=_advance, args=(pattern, generations, writer))
    process.start()
    writer.close()
    process.join()
    return float(reader.recv())


def _ratio(name: str, pattern: Pattern, algorithm: str, golly: str) -> float | None:
    """None for a pattern that Golly refuses, or never takes long enough over. Tells of each."""
    try:
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            run = _first_long_run(pattern, algorithm, golly)
    except subprocess.CalledProcessError:
        click.echo(f"  {name}: Golly refuses it", err=True)
        return None
    if not run:
        return None
    generations, theirs = run
    ratio = theirs / _cold_run(pattern, generations)
    about = f"2^{generations.bit_length() - 1} in {figure(theirs)} s for {algorithm}"
    click.echo(f"  {name}, {about}: {figure(ratio)}×", err=True)
    return ratio


def families() -> Iterator[Row]:
    """Geometric means on one core, each file run until Golly 5 takes 0.2 s."""
    if not (golly := peers.GOLLY5):
        yield Row("Every family", peers.NO_GOLLY5)
        return
    ratios: dict[str, dict[str, tuple[bool, float | None]]] = defaultdict(dict)
    with pinned(CORES[:1]):
        for path, pattern in collection_patterns():
            if kind := _family_and_algorithm(pattern.rule):
                ratio = _ratio(path.name, pattern, kind[1], golly)
                ratios[kind[0]][str(path)] = pattern.rule.is_finite, ratio
    for family, target in TARGETS.items():
        yield _summary(family, target, ratios[family])


def _summary(family: str, target: int, files: dict[str, tuple[bool, float | None]]) -> Row:
    known = {name: (is_finite, ratio) for name, (is_finite, ratio) in files.items() if ratio}
    parts = []
    for is_finite, where in ((True, "bounded"), (False, "endless")):
        if some := [ratio for kind, ratio in known.values() if kind == is_finite]:
            parts.append(f"{figure(geometric_mean(some))}× on {len(some)} {where}")
    lost = [ratio for _, ratio in known.values() if ratio < 1]
    parts += [f"behind on {len(lost)}, at worst {min(lost):.2f}×"] if lost else []
    parts += [f"{len(files) - len(known)} not timed"] * (len(known) < len(files))
    mean = geometric_mean(ratio for _, ratio in known.values())
    return at_least(f"{family}, {len(files)} files", mean, target, "×", f" ({'; '.join(parts)})")
