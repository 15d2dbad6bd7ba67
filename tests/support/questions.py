"""Patterns to ask about, and every answer on a small board, worked out with no solver."""

import re
from functools import cache

import numpy as np

from engine.rules import Rule
from tests.support.golly import COLLECTION
from tests.support.programs import missing
from tests.support.reference import picture

# Life, a rule with Hensel's letters, one that tells left from right, and one in which all grows.
RULES = ["B3/S23", "B2-a3/S12i3", "B2/S34H", "W110", "B1/S12"]

NAME = picture("""
    OOOO...OOOOO..O...O
    O...O..O......O...O
    O...O..O......OO..O
    OOOO...OOOO...O.O.O
    O...O..O......O..OO
    O...O..O......O...O
    OOOO...OOOOO..O...O
""")


def gardens_of_eden():
    """The Life Lexicon's."""
    page = COLLECTION.parent / "Help/Lexicon/lex_g.htm"
    assert page.is_file() or missing("golly")
    entry = page.read_text().partition("<b>Garden of Eden</b>")[2].partition("<a name=")[0]
    return [picture(text) for text in re.findall('lexpatt:">(.*?)</a>', entry, re.DOTALL)]


@cache
def every_future(rule, generations):
    """`[generation][n, y, x]` for all 4×4 patterns, each with a rim of `generations` around it."""
    table = np.frombuffer(Rule.parse(rule).table, np.uint8)
    squares = (np.arange(2**16)[:, None] >> np.arange(16) & 1).reshape(-1, 4, 4).astype(np.uint8)
    futures, side = [rimmed(squares, generations)], 4 + 2 * generations
    for _ in range(generations):
        wide = rimmed(futures[-1], 1).astype(np.uint16)
        blocks = sum(wide[:, y : y + side, x : x + side] << 3 * y + x for y, x in np.ndindex(3, 3))
        futures.append(table[blocks])
    return futures


def rimmed(squares, rim):
    return np.pad(squares, [(0, 0)] * (squares.ndim - 2) + [(rim, rim)] * 2)


def full_squares():
    """The 2×2 patterns whose box is the whole square."""
    squares = (np.arange(16)[:, None] >> np.arange(4) & 1).reshape(-1, 2, 2)
    return [square for square in squares if square.any(0).all() and square.any(1).all()]
