import copy
import pickle

import numpy as np
import pytest

from engine.errors import LifeError
from engine.words import Speaker, joined, listed, message_of, sentence, t, tc, tn


class Loud(Speaker):
    def _translation(self, message, context=""):
        return {"line {line}: {problem}": "{problem} AT {line}", "no cells": "NO CELLS"}.get(
            message
        )


@pytest.mark.parametrize(
    ("phrase", "english"),
    [
        (t("{a} at {b}", a=12345, b=str(-12345)), "12,345 at -12345"),
        (t("{a}, {b}, {c}", a=np.int64(1000), b=1200.0, c=1 / 3), "1,000, 1,200, 0.333"),
        (t("bad {text} {x}", text="{x}", x=0), "bad {x} 0"),
        (tc("verb", "Step"), "Step"),
        (tn("{count} cell", "{count} cells", 1), "1 cell"),
        (tn("{count} cell", "{count} cells", 10**21), f"{10**21:,} cells"),
        (listed("abc"), "a, b and c"),
        (listed("ab", "or"), "a or b"),
        (listed("a"), "a"),
        (joined([sentence(t("no cells")), None, t("Draw some.")]), "No cells. Draw some."),
    ],
)
def test_a_phrase_reads_as_english(phrase, english):
    assert phrase == english
    assert type(str(phrase)) is str


def test_a_phrase_can_be_said_again_after_it_has_travelled():
    error = LifeError(t("line {line}: {problem}", line="1200", problem=LifeError(t("no cells"))))
    for arrived in (error, pickle.loads(pickle.dumps(error)), copy.deepcopy(error)):
        assert str(arrived) == "line 1200: no cells"
        assert Loud().say(message_of(arrived)) == "NO CELLS AT 1200"
    assert Loud().say("no cells") == "no cells"  # as a visitor might have written it
