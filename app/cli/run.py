"""`lifecast run`: advancing the pattern in a file, with no server."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from time import perf_counter

import click

from app.cli.files import encoded, read_pattern, require_folder_for, require_savable
from app.cli.progress import progress_bar, showing_progress
from app.process import usable_cores
from app.protocol.errors import RefusalError
from app.protocol.limits import MAX_GIF_SIDE, MEGABYTE
from engine.errors import LifeError
from engine.formats import extension_of
from engine.pattern import Pattern
from engine.pictures import MAX_GIF_FRAMES, animation, still
from engine.supervisor import Supervisor, supervised
from engine.universes import open_universe, require_generation

_PICTURE_SIDE = 1024


@dataclass(frozen=True)
class RunOptions:
    generations: int
    rule: str | None
    output: str | None
    frames: int | None
    memory: int
    threads: int | None


def run(file: str, options: RunOptions, as_json: bool) -> None:
    encode = _encoder(options) if options.output else None
    with supervised(Supervisor(options.memory * MEGABYTE)):
        pattern = read_pattern(file)
        pattern = pattern.with_rule(options.rule) if options.rule else pattern
        pattern, seconds = _advance(pattern, options.generations, options.threads or usable_cores())
        if encode and options.output:
            with showing_progress():
                Path(options.output).write_bytes(encode(pattern))
    rule, bounds = str(pattern.rule), pattern.bounds
    if as_json:
        counts = {"generation": pattern.generation, "population": pattern.population}
        rules = {"rule": rule} | (
            {"full_rule": pattern.rule.full_name} if pattern.rule.marks else {}
        )
        click.echo(json.dumps({**counts, **rules, "bounds": bounds, "seconds": seconds}))
    else:
        size = f" in {bounds.width:,}×{bounds.height:,}" if bounds else ""
        count = f"{pattern.population:,} cells{size}"
        click.echo(f"Generation {pattern.generation:,}: {count}, {pattern.rule.full_name}")


def _advance(pattern: Pattern, generations: int, threads: int) -> tuple[Pattern, float]:
    target = require_generation(pattern.generation + generations)
    universe = open_universe(pattern, threads)
    with progress_bar(total=generations, unit=" generations", unit_scale=True) as bar:
        started = perf_counter()
        try:
            while universe.generation < target:
                universe.advance_to(target, 0.1)
                bar.update(universe.generation - pattern.generation - bar.n)
        except LifeError as error:
            raise RefusalError(f"stopped at generation {universe.generation:,}: {error}") from None
        seconds = perf_counter() - started
    return replace(pattern, cells=universe.view().cells(), generation=target), seconds


def _encoder(options: RunOptions) -> Callable[[Pattern], bytes]:
    """Chosen before the run, so that a mistake in OUT does not waste a long one."""
    output = Path(options.output or "")
    require_folder_for(output)
    if (options.frames or 0) > MAX_GIF_FRAMES:
        raise RefusalError(f"a GIF may have at most {MAX_GIF_FRAMES} frames")
    match extension_of(output).lower():
        case "png":
            return lambda pattern: still(pattern, None, (_PICTURE_SIDE, _PICTURE_SIDE))
        case "gif":
            return lambda pattern: animation(
                pattern, None, (MAX_GIF_SIDE, MAX_GIF_SIDE), options.frames
            )
        case extension:
            require_savable(output)
            return lambda pattern: encoded(pattern, extension)
