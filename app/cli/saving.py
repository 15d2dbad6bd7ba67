"""Writing a pattern file for someone at a terminal."""

import warnings

import click

from engine.formats import write
from engine.pattern import Pattern


def save(pattern: Pattern, path: str) -> None:
    """A caution about the format is a plain line, and not Python's warning."""
    with warnings.catch_warnings(record=True, action="always", category=UserWarning) as cautions:
        write(pattern, path)
    for caution in cautions:
        click.echo(caution.message, err=True)
