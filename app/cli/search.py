"""`lifecast search`: a soup search that shows its progress, and can be stopped and carried on."""

import csv
import json
import logging
import secrets
import signal
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from time import monotonic

import click
from tqdm import tqdm

from app.cli import saved_search
from app.cli.files import require_folder_for
from app.process import usable_cores
from app.protocol.errors import RefusalError
from engine.analysis import name_of
from engine.kernels.loading import load
from engine.search import Recipe, SearchError, SearchResult, searching
from engine.supervisor import Supervisor, supervised

_DEFAULT_SOUPS = 100_000
_SECONDS_BETWEEN_SAVES = 5
_SECONDS_TO_CONNECT = 10
_UNSETTLED_SHOWN = 10


@dataclass(frozen=True)
class SearchOptions:
    """What is None comes from the saved search, or else has its default."""

    rule: str | None
    seed: str | None
    symmetry: str | None
    soups: int | None
    workers: int | None
    scheduler: str | None
    resume: Path | None
    csv: Path | None


class _InterruptedError(Exception):
    pass


class _Interruptions(Supervisor):
    """Turns a signal into an exception at the next report, and so never in the middle of a save."""

    signal_number = 0

    def report(self, done: float | None) -> None:
        if self.signal_number:
            raise _InterruptedError

    @contextmanager
    def heeded(self) -> Iterator[None]:
        def hear(number: int, _frame: object) -> None:
            self.signal_number = number
            signal.signal(number, signal.SIG_DFL)  # a second one ends it at once

        with ExitStack() as stack, supervised(self), suppress(_InterruptedError):
            for number in (signal.SIGINT, signal.SIGTERM):
                if signal.getsignal(number) != signal.SIG_IGN:
                    stack.callback(signal.signal, number, signal.signal(number, hear))
            yield


def search(options: SearchOptions, as_json: bool) -> None:
    result, soups = _starting_point(options)
    done_before = result.soups
    interruptions, save_due, failure = _Interruptions(), 0.0, None
    bar = tqdm(total=soups, initial=result.soups, unit=" soups", disable=as_json or None, delay=0.5)
    try:
        with bar, _workers(options.scheduler) as (executor, threads), interruptions.heeded():
            totals = searching(result, soups, workers=options.workers or threads, executor=executor)
            with closing(totals):
                for result in totals:
                    bar.set_postfix_str(f"{len(result.census):,} kinds", refresh=False)
                    bar.update(result.soups - bar.n)
                    if options.resume and monotonic() > save_due:
                        saved_search.save(result, soups, options.resume)
                        save_due = monotonic() + _SECONDS_BETWEEN_SAVES
                    interruptions.report(None)
    except SearchError as error:
        failure = error
    finally:
        if options.resume and result.soups > done_before:
            saved_search.save(result, soups, options.resume)
    if options.csv:
        _write_csv(result, options.csv)
    click.echo(json.dumps(result.as_dict()) if as_json else "\n".join(_table(result)))
    if result.is_explosive:
        grew = f"{len(result.unsettled):,} of {result.soups:,} soups did not settle"
        click.echo(f"{result.recipe.rule} is explosive, so the search stopped: {grew}.", err=True)
    advice = "Run it again to carry on" if options.resume else "--resume FILE would keep them"
    if failure:
        raise RefusalError(f"{failure}. What they counted is in the census. {advice}.")
    if interruptions.signal_number:
        click.echo(f"Stopped after {result.soups:,} soups. {advice}.", err=True)
        raise SystemExit(128 + interruptions.signal_number)


def _starting_point(options: SearchOptions) -> tuple[SearchResult, int]:
    """What has been found so far, and how many soups there are to be."""
    for path in filter(None, (options.resume, options.csv)):
        require_folder_for(path)
    if options.resume and options.csv and options.resume.resolve() == options.csv.resolve():
        raise RefusalError("--resume and --csv need a file each")
    if options.resume and options.resume.exists():
        saved, soups = saved_search.load(options.resume)
    else:
        saved, soups = None, _DEFAULT_SOUPS
    usual = saved.recipe if saved else Recipe(seed=f"k_{secrets.token_hex(6)}_")
    recipe = Recipe(
        usual.rule if options.rule is None else options.rule,
        usual.seed if options.seed is None else options.seed,
        usual.symmetry if options.symmetry is None else options.symmetry,
    )
    if saved and recipe != usual:
        raise RefusalError(f"{options.resume} holds another search: {_described(usual)}")
    return saved or SearchResult(recipe), options.soups or soups


@contextmanager
def _workers(address: str | None) -> Iterator[tuple[Executor | None, int]]:
    """The executor of the Dask cluster at an address, if any, and how many threads there are."""
    if not address:
        yield None, usable_cores()
        return
    try:
        from distributed import Client
    except ImportError:
        raise RefusalError("--scheduler needs Dask: pip install 'lifecast[dask]'") from None
    for name in ("distributed", "distributed.client"):  # we tell of a failure, without tracebacks
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise RefusalError(f"no Dask scheduler answers at {address}: {error}") from None
    with client:
        if not client.nthreads():
            click.echo("Waiting for the scheduler to have a worker.", err=True)
            client.wait_for_workers(1)
        try:
            client.run(load, "engine.search")
        except ImportError as error:
            raise RefusalError(f"every Dask worker needs Lifecast installed: {error}") from None
        yield client.get_executor(pure=False), max(1, sum(client.nthreads().values()))


def _described(recipe: Recipe) -> str:
    return f"{recipe.rule}, symmetry {recipe.symmetry}, seed {recipe.seed!r}"


def _rows(result: SearchResult) -> Iterator[tuple[str, str, int, str]]:
    for code, count in result.census.items():
        samples = " ".join(map(str, result.samples[code]))
        yield code, name_of(code, result.recipe.rule) or "", count, samples


def _write_csv(result: SearchResult, path: Path) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("apgcode", "name", "count", "samples"), *_rows(result)])


def _table(result: SearchResult) -> Iterator[str]:
    rate = f", {result.soups / result.seconds:,.0f} a second" if result.seconds else ""
    yield f"{result.soups:,} soups{rate}: {_described(result.recipe)}"
    if result.census:
        yield f"\n{'Count':>13}  {'Object':<56}  First soups"
    for code, name, count, samples in _rows(result):
        yield f"{count:>13,}  {f'{code} ({name})' if name else code:<56}  {samples}"
    if result.longest:
        yield f"\n{'Lifespan':>13}  Soup"
    for soup, lifespan in result.longest:
        yield f"{lifespan:>13,}  {soup}"
    if unsettled := result.unsettled:
        more = " ..." if len(unsettled) > _UNSETTLED_SHOWN else ""
        numbers = " ".join(map(str, unsettled[:_UNSETTLED_SHOWN]))
        yield f"\n{len(unsettled):,} unsettled, and not counted: {numbers}{more}"
