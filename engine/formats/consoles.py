"""A machine's switches and lamps as comments: lines of JSON, measured from its top left."""

from collections.abc import Iterator
from textwrap import wrap

import msgspec

from engine.annotations.console import Console
from engine.geometry import Rect, Transform
from engine.pattern import Pattern
from engine.words import t

_MARK = "Lifecast console: "
_LINE = 1000


def console_lines(pattern: Pattern) -> Iterator[str]:
    x, y, *_ = pattern.cells.bounds or (0, 0)
    if console := pattern.annotations.console:
        measured = console.transformed(Transform(-x, -y))
        # Lines break at spaces, so those within strings are escaped.
        encoded = msgspec.json.encode(measured).replace(b" ", rb"\u0020")
        text = msgspec.json.format(encoded, indent=0).decode()
        lines = wrap(text, _LINE, break_long_words=False, break_on_hyphens=False)
        yield from (_MARK + line for line in lines)


def take_console(comments: list[str], frame: Rect) -> tuple[list[str], Console | None, list[str]]:
    """The other comments, the console, and any notice about it."""
    lines = [line.removeprefix(_MARK) for line in comments if line.startswith(_MARK)]
    if not lines:
        return comments, None, []
    try:
        console = msgspec.json.decode(" ".join(lines), type=Console)
    except (msgspec.DecodeError, RecursionError) as error:
        return (
            comments,
            None,
            [t("The machine's switches and lamps cannot be read: {cause}.", cause=error)],
        )
    others = [line for line in comments if not line.startswith(_MARK)]
    return others, console.transformed(Transform(frame.x, frame.y)), []
