"""`lifecast solve`: one of the four questions, and its answer in words or as JSON."""

import json
from collections.abc import Callable
from pathlib import Path
from time import perf_counter

import click

from app.cli.files import encoded, read_pattern, require_savable, save
from app.cli.progress import showing_progress
from engine.solve import Answer, find_completion, find_parent, find_ship, find_synthesis

_QUESTIONS: dict[str, Callable[..., Answer]] = {
    "parent": find_parent,
    "complete": find_completion,
    "ship": find_ship,
    "synthesis": find_synthesis,
}


def ask(question: str, output: Path | None, as_json: bool, **options: object) -> None:
    """The options are named as the function's parameters are, but a `file` is read first."""
    if output:
        require_savable(output)
    if "file" in options:
        options["pattern"] = read_pattern(str(options.pop("file")))
    started = perf_counter()
    with showing_progress():
        answer = _QUESTIONS[question](**options)
    if as_json:
        click.echo(json.dumps(answer.as_dict() | {"seconds": perf_counter() - started}))
    elif answer.pattern and not output:
        click.echo(answer, err=True)  # so that the pattern can be piped on
        click.echo(encoded(answer.pattern, "rle"), nl=False)
    else:
        click.echo(answer)
    if answer.pattern and output:
        save(answer.pattern, output)
