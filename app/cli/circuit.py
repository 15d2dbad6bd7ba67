"""`lifecast circuit`: a formula made into a pattern file."""

import json
import sys
from collections.abc import Iterable

import click

from app.cli.files import save
from app.protocol.errors import RefusalError
from engine.circuits import compile_circuit
from engine.decoding import decoded


def circuit(formula: str, settings: Iterable[str], output: str | None, as_json: bool) -> None:
    text = decoded(sys.stdin.buffer.read()) if formula == "-" else formula.removeprefix("\ufeff")
    made = compile_circuit(text, dict(map(_setting, settings)))
    if output:
        save(made.pattern, output)
    if as_json:
        fields = "settles_at", "period", "inputs", "outputs", "gates"
        click.echo(json.dumps({field: getattr(made, field) for field in fields}))
        return
    ticking = f", then ticking every {made.period:,}" if made.period else ""
    click.echo(f"{made.gates:,} gates, settled at generation {made.settles_at:,}{ticking}")
    for name, area in made.outputs.items():
        click.echo(f"{name} is 1 if there are live cells in {list(area)}")
    if not output:
        click.echo("Add -o circuit.rle to save the pattern.", err=True)


def _setting(text: str) -> tuple[str, bool]:
    name, _, value = map(str.strip, text.partition("="))
    if value not in ("0", "1"):
        raise RefusalError(f"--set takes NAME=0 or NAME=1, not {text[:60]!r}")
    return name, value == "1"
