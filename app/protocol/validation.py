"""What msgspec finds wrong with a request, in words that can be translated."""

import re

from engine.words import Phrase, message_of, t, tn

_PAST_A_BOUND = re.compile(r"Expected `(\w+)` (of length )?([<>])= (-?\d+)(?:\.0)?")


def problem_in(error: Exception) -> str:
    """A person can type too much, or too large a number. Other mistakes are a program's."""
    problem, _, place = str(error)[:300].partition(" - at ")
    if error.__cause__ and isinstance(ours := message_of(error.__cause__), Phrase):
        problem = ours
    elif bound := _PAST_A_BOUND.fullmatch(problem):
        problem = _past(bound[1], bool(bound[2]), bound[3] == "<", int(bound[4])) or problem
    return t("{problem} - at {place}", problem=problem, place=place) if place else problem


def _past(kind: str, is_length: bool, is_most: bool, bound: int) -> str | None:
    if not is_length:
        if is_most:
            return t("the number must be at most {most}", most=bound)
        return t("the number must be at least {least}", least=bound)
    if kind == "str" and is_most:
        return tn(
            "the text may have at most {count} character",
            "the text may have at most {count} characters",
            bound,
        )
    if is_most:
        return tn(
            "the list may have at most {count} item",
            "the list may have at most {count} items",
            bound,
        )
    return t("that cannot be empty") if bound == 1 else None
