"""The other families of rules, beside Golly 5, on every file of the collection that has one."""

from collections import defaultdict
from collections.abc import Iterator

from bench import peers
from bench.common import CORES, Row, collection_patterns
from bench.duels import Duel, duel, mean_of
from engine.rules import Rule

_ENDLESS_TABLES, _BOUNDED_TABLES = "Rule tables on endless boards", "Rule tables on bounded grids"
TARGETS = {
    "Generations": 20,
    "History": 3,
    _ENDLESS_TABLES: 4,
    _BOUNDED_TABLES: 20,
    "Larger than Life": 3,
}
_LONG_ENOUGH = 0.2


def _family_of(rule: Rule) -> str | None:
    if rule.file:
        return _BOUNDED_TABLES if rule.is_finite else _ENDLESS_TABLES
    if rule.marks:
        return "History"
    if rule.ranged:
        return "Larger than Life"
    return "Generations" if rule.states > 2 else None


def families() -> Iterator[Row]:
    """Geometric means on two cores, each file run until Golly 5 takes 0.2 s."""
    if not (golly := peers.GOLLY5) or len(CORES) < 2:
        yield Row("Every family", "Not measured: it needs two cores" if golly else peers.NO_GOLLY5)
        return
    duels: dict[str, list[Duel | None]] = defaultdict(list)
    for path, pattern in collection_patterns():
        if family := _family_of(pattern.rule):
            duels[family].append(duel(golly, path, pattern, _LONG_ENOUGH))
    for family, target in TARGETS.items():
        yield _summary(family, target, duels[family])


def _summary(family: str, target: int, duels: list[Duel | None]) -> Row:
    known = [one for one in duels if one]
    mean, lost = mean_of(known), [one.lead for one in known if one.lead < 1]
    parts = [str(mean)]
    parts += [f"behind on {len(lost)}, at worst {min(lost):.2f}×"] if lost else []
    parts += [f"{len(duels) - len(known)} not timed"] * (len(known) < len(duels))
    what, is_met = f"{family}, {len(known)} files", mean.lead >= target
    return Row(what, "; ".join(parts), f"≥ {target}×", is_met)
