import sys

import click

from engine.formats import read
from engine.pattern import Pattern


def read_pattern(file: str) -> Pattern:
    """From a path, or standard input for `-`. Its notices go to standard error."""
    pattern = read(sys.stdin.buffer if file == "-" else file)
    for notice in pattern.notices:
        click.echo(notice, err=True)
    return pattern
