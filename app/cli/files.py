"""Reading and saving pattern files for someone at a terminal. Remarks go to standard error."""

import sys
from pathlib import Path

import click

from app.protocol.errors import RefusalError
from engine.formats import cautions_about, extension_of, read, writer_for
from engine.links import linked
from engine.pattern import Pattern


def read_pattern(file: str) -> Pattern:
    """From a path, a link, or standard input for `-`."""
    pattern = linked(file) or read(sys.stdin.buffer if file == "-" else file)
    for notice in pattern.notices:
        click.echo(notice, err=True)
    return pattern


def require_folder_for(path: Path) -> None:
    """Ask before the work, so that a mistake does not waste a long run."""
    if not path.parent.is_dir():
        raise RefusalError(f"the folder {path.parent} does not exist")


def require_savable(path: Path) -> None:
    require_folder_for(path)
    writer_for(extension_of(path))


def encoded(pattern: Pattern, extension: str) -> bytes:
    content = writer_for(extension)(pattern)
    for caution in cautions_about(pattern, extension):
        click.echo(caution, err=True)
    return content


def save(pattern: Pattern, path: str | Path) -> None:
    Path(path).write_bytes(encoded(pattern, extension_of(path)))
