"""One way in for every pattern format, told apart by content, and one way out."""

import gzip
import io
import os
import re
import warnings
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import BinaryIO, TypeAlias

from engine.cells.states import in_state
from engine.errors import LifeError
from engine.formats import archives, macrocell_writer, plaintext, points, posts, rle
from engine.formats.header import carried
from engine.formats.numbers import read_pairs
from engine.formats.text import decode, plain_text, trimmed, without_rule_files
from engine.geometry import Rect
from engine.limits import MAX_HEADER_BYTES, MAX_TEXT_BYTES
from engine.pattern import Pattern, require_pattern
from engine.rules import LIFE, Rule
from engine.rules.marks import WALL
from engine.rules.tables.search import bringing
from engine.rules.tables.sections import Section
from engine.supervisor import Lease, report, stage
from engine.words import listed, t, tc

__all__ = [
    "WRITERS",
    "cautions_about",
    "encode",
    "extension_of",
    "parse",
    "patterns_in",
    "read",
    "read_pairs",
    "trimmed",
    "unwrapped",
    "write",
    "writer_for",
]

_Writer: TypeAlias = Callable[[Pattern], bytes]

_BYTES_A_COMMENT = 250
_BYTES_AT_ONCE = 2**18
_GOLLYS_REACH = Rect(-(2**31), -(2**31), 2**32, 2**32)
_GOLLYS_RANGED_AREA = 10**9


def parse(content: str | bytes) -> Pattern:
    """A pattern from the content of a file, in any supported format, gzipped, zipped or not."""
    with Lease() as for_text:
        texts, files, notices = _opened(content, for_text)
        text = texts[0] if texts else b""
        report(0.2)
        comments = sum(text.count(mark, 0, MAX_HEADER_BYTES) for mark in (b"#", b"!"))
        with Lease(_BYTES_A_COMMENT * comments), bringing(files):
            return _first_pattern(text, files, notices)


def patterns_in(content: str | bytes, most: int) -> tuple[list[str], str]:
    """The text of each different pattern in a post or an archive, and that of its rule files.

    A large file is no post.
    """
    with Lease() as for_text:
        texts, files, _ = _opened(content, for_text)
        found = (decode(one.head(text)) for text in texts for one in posts.passages(text))
        is_small = sum(map(len, texts)) <= MAX_HEADER_BYTES
        return [*islice(found, most * is_small)], "".join(f"\n{file.text}" for file in files)


def unwrapped(content: str) -> list[str]:
    """Any text without what chat and mail do to it, and then each of its code blocks."""
    with Lease() as for_text:
        text = plain_text(content, for_text)
        return [decode(text), *(decode(text[start:end]) for start, end in posts.blocks(text))]


def read(file: str | os.PathLike[str] | BinaryIO) -> Pattern:
    """A pattern from a path, or from a file opened in binary mode."""
    if isinstance(file, str | os.PathLike):
        with Path(file).open("rb") as opened:
            return read(opened)
    return parse(file.read(MAX_TEXT_BYTES + 1))


def _opened(content: str | bytes, lease: Lease) -> tuple[list[bytes], list[Section], list[str]]:
    """The texts that may hold patterns, their rule files, and any notices."""
    if isinstance(content, bytes) and archives.recognises(content):
        return archives.unpack(content, lease)
    text, files = without_rule_files(plain_text(content, lease))
    return [text], files, []


def _first_pattern(text: bytes, files: list[Section], notices: list[str]) -> Pattern:
    found = list(islice(posts.passages(text), 2))
    read_it = found and posts.reader_for(found[0].head(text))
    if files and not read_it:
        return Pattern(rule=Rule.parse(files[0].rule))
    if not read_it and re.search(rb"(?m)^@(?:TABLE|TREE)", text[:MAX_HEADER_BYTES]):
        raise LifeError(t("a rule file must begin with a line such as @RULE MyRule"))
    if not read_it:
        raise LifeError(
            t(
                "no pattern format was recognised: "
                "expected RLE, a picture, a table of 0 and 1, a list of x and y, Life 1.05, "
                "dblife, MCell, macrocell or an apgcode"
            )
            if text.strip()
            else t("there is no pattern here: the text is empty")
        )
    with Lease(0 if found[0] == (0, len(text)) else len(text)):
        pattern = read_it(found[0].of(text))
    notices += [*pattern.notices, rle.SEVERAL] if found[1:] else pattern.notices
    if rule_in_prose := posts.rule_beside(text, found[0]):
        notices.append(
            t(
                "The text says {rule}, but the pattern itself names no rule.",
                rule=repr(rule_in_prose),
            )
        )
    if files and pattern.rule == LIFE and not found[1:]:
        notices.append(
            t(
                "The text has the rule {rule}, but the pattern uses {life}.",
                rule=files[0].rule[:60],
                life=LIFE,
            )
        )
    return replace(pattern, notices=tuple(dict.fromkeys(notices)))


