"""Which other classics a reader of one would want to see."""

import heapq
import re

from engine.analysis.names import name_of
from engine.library.catalogue import CLASSICS, Classic
from engine.rules import LIFE


def related_to(classic: Classic, count: int) -> list[Classic]:
    """First what it makes or its story mentions, and then those that are most like it."""
    made = {name_of(code, LIFE) for _, code, _, _ in classic.emits}
    story, words = _plain(classic.story), set(_plain(classic.name).split())

    def closeness(other: Classic) -> tuple[int, bool, int]:
        def shares(fact: str) -> bool:
            return fact in classic.facts and classic.facts[fact] == other.facts.get(fact)

        # Many lesser patterns have everyday words for names.
        is_mentioned = bool(other.story) and _plain(other.name) in story
        is_akin = other.family == classic.family
        points = (
            6 * (is_mentioned or other.name in made)
            + 2 * bool(words.intersection(_plain(other.name).split()))
            + 2 * is_akin
            + is_akin * (shares("speed") + shares("period"))
            + bool(classic.discoverer and classic.discoverer == other.discoverer)
        )
        size_apart = abs(classic.computed.population - other.computed.population)
        return points, bool(other.story), -size_apart

    others = (other for other in CLASSICS.values() if other is not classic)
    return heapq.nlargest(count, others, key=closeness)


def _plain(text: str) -> str:
    """Its words, each with a space on both sides."""
    return f" {' '.join(re.findall('[a-z0-9]+', text.lower()))} "
