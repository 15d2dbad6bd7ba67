"""What the states of a rule file become when a pattern is turned or flipped.

A rule is *symmetric* under a turn if its states can be renumbered so that turning and stepping
give the same in either order. An ant that faces north then becomes the ant that faces east. No file
declares such a renumbering, so it is searched for, and tried on examples of the file's own cases.
"""

import re
from itertools import count
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from engine.geometry import Transform
from engine.rules.rule import Rule
from engine.rules.tables.lookup import Blocks, Lookup
from engine.supervisor import report

States: TypeAlias = tuple[int, ...]  # what each state becomes

_UNKNOWN = -1
_EXAMPLES, _FEWEST_EXAMPLES, _WORDS_A_TRY = 2048, 256, 2**19
_MOST_TRIES = 600
_COMPASS = {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}
_AXES = {"horizontal": "vertical", "vertical": "horizontal"}


def states_after(rule: Rule, turns: int, flip: bool) -> States:
    """By the directions in its states' names, or else by the rule's symmetry.

    JvN29 needs the names: its wires work any way round, but what it builds always faces one way.
    """
    if not (rule.file and (turns % 4 or flip)):
        return ()
    named = _by_name(rule.file.names, Transform(0, 0, turns, flip))
    return named or turned_states(rule, turns, flip) or ()


def turned_states(rule: Rule, turns: int, flip: bool) -> States | None:
    """None unless the rule is a file's, and is symmetric under this turn."""
    if not rule.file:
        return None
    known = rule.file.lookup.symmetries
    if (turn := (turns % 4, flip)) not in known:
        known[turn] = _Search(rule.file.lookup, *turn).run()
    return known[turn]


def _by_name(names: dict[int, str], transform: Transform) -> States | None:
    """None unless some name changes, and each turns into the name of one state."""
    words = {way: word for word, way in _COMPASS.items()}
    turned = {word: words[transform.direction(*way)] for word, way in _COMPASS.items()}
    turned |= _AXES if transform.turns % 2 else {}
    numbers = {name.lower(): state for state, name in names.items() if state}
    renamed = {name: re.sub("[a-z]+", lambda w: turned.get(w[0], w[0]), name) for name in numbers}
    changes = {numbers[old]: numbers.get(new, 0) for old, new in renamed.items() if old != new}
    if not changes or {*changes} != {*changes.values()}:
        return None
    return tuple(changes.get(state, state) for state in range(max(changes) + 1))


class _Search:
    """Guesses what a state becomes, follows what the rule then demands, and backs out if stuck."""

    def __init__(self, lookup: Lookup, turns: int, flip: bool) -> None:
        self._lookup, self._dice, self._tries = lookup, np.random.default_rng(0), count()
        grid = np.arange(9).reshape(3, 3)
        self._turned = np.rot90(grid[:, ::-1] if flip else grid, -turns).ravel()
        size = min(max(_WORDS_A_TRY // (lookup.array.shape[1] + 1), _FEWEST_EXAMPLES), _EXAMPLES)
        inputs = lookup.examples(size, self._dice)
        self._blocks = self._dice.integers(lookup.states, size=(size + len(inputs), 9))
        self._blocks[size:, lookup.places] = inputs

    def run(self) -> States | None:
        unchanged = np.arange(self._lookup.states)
        found = self._follow(unchanged)
        if found is None:
            found = self._complete(np.where(unchanged, _UNKNOWN, 0))
        return None if found is None else tuple(found.tolist())

    def _complete(self, guess: NDArray[np.intp]) -> NDArray[np.intp] | None:
        report()
        if self._follow(guess, every=16) is None:  # as for most guesses
            return None
        if (states := self._follow(guess)) is None or _UNKNOWN not in states:
            return states
        state = int(np.argmin(states))
        for other in np.setdiff1d(np.arange(len(states)), states):
            states[state] = other
            if next(self._tries) > _MOST_TRIES:
                break
            if (found := self._complete(states)) is not None:
                return found
        return None

    def _follow(self, guess: NDArray[np.intp], every: int = 1) -> NDArray[np.intp] | None:
        """The guess with all that follows from it, or None if it contradicts itself."""
        states, blocks = guess.copy(), self._among(np.flatnonzero(guess != _UNKNOWN), every)
        before = self._lookup.next_states(blocks)
        after = self._lookup.next_states(states[blocks[:, self._turned]])
        is_new = states[before] == _UNKNOWN
        states[before[is_new]] = after[is_new]
        known = states[states != _UNKNOWN]
        if (states[before] != after).any() or len(np.unique(known)) < len(known):
            return None
        return self._follow(states, every) if is_new.any() else states

    def _among(self, states: NDArray[np.intp], every: int) -> Blocks:
        """The examples, with these states in place of any others; and some that are sparse."""
        examples = self._blocks[::every]
        others = self._dice.choice(states, examples.shape)
        blocks = np.where(np.isin(examples, states), examples, others)
        return np.concatenate([blocks, others * (self._dice.random(others.shape) < 0.3)])
