"""The rule files that come with Lifecast. Their states are numbered as Golly's are."""

from functools import cache

from engine.rules.names import plainly
from engine.rules.tables.built_in import ant, hutton, nobili, von_neumann, wireworld

_TEXTS = {"WireWorld": wireworld.text, "Langtons-Ant": ant.text, "JvN29": von_neumann.text}
_TEXTS |= {"Nobili32": nobili.text, "Hutton32": hutton.text}
_WRITERS = {plainly(name): cache(text) for name, text in _TEXTS.items()}
NAMES = list(_TEXTS)
_PHRASES = {state.name: state.name for rule in (wireworld, ant, nobili) for state in rule.STATES}


def as_phrases(rule: str, names: dict[int, str]) -> dict[int, str]:
    """A file holds its states' names in English. If it is one of ours, they can be translated."""
    phrases = _PHRASES if rule in _TEXTS else {}
    return {state: phrases.get(name, name) for state, name in names.items()}


def named(name: str) -> list[str]:
    """The text of the one with this name, if there is one."""
    return [_WRITERS[plainly(name)]()] if plainly(name) in _WRITERS else []
