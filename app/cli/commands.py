"""The subcommands and their options. Each imports what it needs, so that help is instant."""

import logging
import os
import re
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any, BinaryIO, TypeAlias

import click

from app.config import Settings
from app.process import compiler_processes
from app.protocol.errors import RefusalError

Folders: TypeAlias = tuple[str, ...]

_file = click.Path(dir_okay=False, writable=True, path_type=Path)
_json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
_rules_option = click.option(
    "--rules",
    metavar="DIR",
    multiple=True,
    type=click.Path(exists=True, file_okay=False),
    help="A folder of .rule files.",
)


@click.group(invoke_without_command=True)
@click.version_option(package_name="lifecast")
@click.pass_context
def lifecast(context: click.Context) -> None:
    """Conway's Game of Life at a link. With no command, serves the app."""
    if context.invoked_subcommand is None:
        context.invoke(serve)


@lifecast.command()
@click.option("--host", help="Address to listen on; 0.0.0.0 lets others in.  [default: 127.0.0.1]")
@click.option("--port", type=int, help="[default: PORT, or 8000]")
@click.option("--data", metavar="DIR", help="Where boards are kept.  [default: your data folder]")
@click.option("--patterns", metavar="DIR", multiple=True, help="A folder to add to the library.")
@_rules_option
@click.option("--certfile", metavar="PEM", help="Serve HTTPS, with this certificate.")
@click.option("--keyfile", metavar="PEM", help="Its key, unless that is in the same file.")
def serve(patterns: Folders, rules: Folders, **flags: str | int | None) -> None:
    """Serve the app and print its URL."""
    # Otherwise numpy starts a thread for each of the host's cores, whatever our limit is.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from app import server

    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", force=True)
    for package in ("app", "engine"):
        logging.getLogger(package).setLevel(logging.INFO)
    flags |= {"patterns": _joined(patterns) or None, "rules": _joined(rules) or None}
    server.serve(Settings.from_environment(os.environ, **flags))


@lifecast.command()
@click.argument("file")
@click.option("-g", "--generations", type=click.IntRange(0), default=0, help="How far to advance.")
@click.option("--rule", help="Use this rule and grid instead of the file's.")
@click.option(
    "-o", "--output", metavar="OUT", help="Ends in .rle .mc .cells .lif .csv .rule .png or .gif"
)
@click.option("--frames", type=click.IntRange(1), help="Generations in a GIF.  [default: a period]")
@click.option("--memory", type=click.IntRange(1), default=2048, metavar="MB", show_default=True)
@click.option("--threads", type=click.IntRange(1), help="The most to use.  [default: every core]")
@_json_option
@_rules_option
def run_command(file: str, as_json: bool, rules: Folders, **options: int | str | None) -> None:
    """Advance the pattern in FILE (- for standard input)."""
    _load_engine(rules)
    from app.cli.run import RunOptions, run

    run(file, RunOptions(**options), as_json)  # type: ignore[arg-type]


@lifecast.command()
@click.argument("file")
@click.option("--seconds", type=click.FloatRange(0), default=20, show_default=True)
@_json_option
@click.option("--find", metavar="NAME", help="Say when this object first appears in its run.")
@_rules_option
def identify_command(
    file: str, seconds: float, as_json: bool, find: str | None, rules: Folders
) -> None:
    """Say what the pattern in FILE (- for standard input) is."""
    _load_engine(rules)
    from app.cli.identify import report, report_appearance

    if find is None:
        report(file, seconds, as_json)
    else:
        report_appearance(file, find, seconds, as_json)


@lifecast.command()
@click.option("--rule", help="Any rule with two states and no B0.  [default: B3/S23]")
@click.option("--seed", help="Soup n is a hash of this and n.  [default: a random one]")
@click.option("--symmetry", help="As in apgsearch, such as C2_4, D2_+1 or D8_1.  [default: C1]")
@click.option("--soups", type=click.IntRange(1), help="How many in all.  [default: 100000]")
@click.option("--workers", type=click.IntRange(1), help="[default: every core]")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
@click.option("--resume", type=_file, help="Keep progress here, and carry on from what is there.")
@click.option("--csv", type=_file, help="Write the census here too.")
@_json_option
@_rules_option
def search_command(as_json: bool, rules: Folders, **options: int | str | Path | None) -> None:
    """Run random soups, and count the objects that they leave."""
    _load_engine(rules)
    from app.cli.search import SearchOptions, search

    search(SearchOptions(**options), as_json)  # type: ignore[arg-type]


@lifecast.command()
@click.argument("formula")
@click.option("--set", "settings", metavar="NAME=1", multiple=True, help="Inputs are otherwise 0.")
@click.option("-o", "--output", metavar="OUT", help="Ends in .rle .mc .cells .lif or .csv")
@_json_option
def circuit_command(
    formula: str, settings: tuple[str, ...], output: str | None, as_json: bool
) -> None:
    """Compile a FORMULA such as "(a xor b) and not c" (- for standard input) into a pattern."""
    _load_engine()
    from app.cli.circuit import circuit

    circuit(formula, settings, output, as_json)


