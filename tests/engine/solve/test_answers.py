"""What the four questions share."""

from functools import partial

import pytest

import lifecast
from engine.analysis.deadline import Deadline, OutOfTimeError
from engine.errors import LifeError
from engine.rules import LIFE
from engine.solve.answers import searchable
from engine.supervisor import Supervisor, supervised


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ("B2/S/C3", "the rule B2/S/C3 has 3 states, but"),
        ("WireWorld", "4 states"),
        ("B03/S23", "has B0"),
        ("R2,C0,M0,S2..3,B3..3,NM", "Larger than Life"),
        ("B3/S23:T20,20", "bounded grid"),
    ],
)
def test_a_refused_rule_is_told_why(rule, cause):
    with pytest.raises(LifeError, match=cause):
        searchable(rule)


@pytest.mark.parametrize(
    "ask",
    [
        lifecast.find_parent,
        lambda name: lifecast.find_completion(name, 1),
        lambda name: lifecast.find_synthesis(name, 2),
        lambda name: lifecast.pattern(name).find(name),
        lambda name: lifecast.populations(name, 1),
        *(lifecast.identify, lifecast.advance, lifecast.encode, lifecast.animate),
    ],
)
def test_a_name_in_place_of_a_pattern_is_told_what_to_do(ask):
    with pytest.raises(TypeError, match="not str: make one with"):
        ask("glider")


def test_marks_are_left_out():
    assert searchable("LifeHistory") == LIFE


def test_a_deadline_goes_by_the_supervisors_clock_and_reports_to_it():
    class Watch(Supervisor):
        now = done = 0

        def clock(self):
            return self.now

        def report(self, done):
            self.done = done

    with supervised(watch := Watch()):
        deadline = Deadline(8)
        watch.now = 2
        deadline.check()
        assert watch.done == 0.25
        watch.now = 8
        with pytest.raises(OutOfTimeError):
            deadline.check()


@pytest.mark.parametrize("seconds", [0, -1, float("nan"), float("inf")])
@pytest.mark.parametrize(
    "ask",
    [
        lifecast.find_parent,
        partial(lifecast.find_completion, margin=1),
        partial(lifecast.find_synthesis, gliders=2),
        lambda block, seconds: lifecast.find_ship(block.rule, 1, (0, 0), 2, seconds),
    ],
)
def test_the_time_is_a_positive_number(ask, seconds):
    with pytest.raises(LifeError, match="more than 0 seconds"):
        ask(lifecast.pattern("block"), seconds=seconds)
