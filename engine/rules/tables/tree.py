"""`@TREE`: a decision tree that asks for each input's state in turn, and ends in the next state."""

import re

import numpy as np
from numpy.typing import NDArray

from engine.limits import MAX_STATES
from engine.rules.tables.lookup import CENTRE, NE, NW, SE, SW, Blocks, E, Lookup, N, S, W
from engine.rules.tables.sections import Section
from engine.supervisor import Lease, zeros
from engine.words import listed, t, tn

MAX_NODES = 250_000

_PLACES = {4: (N, W, E, S, CENTRE), 8: (NW, NE, SW, SE, N, W, E, S, CENTRE)}
_KEYS = ("num_states", "num_neighbors", "num_nodes")
_SETTING = re.compile(rf"({'|'.join(_KEYS)})\s*=\s*([0-9]{{1,9}})\s*(?:#.*)?")
_NODE = re.compile(r"(?:[0-9]{1,9}+(?:[ \t]++|$))++")
_BYTES_A_CHARACTER = 12  # while a tree is read


class Tree(Lookup):
    """A row is a node, and has a child for each state. The last is the root."""

    def next_states(self, blocks: Blocks) -> NDArray[np.intp]:
        nodes = np.full(len(blocks), len(self.array) - 1)
        for place in self.places:
            nodes = self.array[nodes, blocks[:, place]].astype(np.intp)
        return nodes

    def examples(self, count: int, dice: np.random.Generator) -> NDArray[np.intp]:
        """At each node, all its different children are equally likely."""
        nodes, inputs = np.full(count, len(self.array) - 1), []
        for _ in self.places:
            children = self.array[nodes].astype(np.intp)
            luck = (children + 1) * (2 * dice.integers(2**30, size=(count, 1)) + 1) ** 2 % 1_000_003
            inputs.append((luck + dice.random(children.shape)).argmax(axis=1))
            nodes = children[np.arange(count), inputs[-1]]
        return np.stack(inputs, axis=1)

    def is_calm(self, states: list[int]) -> bool:
        nodes = np.array([len(self.array) - 1])
        for _ in self.places[:-1]:
            nodes = np.unique(self.array[nodes[:, None], states])
        return bool((self.array[nodes[:, None], states] == states).all())


def read(section: Section) -> Tree:
    with Lease(_BYTES_A_CHARACTER * len(section.text)):
        lines = list(section.lines(MAX_NODES + len(_KEYS)))
        states, places, count = _read_settings(section, lines[: len(_KEYS)])
        nodes = lines[len(_KEYS) :]
        for position, line in nodes:
            if not _NODE.fullmatch(line) or len(line.split(None, states + 1)) != states + 1:
                raise section.error(
                    position,
                    tn(
                        "a node is a depth and then {count} number",
                        "a node is a depth and then {count} numbers",
                        states,
                    ),
                )
        if len(nodes) != count or not nodes:
            problem = t(
                "num_nodes is {stated}, but the tree has {found}: is it cut off?",
                stated=count,
                found=len(nodes),
            )
            raise section.error(lines[-1][0], problem)
        numbers = np.fromstring(" ".join(line for _, line in nodes), np.int32, sep=" ")
        depths, children = np.hsplit(numbers.reshape(count, -1), [1])
        is_earlier = children < np.arange(count)[:, None]
        is_one_deeper = is_earlier & (depths.take(children, mode="clip") == depths - 1)
        is_sound = np.where(depths == 1, children < states, is_one_deeper).all(axis=1)
        if not is_sound.all():
            problem = t("a node lists states at depth 1, and otherwise earlier nodes one less deep")
            raise section.error(nodes[is_sound.argmin()][0], problem)
        if depths[-1] != len(places):
            raise section.error(
                nodes[-1][0], t("the last node must have depth {depth}", depth=len(places))
            )
        array = zeros(children.shape, np.uint64)
        array[:] = children
        return Tree(states, places, array)


def _read_settings(
    section: Section, lines: list[tuple[int, str]]
) -> tuple[int, tuple[int, ...], int]:
    found = {}
    for position, line in lines:
        if not (setting := _SETTING.fullmatch(line)):
            raise section.error(
                position, t("a tree begins by setting {keywords}", keywords=listed(_KEYS, "unit"))
            )
        found[setting[1]] = int(setting[2]), position
    if missing := [key for key in _KEYS if key not in found]:
        raise section.error(0, t("the tree has no {keyword} line", keyword=missing[0]))
    (states, at_states), (neighbours, at_neighbours), (count, _) = map(found.__getitem__, _KEYS)
    if not 2 <= states <= MAX_STATES:
        raise section.error(at_states, t("num_states must be from 2 to {most}", most=MAX_STATES))
    if neighbours not in _PLACES:
        raise section.error(at_neighbours, t("num_neighbors must be 4 or 8"))
    return states, _PLACES[neighbours], count
