"""Life 1.05: blocks of dots and stars, each under a `#P x y` line."""

import re
from collections.abc import Iterator

import numpy as np

from engine.cells.cells import Cells
from engine.cells.quadtree.words import Words
from engine.errors import LimitError
from engine.formats.header import Header, tagged_lines
from engine.formats.runs import Alphabet, read_runs
from engine.formats.text import end_of_comments, error_at
from engine.limits import MAX_HEADER_BYTES
from engine.pattern import Pattern
from engine.rules import LIFE
from engine.supervisor import Lease, empty
from engine.words import t, tn

MAX_BLOCKS = 1_000_000
_BYTES_A_BLOCK = 400  # as a small array, until all are joined
_BLOCK_LINE = re.compile(rb"#P(?![A-Za-z])([^\n]*)")
_POSITION = re.compile(rb"\s*(?:([-+]?[0-9]{1,40})\s+([-+]?[0-9]{1,40})\s*)?")
# Unlike in plaintext, a blank line is not a row.
_ROWS = Alphabet(b".", b"*Oo", new_row=b"", row_if_begun=b"\n", space=b" \t", comment=b"#")


def recognises(head: bytes) -> bool:
    return bool(re.search(rb"(?m)^[ \t]*+#(Life|P\b)", head[: end_of_comments(head)]))


def read_header(text: bytes) -> Header:
    """The `#` lines, which Life 1.06 shares."""
    header, descriptions = Header(), []
    for tag, rest in tagged_lines(text[:MAX_HEADER_BYTES]):
        if tag in ("R", "r"):
            header.set_rule(rest)
        elif tag == "N" and not rest:  # the normal rule
            if header.rule != LIFE:
                header.notices.append(
                    t(
                        "The file's #N line replaces {rule} with {life}.",
                        rule=header.rule,
                        life=LIFE,
                    )
                )
                header.set_rule("Life")
        elif tag in ("D", "C") or not (tag or rest.startswith("Life")):
            descriptions.append(rest)
        elif tag in ("N", "O"):
            header.add_tagged(tag, rest)
    header.add_labelled(descriptions)
    return header


def read(text: bytes) -> Pattern:
    header = read_header(text)
    if text.count(b"#P") > MAX_BLOCKS:
        raise LimitError(
            tn(
                "a Life 1.05 file may have at most {count} block",
                "a Life 1.05 file may have at most {count} blocks",
                MAX_BLOCKS,
            )
        )
    with Lease(_BYTES_A_BLOCK * text.count(b"#P") + 24 * text.count(b"\n")):
        blocks = list(_blocks(text))
        words = np.concatenate(blocks, out=empty((sum(map(len, blocks)), 3), np.int64))
        return header.pattern(Cells.from_words(words))


def _blocks(text: bytes) -> Iterator[Words]:
    start = x = y = 0
    for line in _BLOCK_LINE.finditer(text):
        if text[text.rfind(b"\n", start, line.start()) + 1 : line.start()].strip():
            continue  # inside a comment
        yield read_runs(text, start, line.start(), _ROWS, (x, y)).words
        position = _POSITION.fullmatch(line[1])
        if position is None:
            raise error_at(text, line.start(), t("#P must be followed by an x and a y"))
        start, x, y = line.end(), int(position[1] or 0), int(position[2] or 0)
    yield read_runs(text, start, len(text), _ROWS, (x, y)).words
