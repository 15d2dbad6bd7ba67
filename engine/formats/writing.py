"""One way out for every format, which is told from the extension."""

import gzip
import io
import os
import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from engine.cells.states import in_state
from engine.errors import LifeError
from engine.formats import known
from engine.formats.header import carried
from engine.formats.writer import Writer
from engine.pattern import Pattern, require_pattern
from engine.rules.marks import WALL
from engine.supervisor import Lease, report, stage
from engine.words import listed, t

_BYTES_AT_ONCE = 2**18
_GOLLYS_RANGED_AREA = 10**9
# Golly reads a rule file only from a plain RLE, and CSV names no rule.
_NEED_NO_RULE_FILE = "rle", "rule", "rule.gz", "csv", "csv.gz"


def _write_rule(pattern: Pattern) -> bytes:
    if not pattern.rule.file:
        raise LifeError(
            t("{rule} needs no rule file: its name says everything", rule=pattern.rule.name)
        )
    return pattern.rule.file.portable.encode(errors="replace")


WRITERS = known.WRITERS | {"rule": Writer(_write_rule)}


def encode(pattern: Pattern, extension: str = "rle") -> bytes:
    """A file's content: `rle`, `mc`, `cells`, `lif`, `csv` or `rule`, with or without `.gz`."""
    content = writer_for(extension)(require_pattern(pattern))
    for caution in cautions_about(pattern, extension):
        warnings.warn(caution, stacklevel=2)
    return content


def write(pattern: Pattern, path: str | os.PathLike[str]) -> None:
    """Save a pattern in the format that the path's extension names."""
    Path(path).write_bytes(encode(pattern, extension_of(path)))


def extension_of(path: str | os.PathLike[str]) -> str:
    suffixes = Path(path).suffixes
    return "".join(suffixes[-2:] if Path(path).suffix.lower() == ".gz" else suffixes[-1:])[1:]


def writer_for(extension: str) -> Callable[[Pattern], bytes]:
    plain = partial(_written, _writer(extension))
    return partial(_zipped, plain) if _is_zipped(extension) else plain


def cautions_about(pattern: Pattern, extension: str) -> list[str]:
    """What someone who saves a pattern in this format should know of the result."""
    writer = _writer(extension)
    saved = _live_cells_of(pattern) if writer.two_states else pattern
    found = []
    if pattern.rule.marks and writer.two_states:
        found.append(t("This format holds only the live cells. RLE and macrocell keep the marks."))
    found += [*_beyond_gollys_rules(saved), *writer.cautions(saved)]
    if carried(rule := saved.rule) and extension.lower() not in _NEED_NO_RULE_FILE:
        found.append(
            t("Golly will need {rule}.rule to open this. Plain RLE includes it.", rule=rule.name)
        )
    return found


def _beyond_gollys_rules(pattern: Pattern) -> Iterator[str]:
    rule, bounds = pattern.rule, pattern.cells.bounds
    if rule.marks and (rule.strobes or rule.name.startswith("W")):
        yield t("Golly cannot run {layer} over this rule.", layer=rule.marks)
    if rule.ranged and bounds and bounds.area > _GOLLYS_RANGED_AREA:
        yield t("Golly cannot open Larger than Life that is spread over a billion cells.")


def _writer(extension: str) -> Writer:
    name = extension.lower().removesuffix(".gz")
    if name not in WRITERS:
        raise LifeError(
            t(
                "unknown format {extension}: use one of {formats}",
                extension=repr(extension),
                formats=listed(WRITERS, "unit"),
            )
        )
    return WRITERS[name]


def _is_zipped(extension: str) -> bool:
    return extension.lower().endswith(".gz")


def _written(writer: Writer, pattern: Pattern) -> bytes:
    """Marks may be left out, but not what changes the future."""
    if not writer.two_states:
        return writer.write(pattern)
    if in_state(pattern.cells, WALL) if pattern.rule.marks else pattern.cells.planes:
        raise LifeError(
            t(
                "{format} cannot hold the cells' states: save as RLE or macrocell",
                format=writer.two_states,
            )
        )
    return writer.write(_live_cells_of(pattern))


def _live_cells_of(pattern: Pattern) -> Pattern:
    return replace(pattern, cells=pattern.counted, rule=pattern.rule.unmarked())


def _zipped(write: Callable[[Pattern], bytes], pattern: Pattern) -> bytes:
    with stage(0, 0.5):
        content = write(pattern)
    packed = io.BytesIO()
    with Lease(2 * len(content)), gzip.GzipFile("", "wb", 6, packed, mtime=0) as file:
        for start in range(0, len(content), _BYTES_AT_ONCE):
            report(0.5 + start / len(content) / 2)
            file.write(content[start : start + _BYTES_AT_ONCE])
    return packed.getvalue()
