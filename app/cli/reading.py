import sys

import click

import engine
from engine import Pattern


def read_pattern(file: str) -> Pattern:
    """From a path, or standard input for `-`. Its notices go to standard error."""
    pattern = engine.read(sys.stdin.buffer if file == "-" else file)
    for notice in pattern.notices:
        click.echo(notice, err=True)
    return pattern