def _two_states(write: _Writer, format_name: str, pattern: Pattern) -> bytes:
    """For a format that holds no states. Marks are left out, but not what changes the future."""
    if in_state(pattern.cells, WALL) if pattern.rule.marks else pattern.cells.planes:
        raise LifeError(
            t(
                "{format} cannot hold the cells' states: save as RLE or macrocell",
                format=format_name,
            )
        )
    return write(replace(pattern, cells=pattern.counted, rule=pattern.rule.unmarked()))


def _write_rule(pattern: Pattern) -> bytes:
    if not pattern.rule.file:
        raise LifeError(
            t("{rule} needs no rule file: its name says everything", rule=pattern.rule.name)
        )
    return pattern.rule.file.portable.encode(errors="replace")


WRITERS: dict[str, _Writer] = {
    "rle": rle.write,
    "mc": macrocell_writer.write,
    "cells": partial(_two_states, plaintext.write, tc("The format of .cells files", "plaintext")),
    "lif": partial(_two_states, points.write_life106, "Life 1.06"),
    "life": partial(_two_states, points.write_life106, "Life 1.06"),
    "csv": partial(_two_states, points.write_csv, "CSV"),
    "rule": _write_rule,
}


def writer_for(extension: str) -> _Writer:
    name = extension.lower().removesuffix(".gz")
    if name not in WRITERS:
        raise LifeError(
            t(
                "unknown format {extension}: use one of {formats}",
                extension=repr(extension),
                formats=listed(WRITERS, "unit"),
            )
        )
    return WRITERS[name] if name == extension.lower() else partial(_zipped, WRITERS[name])


def _zipped(write: _Writer, pattern: Pattern) -> bytes:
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
    content = writer_for(extension)(require_pattern(pattern))
    for caution in cautions_about(pattern, extension):
        warnings.warn(caution, stacklevel=2)
    return content


def write(pattern: Pattern, path: str | os.PathLike[str]) -> None:
    """Save a pattern in the format that the path's extension names."""
    Path(path).write_bytes(encode(pattern, extension_of(path)))


def cautions_about(pattern: Pattern, extension: str) -> list[str]:
    """What someone who saves a pattern in this format should know of the result."""
    name, rule, bounds = extension.lower().removesuffix(".gz"), pattern.rule, pattern.cells.bounds
    found = []
    is_long = name == "rle" and bounds and max(bounds.width, bounds.height) >= 2**31
    if name in ("rle", "lif", "life") and (is_long or not _GOLLYS_REACH.contains(bounds)):
        found.append(
            t(
                "Golly will misplace the cells of this file, because it counts only to 2^31. "
                "It reads macrocell (.mc) correctly."
            )
        )
    if rule.marks and name in ("cells", "lif", "life", "csv"):
        found.append(t("This format holds only the live cells. RLE and macrocell keep the marks."))
        rule = rule.unmarked()
    if rule.marks and (rule.strobes or rule.name.startswith("W")):
        found.append(t("Golly cannot run {layer} over this rule.", layer=rule.marks))
    elif name == "mc" and rule.ranged:
        found.append(t("Golly cannot open a macrocell file of Larger than Life. It can open RLE."))
    elif name == "mc" and rule.strobes:
        found.append(t("Golly cannot open a macrocell file with this B0 rule. It can open RLE."))
    elif rule.ranged and bounds and bounds.area > _GOLLYS_RANGED_AREA:
        found.append(t("Golly cannot open Larger than Life that is spread over a billion cells."))
    if carried(rule) and extension.lower() not in ("rle", "rule", "rule.gz", "csv"):
        found.append(
            t("Golly will need {rule}.rule to open this. Plain RLE includes it.", rule=rule.name)
        )
    if name == "cells" and rule != LIFE:
        found.append(
            t(
                "Golly will run this file as {life}, not {rule}. RLE keeps the rule for it.",
                life=LIFE,
                rule=rule,
            )
        )
    if name == "csv" and rule != LIFE:
        found.append(
            t(
                "CSV holds only the cells, so the file will open as {life}, not {rule}.",
                life=LIFE,
                rule=rule,
            )
        )
    return found
