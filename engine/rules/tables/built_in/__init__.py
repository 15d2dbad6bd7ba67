"""The rule files that come with Lifecast. Their states are numbered as Golly's are."""

from functools import cache

from engine.rules.names import plainly
from engine.rules.tables.built_in import ant, hutton, nobili, von_neumann, wireworld

_TEXTS = {"WireWorld": wireworld.text, "Langtons-Ant": ant.text, "JvN29": von_neumann.text}
_TEXTS |= {"Nobili32": nobili.text, "Hutton32": hutton.text}
_WRITERS = {plainly(name): cache(text) for name, text in _TEXTS.items()}
NAMES = list(_TEXTS)


def named(name: str) -> list[str]:
    """The text of the one with this name, if there is one."""
    return [_WRITERS[plainly(name)]()] if plainly(name) in _WRITERS else []
