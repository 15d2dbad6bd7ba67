"""One way in for every format, which is told from the content."""

import os
import re
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from engine.errors import LifeError
from engine.formats import archives, posts, rle
from engine.formats.known import reader_for
from engine.formats.text import decode, plain_text, without_rule_files
from engine.limits import MAX_HEADER_BYTES, MAX_TEXT_BYTES
from engine.pattern import Pattern
from engine.rules import LIFE, Rule
from engine.rules.tables.search import bringing
from engine.rules.tables.sections import Section
from engine.supervisor import Lease, report
from engine.words import t

_BYTES_A_COMMENT = 250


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
    read_it = found and reader_for(found[0].head(text))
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
