"""What a session should hold. It keeps no checkpoints: it replays all of history every time."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from tests.support import reference

# Patterns to paste: their text, their cells, and their labels.
_CONSOLE = (
    '{"kind": "logic", "settles_at": 0, "switches": [{"name": "s", "x": 0, "y": 0}], '
    '"lamps": [{"name": "l", "x": 0, "y": 0, "side": 4}]}'
)
BOAT = '#C [[ LABEL 2 1 8 "boat" ]]\nx = 3, y = 3\n2o$obo$bo!'
MACHINE = f"#C Lifecast console: {_CONSOLE}\nx = 4, y = 4\n2o$o$b3o$3bo!"
EATER = {(0, 0), (1, 0), (0, 1), (1, 2), (2, 2), (3, 2), (3, 3)}
_PIECES = {
    BOAT: ({(0, 0), (1, 0), (0, 1), (2, 1), (1, 2)}, 3, [("boat", 2, 1)]),
    MACHINE: (EATER, 4, []),
}


@dataclass(eq=False)
class Act:
    """It may change the cells, the notes, or both. A "clear" or a "rule" has the rule's name."""

    time: int
    author: str
    kind: str
    rule: str = ""
    on_cells: Callable = lambda cells: cells
    on_notes: Callable = lambda notes: notes
    undone: bool = False


class Notes(NamedTuple):
    labels: tuple = ()  # each is its text, x and y
    eater: frozenset = frozenset()  # the cells of the one switch, while it is off


def cells_in(x, y, width, height):
    return {(x + i, y + j) for i in range(width) for j in range(height)}


def is_on(cells, eater):
    return len(cells & cells_in(*map(min, zip(*eater, strict=True)), 4, 4)) <= 5


def placing(area, command):
    """Where each cell of an area goes."""
    x, y, width, height = area
    rows = [[(x + i, y + j) for i in range(width)] for j in range(height)]
    rows = [row[::-1] for row in rows] if command["flip"] else rows
    for _ in range(command["turns"]):
        rows = list(zip(*rows[::-1], strict=True))
    return {
        cell: (command["x"] + i, command["y"] + j)
        for j, row in enumerate(rows)
        for i, cell in enumerate(row)
    }


