"""What a scratch board starts as: the welcome, the tour's empty one, or a link's pattern."""

import msgspec
from flask import request

from app.history.document import FORMAT, Head, new_session
from app.history.records import Records
from app.protocol.errors import RefusalError
from app.protocol.links import SCRATCH_RATE, Clock
from app.web.links.reading import pattern_in, query_in
from app.web.services import services
from app.web.work import as_job, ready_to_run
from engine.pattern import Pattern


def scratch_records() -> tuple[Records, tuple[str, ...]]:
    """Those that the request asks for, and any notices about their pattern."""
    if query := query_in(request.query_string):
        clock = _clock()
        return as_job(lambda: _linked(query, clock))
    empty = "empty" in request.args
    head = Head(FORMAT, playing=not empty and "still" not in request.args, rate=SCRATCH_RATE)
    return new_session(Pattern() if empty else services().library.welcome, head), ()


def _linked(query: str, clock: Clock) -> tuple[Records, tuple[str, ...]]:
    """The board catches up with the clock by itself, as a stored one does on opening."""
    pattern = ready_to_run(pattern_in(query))
    tick = max((clock.generation or 0) - pattern.generation, 0)
    head = Head(FORMAT, tick=tick, playing=clock.playing, rate=clock.rate)
    return new_session(pattern, head), pattern.notices if clock.generation is None else ()


def _clock() -> Clock:
    try:
        return msgspec.convert(request.args.to_dict(), Clock, strict=False)
    except msgspec.ValidationError as error:
        raise RefusalError(f"bad query: {error}") from None
