"""One way in for every pattern format, told apart by content, and one way out."""

import gzip
import io
import os
import re
import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from engine.errors import LifeError
from engine.formats import (
    apgcode,
    carrying,
    dblife,
    life105,
    macrocell,
    macrocell_writer,
    mcell,
    plaintext,
    points,
    posts,
    rle,
    rle_writer,
    table,
)
from engine.formats.cautions import cautions_about
from engine.formats.pairs import read_pairs
from engine.formats.text import decode, plain_text
from engine.limits import MAX_HEADER_BYTES, MAX_TEXT_BYTES
from engine.pattern import Pattern
from engine.rules import LIFE, Rule
from engine.rules.tables.search import bringing
from engine.rules.tables.sections import Draft
from engine.supervisor import Lease, report, stage

__all__ = [
    "WRITERS",
    "cautions_about",
    "encode",
    "extension_of",
    "parse",
    "patterns_in",
    "read",
    "read_pairs",
    "write",
    "writer_for",
]

# The first that recognises a text reads it.
_FORMATS = (macrocell, mcell, rle, points, life105, dblife, apgcode, table, plaintext)
WRITERS: dict[str, Callable[[Pattern], bytes]] = {
    "rle": rle_writer.write,
    "mc": macrocell_writer.write,
    "cells": plaintext.write,
    "lif": points.write_life106,
    "life": points.write_life106,
    "csv": points.write_csv,
    "rule": carrying.write_rule,
}
_BYTES_AT_ONCE = 2**18
_BYTES_A_COMMENT = 250


def parse(content: str | bytes) -> Pattern:
    """A pattern from the content of a file, in any supported format, gzipped or not."""
    with Lease() as for_text:
        text, files = carrying.taken_from(plain_text(content, for_text))
        report(0.2)
        comments = sum(text.count(mark, 0, MAX_HEADER_BYTES) for mark in (b"#", b"!"))
        with Lease(_BYTES_A_COMMENT * comments), bringing(files):
            return _first_pattern(text, files)


def patterns_in(content: str | bytes, most: int) -> tuple[list[str], str]:
    """The text of each different pattern that a post holds, and that of its rule files.

    A large file is no post.
    """
    with Lease() as for_text:
        text, files = carrying.taken_from(plain_text(content, for_text))
        found = islice(_passages(text), most if len(text) <= MAX_HEADER_BYTES else 0)
        rules = "".join(f"\n{file.whole.text}" for file in files)
        return [decode(text[start:end]) for start, end in found], rules


def read(file: str | os.PathLike[str] | BinaryIO) -> Pattern:
    """A pattern from a path, or from a file opened in binary mode."""
    if isinstance(file, str | os.PathLike):
        with Path(file).open("rb") as opened:
            return read(opened)
    return parse(file.read(MAX_TEXT_BYTES + 1))


def writer_for(extension: str) -> Callable[[Pattern], bytes]:
    name = extension.lower().removesuffix(".gz")
    if name not in WRITERS:
        raise LifeError(f"unknown format {extension!r}: use one of {', '.join(WRITERS)}")
    if name == extension.lower():
        return WRITERS[name]
    return lambda pattern: _zipped(WRITERS[name], pattern)


def _zipped(write: Callable[[Pattern], bytes], pattern: Pattern) -> bytes:
    with stage(0, 0.5):
        content = write(pattern)
    packed = io.BytesIO()
    with Lease(2 * len(content)), gzip.GzipFile("", "wb", 6, packed, mtime=0) as file:
        for start in range(0, len(content), _BYTES_AT_ONCE):
            report(0.5 + start / len(content) / 2)
            file.write(content[start : start + _BYTES_AT_ONCE])
    return packed.getvalue()


def extension_of(path: str | os.PathLike[str]) -> str:
    suffixes = Path(path).suffixes
    return "".join(suffixes[-2:] if Path(path).suffix.lower() == ".gz" else suffixes[-1:])[1:]


def encode(pattern: Pattern, extension: str = "rle") -> bytes:
    """A file's content: `rle`, `mc`, `cells`, `lif`, `csv` or `rule`, with or without `.gz`."""
    content = writer_for(extension)(pattern)
    for caution in cautions_about(pattern, extension):
        warnings.warn(caution, stacklevel=2)
    return content


def write(pattern: Pattern, path: str | os.PathLike[str]) -> None:
    """Save a pattern in the format that the path's extension names."""
    Path(path).write_bytes(encode(pattern, extension_of(path)))


def _first_pattern(text: bytes, files: list[Draft]) -> Pattern:
    found = list(islice(_passages(text), 2))
    read_it = found and _reader_for(text[found[0].start : min(found[0].end, MAX_HEADER_BYTES)])
    if files and not read_it:
        return Pattern(rule=Rule.parse(files[0].name))
    if not read_it and re.search(rb"(?m)^@(?:TABLE|TREE)", text[:MAX_HEADER_BYTES]):
        raise LifeError("a rule file must begin with a line such as @RULE MyRule")
    if not read_it:
        raise LifeError(
            "no pattern format was recognised: expected RLE, a picture, a table of 0 and 1, "
            "a list of x and y, Life 1.05, dblife, MCell, macrocell or an apgcode"
            if text.strip()
            else "there is no pattern here: the text is empty"
        )
    with Lease(0 if found[0] == (0, len(text)) else len(text)):
        pattern = read_it(found[0].of(text))
    notices = [*pattern.notices, rle.SEVERAL] if found[1:] else [*pattern.notices]
    if rule_in_prose := posts.rule_beside(text, found[0]):
        notices.append(f"The text says {rule_in_prose!r}, but the pattern itself names no rule.")
    if files and pattern.rule == LIFE and not found[1:]:
        notices.append(f"The text has the rule {files[0].name[:60]}, but the pattern uses {LIFE}.")
    return replace(pattern, notices=tuple(dict.fromkeys(notices)))


def _passages(text: bytes) -> Iterator[posts.Passage]:
    """Without those that only repeat an earlier one, as a quotation does."""
    seen = set()
    for passage in posts.passages(text, lambda head: _reader_for(head) is not None):
        words = tuple(text[passage.start : min(passage.end, MAX_HEADER_BYTES)].split())
        if words not in seen:
            seen.add(words)
            yield passage


def _reader_for(head: bytes) -> Callable[[bytes], Pattern] | None:
    return next((format.read for format in _FORMATS if format.recognises(head)), None)
