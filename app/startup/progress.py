"""Following the compiling of kernels, and showing it on standard error."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from time import monotonic
from typing import NoReturn

from tqdm import tqdm
from tqdm.contrib.logging import logging_redirect_tqdm

logger = logging.getLogger(__name__)

Listener = Callable[[int, int], None]  # given how many kernels are ready, and of how many

COMPILING = "Compiling kernels for this computer. This happens once."
_BAR = "{percentage:3.0f}%|{bar}| {n} of {total} kernels, {elapsed}"
_SECONDS_BETWEEN_LINES = 5


@contextmanager
def following(listener: Listener) -> Iterator[None]:
    """The listener is called before each kernel that is not in the cache."""

    def intercept(record: logging.LogRecord) -> bool:
        listener(*vars(record)["kernels"])
        return False

    source = logging.getLogger("engine.kernels.loading")
    source.setLevel(logging.INFO)
    source.addFilter(intercept)
    try:
        yield
    finally:
        source.removeFilter(intercept)
        source.setLevel(logging.NOTSET)


@contextmanager
def display(heading: str = COMPILING) -> Iterator[Listener]:
    """A bar on a terminal, and otherwise a line in the log now and then. Silent until called."""
    bar: tqdm[NoReturn] | None = None
    line_due = 0.0

    def show(ready: int, total: int) -> None:
        nonlocal bar, line_due
        if bar is None:
            logger.info(heading)
            bar = stack.enter_context(tqdm(total=total, bar_format=_BAR, leave=False, disable=None))
            stack.enter_context(logging_redirect_tqdm())
        if sys.stderr.isatty():
            bar.n, bar.total = ready, total
            bar.refresh()
        elif monotonic() >= line_due:
            line_due = monotonic() + _SECONDS_BETWEEN_LINES
            logger.info("%d of %d kernels are ready", ready, total)

    with ExitStack() as stack:
        yield show
