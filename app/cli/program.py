"""`lifecast program`: a program made into a pattern file."""

import json
import re
from collections.abc import Iterable
from typing import BinaryIO

import click

from app.cli.files import save
from app.protocol.errors import RefusalError
from engine.decoding import decoded
from engine.programs import MAX_LINE, MAX_LINES, compile_program

# Enough for the longest program, and so much more that the compiler can say which line is too long.
_MOST_BYTES = 8 * MAX_LINES * MAX_LINE
_SETTING = re.compile(r"\s*(\w+)\s*=\s*([0-9]{1,40})\s*")


def program(file: BinaryIO, settings: Iterable[str], output: str | None, as_json: bool) -> None:
    made = compile_program(_text_of(file), dict(map(_setting, settings)))
    if output:
        save(made.pattern, output)
    if as_json:
        variables = {name: register._asdict() for name, register in made.variables.items()}
        fields = {"variables": variables, "period": made.period, "states": made.states}
        click.echo(json.dumps(fields))
        return
    click.echo(f"{made.states:,} states, and a step every {made.period:,} generations")
    for name, (zero, step) in made.variables.items():
        click.echo(f"{name} is a block at {list(zero)}, and moves by {list(step)} for each unit")
    if not output:
        click.echo("Add -o program.mc to save the pattern.", err=True)


def _text_of(file: BinaryIO) -> str:
    if len(data := file.read(_MOST_BYTES + 1)) > _MOST_BYTES:
        raise RefusalError(f"a program may have {MAX_LINES} lines of {MAX_LINE} characters")
    return decoded(data)


def _setting(text: str) -> tuple[str, int]:
    if not (found := _SETTING.fullmatch(text)):
        raise RefusalError(f"--set takes NAME=N, with a natural number, not {text[:60]!r}")
    return found[1], int(found[2])
