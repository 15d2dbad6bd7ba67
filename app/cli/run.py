"""`lifecast run`: advancing the pattern in a file, with no server."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import NoReturn

import click
from tqdm import tqdm

from app.process import usable_cores
from app.protocol.errors import RefusalError
from app.protocol.limits import MAX_GIF_SIDE, MEGABYTE
from engine.errors import LifeError
from engine.formats import cautions_about, extension_of, read, writer_for
from engine.links import linked
from engine.pattern import Pattern
from engine.pictures import MAX_GIF_FRAMES, animation, still
from engine.supervisor import Supervisor, largest, supervised
from engine.universes import open_universe, require_generation

_PICTURE_SIDE = 1024
# Shown only on a terminal, and only once a job has proved slow.
_progress_bar = partial(tqdm, disable=None, delay=0.5, leave=False)


@dataclass(frozen=True)
class RunOptions:
    generations: int
    rule: str | None
    output: str | None
    frames: int | None
    memory: int
    threads: int | None


class _ShowingProgress(Supervisor):
    def __init__(self, bar: "tqdm[NoReturn]") -> None:
        super().__init__(largest())
        self._bar = bar

    def report(self, done: float | None) -> None:
        if done is not None:
            self._bar.update(done - self._bar.n)


@contextmanager
def showing_progress() -> Iterator[None]:
    bar = _progress_bar(total=1.0, bar_format="{l_bar}{bar}")
    with bar, supervised(_ShowingProgress(bar)):
        yield


def run(file: str, options: RunOptions, as_json: bool) -> None:
    encode = _encoder(options) if options.output else None
    with supervised(Supervisor(options.memory * MEGABYTE)):
        pattern = read_pattern(file)
        pattern = pattern.with_rule(options.rule) if options.rule else pattern
        pattern, seconds = _advance(pattern, options.generations, options.threads or usable_cores())
        if encode and options.output:
            with showing_progress():
                Path(options.output).write_bytes(encode(pattern))
            for caution in cautions_about(pattern, extension_of(options.output)):
                click.echo(caution, err=True)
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
    with _progress_bar(total=generations, unit=" generations", unit_scale=True) as bar:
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
    if not output.parent.is_dir():
        raise RefusalError(f"the folder {output.parent} does not exist")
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
            return writer_for(extension)


def read_pattern(file: str) -> Pattern:
    """From a path, a link, or standard input for `-`. Its notices go to standard error."""
    pattern = linked(file) or read(sys.stdin.buffer if file == "-" else file)
    for notice in pattern.notices:
        click.echo(notice, err=True)
    return pattern