class Model:
    """Time counts generations, and carries on through a clear. Grids are too large to matter."""

    def __init__(self):
        self.acts, self.time, self.redoable = [], 0, defaultdict(list)

    def history(self):
        kept = []
        for act in self.acts:
            if not act.undone and act.kind != "label":
                kept = [*(earlier for earlier in kept if earlier.time <= act.time), act]
        return kept

    def this_run(self):
        history = self.history()
        clears = [index for index, act in enumerate(history) if act.kind == "clear"]
        return history[max(clears, default=0) :]

    @property
    def run_start(self):
        return max((act.time for act in self.history() if act.kind == "clear"), default=0)

    @property
    def generation(self):
        return self.time - self.run_start

    def board(self):
        """The present cells and rule."""
        cells, rule, time = set(), "B3/S23", 0
        past = [act for act in self.history() if act.time <= self.time]
        for act in [*past, Act(self.time, "", "draw")]:
            birth = (3, 6) if rule.startswith("B36") else (3,)
            cells, time = reference.run(cells, act.time - time, birth=birth), act.time
            cells, rule = act.on_cells(cells), act.rule or rule
        return cells, rule

    def in_effect(self):
        """This run's acts, with the labels that were added since it began, at whatever time."""
        run = self.this_run()
        first = self.acts.index(run[0]) if run and run[0].kind == "clear" else 0
        return [
            act
            for act in self.acts[first:]
            if act in run or (act.kind == "label" and not act.undone)
        ]

    def notes(self):
        notes = Notes()
        for act in self.in_effect():
            if act.kind == "label" or act.time <= self.time:
                notes = act.on_notes(notes)
        return notes

    def allows(self, author, command):
        match command["type"]:
            case "step":
                return self.generation + command["generations"] >= 0
            case "switch":
                return bool(self.notes().eater)
            case "undo":
                return bool(self._undoable(author))
            case "redo":
                return bool(self.redoable[author]) and self._would_count(
                    self.redoable[author][-1][0]
                )
        return True

    def apply(self, author, command):
        match command:
            case {"type": "step", "generations": generations}:
                self.time += generations
            case {"type": "undo"}:
                self._undo(author)
            case {"type": "redo"}:
                self._redo(author)
            case {"type": "clear"}:
                # A clear keeps the rule that it found, whatever later happens to the past.
                self._act(author, "clear", rule=self.board()[1], on_cells=lambda _: set())
            case {"type": "rule", "rule": rule}:
                self._act(author, "rule", rule=rule)
            case {"type": "set", "cells": cells, "alive": alive}:
                self._draw(author, set(cells), alive)
            case {"type": "fill", "area": area, "density": density}:
                self._draw(author, cells_in(*area), density)
            case {"type": "label", "text": text, "x": x, "y": y}:
                self._act(author, "label", on_notes=_adding([(text, x, y)]))
            case {"type": "paste"}:
                self._paste(author, command)
            case {"type": "move", "area": area}:
                self._move(author, placing(area, command))
            case {"type": "switch", "switches": {"s": on}}:
                self._switch(author, self.notes().eater, on)

    def _draw(self, author, cells, alive):
        self._act(author, "draw", on_cells=lambda old: old | cells if alive else old - cells)

    def _paste(self, author, command):
        cells, side, labels = _PIECES[command["pattern"]]
        to = placing((0, 0, side, side), command)
        placed = frozenset(to[cell] for cell in cells)
        labels = [(text, *to[x, y]) for text, x, y in labels]
        adding = _adding(labels, placed if command["pattern"] == MACHINE else frozenset())
        self._act(author, "draw", on_cells=lambda old: old | placed, on_notes=adding)

    def _move(self, author, to):
        def on_cells(cells):
            return cells - to.keys() | {to[cell] for cell in cells & to.keys()}

        def on_notes(notes):
            if notes.eater and notes.eater <= to.keys():  # a whole machine takes every label
                (x, y), (to_x, to_y) = min(to.items())
                (xx, xy), (yx, yy) = (
                    (to[near][0] - to_x, to[near][1] - to_y) for near in [(x + 1, y), (x, y + 1)]
                )
                labels = (
                    (text, to_x + (i - x) * xx + (j - y) * yx, to_y + (i - x) * xy + (j - y) * yy)
                    for text, i, j in notes.labels
                )
                return Notes(tuple(labels), frozenset(map(to.get, notes.eater)))
            labels = ((text, *to.get((i, j), (i, j))) for text, i, j in notes.labels)
            return notes._replace(labels=tuple(labels))

        self._act(author, "draw", on_cells=on_cells, on_notes=on_notes)

    def _switch(self, author, eater, on):
        """Whatever is within two cells of its place goes, with all that hangs on to that."""
        x, y = map(min, zip(*eater, strict=True))

        def on_cells(cells):
            if is_on(cells, eater) == on:
                return cells
            gone = cells & cells_in(x - 2, y - 2, 8, 8)
            for _ in range(5):
                near = {cell for i, j in gone for cell in cells_in(i - 1, j - 1, 3, 3)}
                gone = cells & near & cells_in(x - 5, y - 5, 14, 14)
            return cells - gone if on else cells - gone | eater

        self._act(author, "draw", on_cells=on_cells)

    def _act(self, author, kind, **effects):
        self.acts.append(Act(self.time, author, kind, **effects))
        self.redoable[author].clear()

    def _undoable(self, author):
        shared = "clear", "rule"
        return [act for act in self.in_effect() if act.author == author or act.kind in shared]

    def _others_later(self, time, author):
        return any(act.time > time and act.author != author for act in self.this_run())

    def _would_count(self, act):
        act.undone = False
        counts, act.undone = act in self.in_effect(), True
        return counts

    def _undo(self, author):
        act = self._undoable(author)[-1]
        returns = act.kind != "label" and not self._others_later(act.time, author)
        self.redoable[author].append((act, self.time if returns else None))
        act.undone = True
        self.time = act.time if returns else self.time

    def _redo(self, author):
        act, left = self.redoable[author].pop()
        returns = left is not None and not self._others_later(left, author)
        act.undone = False
        self.time = max(left if returns else self.time, self.run_start)


def _adding(labels, eater=frozenset()):
    return lambda notes: Notes((*notes.labels, *labels), notes.eater or eater)
