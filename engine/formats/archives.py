"""Zip archives, which hold patterns together with their rule files, scripts and notes."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from engine.errors import LifeError, LimitError
from engine.formats import posts
from engine.formats.text import MAX_TEXT_MB, NotTextError, plain_text, without_rule_files
from engine.limits import MAX_TEXT_BYTES
from engine.rules.tables.sections import Section
from engine.supervisor import Lease, gather
from engine.words import t, tn

MAX_FILES = 1000
_BYTES_AT_ONCE = 2**20
_METHODS = zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED  # the others cannot be stopped at a limit
_SCRIPT = re.compile(r"(?i)\.(?:lua|py|pl)$")
_NO_PATTERN = re.compile(r"(?i)(?:^|/)(?:__MACOSX/|\.[^./])|\.(?:html?|xml|table|tree|colors)$")
_NOTES = re.compile(r"(?i)readme|\.(?:txt|md)$")


def recognises(content: bytes) -> bool:
    return content.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def unpack(content: bytes, lease: Lease) -> tuple[list[bytes], list[Section], list[str]]:
    """The text of each file that holds a pattern, all the rule files, and any notices."""
    if len(content) > MAX_TEXT_BYTES:
        raise _too_large()
    if content.count(b"PK\x01\x02") > MAX_FILES:  # before each is made an object
        raise LimitError(
            tn(
                "a zip archive may hold at most {count} file",
                "a zip archive may hold at most {count} files",
                MAX_FILES,
            )
        )
    patterns: list[tuple[str, bytes]] = []
    rules: list[Section] = []
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
        for name, text in _texts(archive, lease):
            text, files = without_rule_files(text)
            rules += files
            if not name.lower().endswith(".rule") and any(posts.passages(text)):
                patterns.append((name, text))
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError) as error:
        if isinstance(error, LifeError):
            raise
        raise LifeError(t("the zip archive is damaged or cut off: {cause}", cause=error)) from None
    notices = [t("The archive's scripts were not run.")] * any(
        map(_SCRIPT.search, archive.namelist())
    )
    if not (patterns or rules):
        if notices:
            raise LifeError(t("the zip archive holds no pattern, only scripts"))
        raise LifeError(t("the zip archive holds no pattern: a spreadsheet must be saved as CSV"))
    if patterns[1:]:
        notices.append(
            t("The archive holds several patterns. This is {name}.", name=patterns[0][0][-100:])
        )
    return [text for _, text in patterns], rules, notices


def _texts(archive: zipfile.ZipFile, lease: Lease) -> Iterator[tuple[str, bytes]]:
    """Each file's name and text. Notes come last, as they seldom hold the pattern that is meant."""
    size = 0
    for file in sorted(archive.infolist(), key=lambda file: bool(_NOTES.search(file.filename))):
        name = file.filename
        if _SCRIPT.search(name) or _NO_PATTERN.search(name):
            continue
        if file.flag_bits & 1 or file.compress_type not in _METHODS:
            raise LifeError(
                t("{name} has a password or is packed unusually: unzip it first", name=name[-100:])
            )
        if (size := size + file.file_size) > MAX_TEXT_BYTES:
            raise _too_large()
        with Lease() as packed, Lease() as unpacked, suppress(NotTextError):
            pieces = iter(partial(archive.open(file).read, _BYTES_AT_ONCE), b"")
            text = plain_text(gather(pieces, packed), unpacked)
            if (size := size + max(len(text) - file.file_size, 0)) > MAX_TEXT_BYTES:
                raise _too_large()
            lease.resize(size)
            yield name, text


def _too_large() -> LimitError:
    return LimitError(
        t(
            "the zip archive is too large: the limit is {megabytes} MB for all its files",
            megabytes=MAX_TEXT_MB,
        )
    )
