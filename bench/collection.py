"""Every two-state file of Golly's collection, beside Golly 5."""

from collections import defaultdict
from collections.abc import Iterator

from bench import peers
from bench.common import CORES, Row, collection_patterns
from bench.duels import Duel, duel, mean_of
from engine.universes.logic import logic_of

# By the kind of logic, each with any target for its mean.
_FAMILIES = ("Conway's rule", 0), ("Other totalistic rules", 0), ("Isotropic and other rules", 5)
_LONG_ENOUGH, _TARGET = 0.15, 8


def collection() -> Iterator[Row]:
    """Golly's two-state files on two cores, against the faster of Golly 5's two algorithms."""
    if not (golly := peers.GOLLY5) or len(CORES) < 2:
        yield Row("Every file", "Not measured: it needs two cores" if golly else peers.NO_GOLLY5)
        return
    duels: dict[int, dict[str, Duel]] = defaultdict(dict)
    too_quick = 0
    for path, pattern in collection_patterns():
        if pattern.rule.states > 2 or pattern.rule.file or not pattern.rule.table:
            continue
        if result := duel(golly, path, pattern, _LONG_ENOUGH):
            duels[logic_of(pattern.rule).kind][path.name.partition(".")[0]] = result
        else:
            too_quick += 1
    every = [result for found in duels.values() for result in found.values()]
    what, mean = f"Geometric mean of {len(every)} files", mean_of(every)
    yield Row(what, f"{mean}; {too_quick} too quick to time", f"≥ {_TARGET}×", mean.lead >= _TARGET)
    for kind in sorted(duels):
        yield _summary(*_FAMILIES[kind], duels[kind])


def _summary(family: str, target: int, duels: dict[str, Duel]) -> Row:
    ranked = sorted(duels, key=lambda name: duels[name].lead)
    lost = [name for name in ranked if duels[name].lead < 1]
    named = ", ".join(f"{name} {duels[name]}" for name in lost or ranked[:1])
    mean, verdict = mean_of(duels.values()), "Behind" if lost else "Closest"
    aim = f"≥ {target}×, and behind on none" if target else "Behind on none"
    is_met = mean.lead >= target and not lost
    return Row(f"{family}, {len(duels)} files", f"{mean}. {verdict} on {named}", aim, is_met)
