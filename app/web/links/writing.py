"""The shortest link that opens a board exactly as it is. Writing one is a job."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from urllib.parse import urlencode

from app.protocol.errors import Code, RefusalError
from app.protocol.limits import MAX_LINK, MAX_LINKED_CELLS, MAX_TITLE
from app.session.descriptions import Snapshot
from app.web.links.reading import APGCODE, pattern_in
from app.web.services import services
from engine.errors import LifeError
from engine.formats import writer_for
from engine.pattern import Pattern
from engine.rules import Rule


def query_for(snapshot: Snapshot) -> str:
    if snapshot.view.population > MAX_LINKED_CELLS:
        raise _too_large(f"it has over {MAX_LINKED_CELLS:,} live cells")
    board = snapshot.pattern()
    for name in _names_for(board):
        if _is_exact(query := _query_of(pattern=name), board, name):
            return query
    text, _, rule_file = writer_for("rle")(board).decode().partition("\n@RULE")
    *notes, header, cells = _lines_of(text)
    rule = {} if board.rule == Pattern().rule else {"rule": board.rule.full_name}
    if _is_exact(query := _query_of(rle=cells, **rule), board):
        return query
    lines = [*notes, header.replace(" ", ""), cells]
    if len(query := _query_of(rle="\n".join(lines))) > MAX_LINK:
        raise _too_large(f"its cells and notes take over {MAX_LINK:,} characters")
    if _is_known_by_name(board.rule):
        return query
    if len(query := _query_of(rle="\n".join([*lines, f"@RULE{rule_file}"]))) > MAX_LINK:
        raise _too_large(f"it needs the rule file {board.rule.name}, which does not fit")
    return query


def _query_of(**fields: str) -> str:
    # `!` and brackets are escaped, since chat apps take them for the sentence's own.
    return urlencode(fields, safe="$,/:=")


def _names_for(board: Pattern) -> Iterator[str]:
    """What it may have been opened by."""
    yield from services().library.ids_named(board.name)
    yield from filter(APGCODE.fullmatch, [board.name, *board.comments[:1]])


def _lines_of(rle: str) -> list[str]:
    """With all the cells on one."""
    lines = rle.strip().split("\n")
    body = 1 + next(number for number, line in enumerate(lines) if not line.startswith("#"))
    return [*lines[:body], "".join(lines[body:])]


def _is_exact(query: str, board: Pattern, name: str = "") -> bool:
    """The same cells in the same place, with the same rule, generation and notes."""
    if len(query) <= MAX_LINK:
        with suppress(LifeError):
            opened = pattern_in(query)
            titled = replace(opened, name=opened.name[:MAX_TITLE], notices=())
            return board in (titled, replace(titled, name=name, comments=()))
    return False


def _is_known_by_name(rule: Rule) -> bool:
    with suppress(LifeError):
        return rule.file is None or Rule.parse(rule.full_name) == rule
    return False


def _too_large(reason: str) -> RefusalError:
    return RefusalError(f"the board is too large for a link: {reason}", Code.OVER_LIMIT)
