"""`lifecast identify`: what the pattern in a file is."""

import json
from collections.abc import Iterator

import click

from app.cli.run import read_pattern
from engine.analysis import Identity, identify, name_of
from engine.pattern import Pattern


def report(file: str, seconds: float, as_json: bool) -> None:
    pattern = read_pattern(file)
    identity = identify(pattern, seconds)
    if as_json:
        click.echo(json.dumps(identity.as_dict()))
        return
    if identity.kind == "unknown":
        click.echo(f"not settled after {identity.unsettled_after:,} generations")
        return
    for line in _in_words(identity, pattern):
        click.echo(line)


def _in_words(identity: Identity, pattern: Pattern) -> Iterator[str]:
    for name, value in (identity.as_dict() | (identity.links or {})).items():
        if not isinstance(value, dict | list):
            yield f"{name.replace('_', ' ')}: {value}"
    for code, count in (identity.census or {}).items():
        yield f"{count:>7,} {name_of(code, pattern.rule) or code}"
    if identity.emits:
        yield "emits, each period:"
        for one in identity.emits:
            fate = f"flying {one['direction']}" if one["direction"] else "left lying"
            yield f"{one['count']:>7,} {one.get('name', one['apgcode'])}, {fate}"
    if chart := identity.period_map:
        legend = ", ".join(f"{letter} = {period}" for letter, period in chart["periods"].items())
        yield f"each cell's period: {legend}"
        yield from (f"  {row}" for row in chart["rows"])
