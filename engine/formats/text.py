"""From the bytes that people bring to plain text."""

import gzip
import io
import re
import textwrap
import zlib
from collections.abc import Iterable
from functools import partial
from itertools import islice

import numpy as np
from numba import types
from numpy.typing import NDArray

from engine.decoding import decoded
from engine.errors import LifeError, LimitError, on_line
from engine.limits import MAX_HEADER_BYTES, MAX_TEXT_BYTES
from engine.rules.tables.sections import Section, cut_out
from engine.supervisor import Lease, gather
from engine.words import t, tn

TEXT = types.Array(types.uint8, 1, "C", readonly=True)
MAX_TEXT_MB = MAX_TEXT_BYTES // 10**6

_BYTES_AT_ONCE = 2**20
_BYTES_A_LINE = 128  # that `re.sub` takes for each of its pieces
_CLEAN_UPS = {
    b"\r\n": b"\n",
    b"\r": b"\n",
    "\N{NO-BREAK SPACE}".encode(): b" ",
    "\N{ZERO WIDTH SPACE}".encode(): b"",
    "\N{BYTE ORDER MARK}".encode(): b"",
}
_COPIES = 10  # of a text while it is decoded, at up to four bytes a character
_QUOTING = re.compile(rb"(?m)^(?: *+>)++")
_DOS_END = re.compile(rb"(?m)^(?![ \t>]*+[#!])[^\n\x1a]*+(?=\x1a)")


class NotTextError(LifeError):
    pass


def plain_text(content: str | bytes, lease: Lease) -> bytes:
    """Unpacked, in UTF-8, with Unix line ends and without `>` quoting.

    Lines keep their numbers. The lease is made to cover the result, unless it is what was given.
    """
    if isinstance(content, str):
        lease.resize(len(content))
    data = content.encode(errors="replace") if isinstance(content, str) else content
    if data.startswith(b"\x1f\x8b"):
        data = _unpack(data, lease)
    if len(data) > MAX_TEXT_BYTES:
        raise LimitError(
            t(
                "the pattern is too large: the limit is {megabytes} MB of text",
                megabytes=MAX_TEXT_MB,
            )
        )
    if not data.isascii():  # which is UTF-8 as it stands
        lease.resize(_COPIES * len(data))
        data = decoded(data).encode()
    if b"\0" in data[:1024] or data.startswith((b"GIF8", b"%PDF")):
        raise NotTextError(t("this is an image or other binary file, not a pattern file"))
    for found, replacement in _CLEAN_UPS.items():
        if found[:1] in data:
            lease.resize(2 * len(data))
            data = data.replace(found, replacement)
    if (mark := data.find(b"\x1a")) >= 0:
        end = _DOS_END.search(data, data.rfind(b"\n", 0, mark) + 1, mark + MAX_HEADER_BYTES)
        data = data[: end.end()] if end else data
    if data.find(b">", 0, MAX_HEADER_BYTES) >= 0 and _QUOTING.search(data, 0, MAX_HEADER_BYTES):
        lease.resize(3 * len(data) + _BYTES_A_LINE * data.count(b"\n"))
        data = _QUOTING.sub(b"", data)
    lease.resize(0 if data is content else len(data))
    return data


def without_rule_files(text: bytes) -> tuple[bytes, list[Section]]:
    """The rest of the text, with its lines numbered as they were, and those files."""
    if b"@RULE" not in text:
        return text, []
    with Lease(_COPIES * len(text)):
        if carried := re.search(rb"(\n[#!]\|)@RULE", text):  # as comments
            text = text[: carried.start()] + text[carried.start() :].replace(carried[1], b"\n")
        rest, files = cut_out(decode(text))
        return rest.encode(), files


def _unpack(data: bytes, lease: Lease) -> bytes:
    """Stops soon after the limit on text."""
    pieces = iter(partial(gzip.GzipFile(fileobj=io.BytesIO(data)).read, _BYTES_AT_ONCE), b"")
    try:
        return gather(islice(pieces, MAX_TEXT_BYTES // _BYTES_AT_ONCE + 1), lease)
    except EOFError:
        raise LifeError(t("the gzip file is cut off: download it again")) from None
    except (OSError, zlib.error) as error:
        raise LifeError(t("the gzip file is damaged: {cause}", cause=error)) from None


def as_array(text: bytes) -> NDArray[np.uint8]:
    return np.frombuffer(text, np.uint8)


def decode(text: bytes) -> str:
    return text.decode(errors="replace")  # a slice may end inside a character


def error_at(
    text: bytes, position: int, problem: str, kind: type[LifeError] = LifeError
) -> LifeError:
    return on_line(text.count(b"\n", 0, position) + 1, problem, kind)


def end_of_comments(text: bytes, start: int = 0) -> int:
    """Where the first line begins that is neither blank nor a # or ! comment."""
    match = re.compile(rb"(?:[ \t]*+(?:[#!][^\n]*+)?+(?:\n|\Z))*+").match(
        text, start, MAX_HEADER_BYTES
    )
    assert match
    if match.end() == MAX_HEADER_BYTES:
        raise LimitError(
            tn(
                "a pattern may have at most {count} byte of comments",
                "a pattern may have at most {count} bytes of comments",
                MAX_HEADER_BYTES,
            )
        )
    return match.end()


def too_large_for(format_name: str) -> LimitError:
    return LimitError(
        t(
            "the pattern is too large for {format}, which is limited to {megabytes} MB: "
            "save it as macrocell (.mc) instead",
            format=format_name,
            megabytes=MAX_TEXT_MB,
        )
    )


def trimmed(lines: Iterable[str]) -> tuple[str, ...]:
    """Comments with their blank lines and indentation, but with no margin around them."""
    text = textwrap.dedent("\n".join(line.rstrip() for line in lines)).strip("\n")
    return tuple(text.split("\n")) if text else ()
