"""What every question shares: its answer, and what it refuses.

Finding is hard, and checking is easy. So a search runs what it finds in the engine, and passes
the verdict to `require_checked`, before it answers.
"""

from dataclasses import dataclass
from operator import index
from typing import Any, Literal, TypeAlias

from engine.analysis.forms import apgcode_within
from engine.analysis.names import name_of
from engine.errors import LifeError, LimitError
from engine.formats import encode
from engine.pattern import Pattern
from engine.rules import Rule
from engine.words import t, tn

Result: TypeAlias = Literal["found", "none", "unknown"]

DEFAULT_SECONDS = 60.0
MAX_SECONDS = 7 * 24 * 3600


@dataclass(frozen=True)
class Answer:
    """`none` is proved, within the bounds. Running out of time is `unknown`."""

    result: Result
    denial: str  # what `none` would prove: "there is no parent within 2 cells"
    pattern: Pattern | None = None  # if one was found
    generations: int = 0  # how long that takes to become what was asked for, or to repeat
    is_smallest: bool = False  # whether it is proved that nothing within the bounds is smaller
    gliders: int = 0  # that a synthesis uses

    @property
    def bounds(self) -> str:
        """What was searched, in English: "parent within 2 cells"."""
        return self.denial.removeprefix("there is no ")

    @property
    def name(self) -> str | None:
        """That of a spaceship, an oscillator or a still life that is in the atlas."""
        if not (self.pattern and self.pattern.rule.is_life):
            return None
        return name_of(apgcode_within(self.pattern, self.generations), self.pattern.rule)

    def __str__(self) -> str:
        if self.result == "none":
            return f"There is no {self.bounds}."
        if not self.pattern:
            return f"It is unknown whether there is any {self.bounds}: the search did not finish."
        article = "an" if self.bounds[0] in "aeiou" else "a"
        size = (
            _counted(self.gliders, "glider")
            if self.gliders
            else _counted(self.pattern.population, "cell")
        )
        size += ", and none has fewer" * self.is_smallest
        known = f" The atlas calls it {name!r}." if (name := self.name) else ""
        return f"Found {article} {self.bounds}. It has {size}.{known}"

    def as_dict(self) -> dict[str, Any]:
        """For JSON, with the pattern as an RLE and its `box` as [x, y, width, height]."""
        fields: dict[str, Any] = {"result": self.result, "bounds": self.bounds}
        if not self.pattern:
            return fields
        fields |= {
            "pattern": encode(self.pattern).decode(),
            "rule": str(self.pattern.rule),
            "box": self.pattern.bounds,
            "population": self.pattern.population,
            "generations": self.generations,
            "smallest": self.is_smallest,
        }
        extras = {"name": self.name, "gliders": self.gliders}
        return fields | {key: value for key, value in extras.items() if value}


def require_seconds(seconds: float) -> float:
    if not 0 < seconds <= MAX_SECONDS:
        raise LifeError(
            t("the time must be more than 0 seconds, and at most {most}", most=MAX_SECONDS)
        )
    return seconds


def searchable(rule: Rule | str) -> Rule:
    """The rule without any marks, if it is one that a search can work in."""
    spelling = rule if isinstance(rule, str) and "\n" not in rule else None
    rule = (Rule.parse(rule) if isinstance(rule, str) else rule).unmarked()
    name = spelling or str(rule)
    if rule.states > 2:
        problem = tn(
            "the rule {rule} has {count} state",
            "the rule {rule} has {count} states",
            rule.states,
            rule=name,
        )
    elif rule.file:
        problem = t("the rule {rule} comes from a rule file", rule=name)
    elif rule.ranged:
        problem = t("the rule {rule} is a Larger than Life rule", rule=name)
    elif rule.table[0]:
        problem = t("the rule {rule} has B0", rule=name)
    elif rule.grid:
        problem = t("the rule {rule} has a bounded grid", rule=name)
    else:
        return rule
    raise LifeError(
        # Translators: {problem} is a clause, such as "the rule B0/S8 has B0".
        t(
            "{problem}, but this question needs a two-state rule on the 3×3 neighbourhood, "
            "without B0, on the unbounded plane",
            problem=problem,
        )
    )


def within(what: str, number: int, least: int, most: int) -> int:
    """A whole number that a question was given, such as "the period"."""
    if index(number) < least:
        # Translators: {what} is such as "the period" or "the number of gliders".
        raise LifeError(t("{what} must be at least {least}", what=what, least=least))
    if number > most:
        # Translators: {what} is such as "the period" or "the number of gliders".
        raise LimitError(t("{what} may be at most {most}", what=what, most=most))
    return index(number)


def require_checked(holds: bool) -> None:
    if not holds:
        raise RuntimeError("the engine does not confirm what the search found, which is a bug")


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
