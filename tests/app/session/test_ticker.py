import math
from threading import Event

import pytest

from app.session.ticker import Ticker


@pytest.fixture
def ticker():
    yield (ticker := Ticker())
    ticker.stop()


def fail(*_):
    raise RuntimeError


@pytest.mark.parametrize(
    ("due", "trivial_turn"), [(math.inf, fail), (0, fail), (0, lambda _: math.inf)]
)
def test_a_board_that_fails_or_is_never_due_holds_up_no_other(ticker, due, trivial_turn):
    taken = Event()
    with (
        ticker.standing_in(due, trivial_turn, lambda: math.inf),
        ticker.standing_in(1, lambda _: None, taken.set),
    ):
        assert taken.wait(30)
