"""The shortest link that opens a board exactly as it is. Writing one is a job.

No link that is cut short may open, so an RLE comes last, where its `!` ends the link.
"""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate
from urllib.parse import urlencode

from app.protocol.errors import Code, RefusalError
from app.protocol.limits import MAX_LINK, MAX_LINKED_CELLS, MAX_TITLE
from app.session.descriptions import Snapshot
from app.web.links.reading import pattern_in
from app.web.services import services
from engine import library
from engine.errors import LifeError
from engine.formats import writer_for
from engine.links import APGCODE
from engine.pattern import Pattern
from engine.rules import LIFE
from engine.words import t, tn


def query_for(snapshot: Snapshot) -> str:
    if snapshot.view.population > MAX_LINKED_CELLS:
        raise _too_large(
            tn("it has over {count} live cell", "it has over {count} live cells", MAX_LINKED_CELLS)
        )
    board = snapshot.pattern()
    look = board.annotations.opening.look
    query = (f"look={look}&" if look else "") + _query_without_look(_without_look(board))
    if len(query) > MAX_LINK:
        raise _too_long()
    return query


def _without_look(pattern: Pattern) -> Pattern:
    return replace(pattern, annotations=pattern.annotations.with_look(None))


def _query_without_look(board: Pattern) -> str:
    codes = filter(APGCODE.fullmatch, [board.name, *board.comments[:1]])
    for name in [*services().library.ids_named(board.name), *codes]:  # what may have opened it
        if _is_exact(query := _query_of(pattern=name), board, name):
            # Asking the server's library would wait until it had read all its folders.
            is_safe = _is_built_in(name) and not any(map(_is_built_in, accumulate(name[:-1])))
            return query if is_safe else f"length={len(name)}&{query}"
    text, mark, rule_file = writer_for("rle")(board).decode().partition("\n@RULE")
    notes, header, cells = re.split("(?m)^(x = .*)", text)
    cells = cells.replace("\n", "")
    rule = {} if board.rule == LIFE else {"rule": board.rule.full_name}
    if _is_exact(query := _query_of(**rule, rle=cells), board):
        return query
    rle = f"{notes}{header.replace(' ', '')}\n{cells}"
    if len(query := _query_of(rle=rle)) > MAX_LINK:
        raise _too_long()
    if not rule_file or ((opened := _opened(query)) and opened.rule == board.rule):
        return query
    if len(query := _query_of(rule=mark.lstrip() + rule_file, rle=rle)) > MAX_LINK:
        raise _too_large(
            t("it needs the rule file {rule}, which does not fit", rule=board.rule.name)
        )
    return query


def _query_of(**fields: str) -> str:
    # `!` and brackets are escaped, since chat apps take them for the sentence's own.
    return urlencode(fields, safe="$,/:=")


def _is_built_in(name: str) -> bool:
    with suppress(LifeError):
        return not name.startswith("golly/") and bool(library.pattern(name))
    return False


def _opened(query: str) -> Pattern | None:
    with suppress(LifeError, RefusalError):
        return pattern_in(query) if len(query) <= MAX_LINK else None
    return None


def _is_exact(query: str, board: Pattern, name: str = "") -> bool:
    """The same cells in the same place, with the same rule, generation and notes."""
    if not (opened := _opened(query)):
        return False
    titled = replace(_without_look(opened), name=opened.name[:MAX_TITLE], notices=())
    return board in (titled, replace(titled, name=name, comments=()))


def _too_long() -> RefusalError:
    return _too_large(
        tn(
            "its cells and notes take over {count} character",
            "its cells and notes take over {count} characters",
            MAX_LINK,
        )
    )


def _too_large(reason: str) -> RefusalError:
    return RefusalError(
        t("the board is too large for a link: {reason}", reason=reason), Code.OVER_LIMIT
    )
