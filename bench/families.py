"""The other families of rules, beside Golly 5, on every file of the collection that has one."""

import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean

from bench import peers
from bench.common import (
    CORES,
    Row,
    advancing,
    at_least,
    collection_patterns,
    figure,
    pinned,
)
from engine.formats import writer_for
from engine.rules import Rule
from lifecast import Pattern

TARGETS = {"Generations": 20, "History": 3, "Rule tables": 2, "Larger than Life": 3}
_LONG_ENOUGH, _LAST_POWER = 0.2, 40


def _family_and_algorithm(rule: Rule) -> tuple[str, str] | None:
    if rule.file:
        return "Rule tables", "JvN" if rule.name == "JvN29" else "RuleLoader"
    if rule.marks:
        return "History", "Super"
    if not rule.table:
        return "Larger than Life", "Larger than Life"
    return ("Generations", "Generations") if rule.states > 2 else None


def _ratio(pattern: Pattern, algorithm: str, golly: str) -> float | None:
    """None for a pattern so regular that neither program ever takes long enough to time."""
    with tempfile.TemporaryDirectory() as folder:
        is_listed = pattern.rule.grid or not (pattern.rule.table or pattern.rule.file)
        path = Path(folder, "pattern.rle" if is_listed else "pattern.mc")
        path.write_bytes(writer_for(path.suffix[1:])(pattern))
        for power in range(0, _LAST_POWER + 1, 2):
            ours, _ = advancing(pattern, 2**power, tries=2)
            theirs = peers.bgolly(path, algorithm, 2**power, program=golly)
            if max(ours, theirs) > _LONG_ENOUGH and theirs > _LONG_ENOUGH / 10:
                return theirs / ours
    return None


def families() -> Iterator[Row]:
    """Geometric means against Golly 5, each file run until either program takes 0.2 s."""
    if not (golly := peers.GOLLY5):
        yield Row("Every family", peers.NO_GOLLY5)
        return
    ratios: dict[str, dict[str, tuple[bool, float | None]]] = defaultdict(dict)
    with pinned(CORES[:1]):
        for path, pattern in collection_patterns():
            if kind := _family_and_algorithm(pattern.rule):
                ratio = _ratio(pattern, kind[1], golly)
                ratios[kind[0]][path.name] = pattern.rule.is_finite, ratio
    for family, target in TARGETS.items():
        yield _summary(family, target, ratios[family])


def _summary(family: str, target: int, files: dict[str, tuple[bool, float | None]]) -> Row:
    timed = {name: (is_finite, ratio) for name, (is_finite, ratio) in files.items() if ratio}
    parts = []
    for is_finite, where in ((True, "bounded"), (False, "endless")):
        if some := [ratio for kind, ratio in timed.values() if kind == is_finite]:
            parts.append(f"{figure(geometric_mean(some))}× on {len(some)} {where}")
    lost = [ratio for _, ratio in timed.values() if ratio < 1]
    parts += [f"behind on {len(lost)}, at worst {min(lost):.2f}×"] if lost else []
    parts += [f"{len(files) - len(timed)} too quick to time"] * (len(timed) < len(files))
    mean = geometric_mean(ratio for _, ratio in timed.values())
    return at_least(f"{family}, {len(files)} files", mean, target, "×", f" ({'; '.join(parts)})")
