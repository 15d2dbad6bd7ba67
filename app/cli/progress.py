"""Progress bars, which are shown only on a terminal, and only once a job has proved slow."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import NoReturn

from tqdm import tqdm

from engine.supervisor import Supervisor, largest, supervised

progress_bar = partial(tqdm, disable=None, delay=0.5, leave=False)


class _ShowingProgress(Supervisor):
    def __init__(self, bar: "tqdm[NoReturn]") -> None:
        super().__init__(largest())
        self._bar = bar

    def report(self, done: float | None) -> None:
        if done is not None:
            self._bar.update(done - self._bar.n)


@contextmanager
def showing_progress() -> Iterator[None]:
    bar = progress_bar(total=1.0, bar_format="{l_bar}{bar}")
    with bar, supervised(_ShowingProgress(bar)):
        yield
