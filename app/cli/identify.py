"""`lifecast identify`: what the pattern in a file is."""

import json
from collections.abc import Iterator
from typing import cast

import click
from msgspec.structs import asdict

from app.cli.files import read_pattern
from engine import library
from engine.analysis import Identity, Signal, first_appearance, name_of
from engine.geometry import Rect
from engine.pattern import Pattern


def report(file: str, seconds: float, as_json: bool) -> None:
    pattern = read_pattern(file)
    identity = library.identify_and_name(pattern, seconds)
    if as_json:
        click.echo(json.dumps(identity.as_dict()))
        return
    if identity.kind == "unknown":
        click.echo(f"not settled after {identity.unsettled_after:,} generations")
        return
    for line in _in_words(identity, pattern):
        click.echo(line)


def report_appearance(file: str, name: str, seconds: float, as_json: bool) -> None:
    sought = library.pattern(name)
    found = first_appearance(read_pattern(file), sought, seconds=seconds)
    if as_json:
        click.echo(json.dumps(asdict(found)))
    elif found.area:
        click.echo(f"first appears at generation {found.generation:,}, at {_place(found.area)}")
    else:
        click.echo(f"not seen up to generation {found.until:,}")


def _in_words(identity: Identity, pattern: Pattern) -> Iterator[str]:
    for name, value in (identity.as_dict() | (identity.links or {})).items():
        if not isinstance(value, dict | list):
            yield f"{name.replace('_', ' ')}: {value}"
    for family, extremes in (identity.rules or {}).items():
        yield f"{family.replace('_', '-')} rules: {' to '.join(cast(list[str], extremes))}"
    if identity.input:
        yield f"input: {_signal(identity.input)}"
        yield from (f"output: {_signal(one)}" for one in identity.outputs or ())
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


def _signal(signal: Signal) -> str:
    flight = f", flying {signal['direction']}" if "direction" in signal else ""
    where = f"at {_place(signal['area'])} in generation {signal['generation']:,}"
    return f"{signal['name']}{flight}, {where}"


def _place(area: Rect) -> str:
    return f"({area.x}, {area.y})"