@lifecast.command()
@click.argument("file", type=click.File("rb"))
@click.option("--set", "settings", metavar="NAME=N", multiple=True, help="A constant at the top.")
@click.option("-o", "--output", metavar="OUT", help="Ends in .mc or .rle")
@_json_option
def program_command(
    file: BinaryIO, settings: tuple[str, ...], output: str | None, as_json: bool
) -> None:
    """Compile the program in FILE (- for standard input) into a computer made of Life."""
    _load_engine()
    from app.cli.program import program

    program(file, settings, output, as_json)


@lifecast.group()
def solve() -> None:
    """Search for a parent, a completion, a spaceship or a glider synthesis.

    The result is found, none (which is proved) or unknown (no answer, no proof). All exit with 0.
    """


def _question(command: Callable[..., None]) -> click.Command:
    """Adds the options that all four have."""
    for option in (
        _json_option,
        click.option("-o", "--output", type=_file, help="Ends in .rle .mc .cells .lif or .csv"),
        click.option("--seconds", type=float, default=60, show_default=True),
    ):
        command = option(command)
    return solve.command()(command)


def _move(text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"\s*([-+]?[0-9]+)\s*,\s*([-+]?[0-9]+)\s*", text)):
        raise ValueError(f"{text[:60]!r} is not two whole numbers, such as 1,0")
    return int(match[1]), int(match[2])


@_question
@click.argument("file")
@click.option("-g", "--generations", type=int, default=1, show_default=True, help="How far back.")
@click.option("--margin", type=int, help="How far out to look.  [default: 6 + 2 × generations]")
def parent(**options: Any) -> None:
    """Find what becomes exactly the pattern in FILE (- for standard input)."""
    _ask("parent", options)


@_question
@click.argument("file")
@click.option("--margin", type=int, required=True, help="How far outside its box to add cells.")
@click.option("--period", type=int, default=1, help="[default: 1, a still life]")
def complete(**options: Any) -> None:
    """Add cells around the pattern in FILE to make a still life or an oscillator."""
    _ask("complete", options)


@_question
@click.option("--rule", default="B3/S23", show_default=True)
@click.option("--period", type=int, required=True)
@click.option("--move", type=_move, required=True, metavar="DX,DY", help="In each period.")
@click.option("--width", type=int, required=True, help="The most, across its path.")
@click.option("--workers", type=int, help="[default: every core]")
def ship(**options: Any) -> None:
    """Find a spaceship, or with --move 0,0 an oscillator."""
    _ask("ship", options)


@_question
@click.argument("file")
@click.option("--gliders", type=int, required=True, help="The most that may be used.")
def synthesis(**options: Any) -> None:
    """Find gliders that collide, and leave only the object in FILE."""
    _ask("synthesis", options)


def _ask(question: str, options: dict[str, Any]) -> None:
    _load_engine()
    from app.cli.solve import ask

    ask(question, **options)


@lifecast.command("compile")
def compile_kernels() -> None:
    """Compile now the kernels that are otherwise compiled on first use, on every core."""
    with _compiling():
        from engine.kernels.loading import load

        load()


@lifecast.command("copy-store")
@click.option("--data", metavar="DIR", help="The folder that holds the SQLite store.")
def copy_store(data: str | None) -> None:
    """Copy the SQLite store's boards into the PostgreSQL at DATABASE_URL."""
    from app.cli.store import copy

    copy(Settings.from_environment(data=data))


@lifecast.command("recover")
@click.argument("which", required=False)
@click.option("--data", metavar="DIR", help="Where boards are kept.  [default: your data folder]")
def recover_command(which: str | None, data: str | None) -> None:
    """Give a new link to a class's or lesson's teacher, or a board's owner. It replaces the old.

    WHICH is a class's code, or any link or key of the class, the lesson or the board. Without it,
    the classes and lessons are listed.
    """
    from app.cli.store import recover

    recover(Settings.from_environment(data=data), which)


def _joined(folders: Folders) -> str:
    return os.pathsep.join(folders or ())


def _load_engine(rules: Folders = ()) -> None:
    with _compiling():
        from engine.rules import looking_in

        import_module("engine.universes")
        import_module("engine.formats")
    click.get_current_context().with_resource(looking_in(_joined(rules)))


@contextmanager
def _compiling() -> Iterator[None]:
    """Kernels that are imported inside are compiled on every core."""
    from app.startup import progress

    # The compiler would delay a KeyboardInterrupt, or swallow it, and there is nothing to save yet.
    usual = signal.getsignal(signal.SIGINT)
    if usual is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        shown = click.get_current_context().with_resource
        shown(progress.following(shown(progress.display())))  # some rules compile more later
        from engine.kernels.workers import Workers

        with Workers(compiler_processes()):
            yield
    finally:
        signal.signal(signal.SIGINT, usual)


def main() -> None:
    """Turns every refusal into one line on standard error."""
    logging.basicConfig(format="%(message)s")
    if sys.stderr.isatty():
        logging.getLogger("app").setLevel(logging.INFO)
    try:
        lifecast(standalone_mode=False)
    except click.Abort as abort:
        if isinstance(abort.__cause__, EOFError):  # click takes any for Ctrl-D at a prompt
            raise abort.__cause__ from None
        sys.exit(130)
    except click.ClickException as error:
        sys.exit(f"lifecast: {error.format_message()}")
    except OSError as error:
        sys.exit(f"lifecast: {error.filename or 'error'}: {error.strerror or error}")
    except (RefusalError, ValueError) as error:
        sys.exit(f"lifecast: {error}")
