"""Finding a classic by any of its names, however it is typed."""

import difflib
import re
from collections.abc import Iterable
from functools import cache

from engine.library.catalogue import CLASSICS, Classic
from engine.words import listed, t

_SUGGESTIONS = 3


def folded(name: str) -> str:
    """Case, spaces and punctuation make no difference to a name."""
    return re.sub(r"[\W_]", "", name.casefold())


@cache
def _ids() -> dict[str, str]:
    return {folded(name): one.id for one in CLASSICS.values() for name in (one.name, *one.aliases)}


def called(name: str) -> Classic | None:
    return CLASSICS.get(_ids().get(folded(name), ""))


def ids_near(name: str, others: Iterable[str] = ()) -> list[str]:
    """Those of a few classics, or of the other ids, that someone may have meant. Nearest first."""
    ids = {folded(key): key for key in others} | _ids()
    near = difflib.get_close_matches(folded(name[:100]), ids, 2 * _SUGGESTIONS, cutoff=0.65)
    return list(dict.fromkeys(ids[one] for one in near))[:_SUGGESTIONS]


def no_such_pattern(name: str, others: Iterable[str] = ()) -> str:
    if not (near := ids_near(name, others)):
        return t("the library has no pattern {name}", name=repr(name[:100]))
    choices = listed(map(repr, near), "or")
    return t(
        "the library has no pattern {name} (did you mean {near}?)",
        name=repr(name[:100]),
        near=choices,
    )
