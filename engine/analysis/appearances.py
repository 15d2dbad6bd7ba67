"""When an object first appears in a run, in any phase and orientation.

It has appeared once it *stands clear*, with no other cell touching it, and stays so for a whole
period. Then each of its cells sees the same block as when it is alone, so many generations are
searched at once by comparing blocks.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import product
from operator import index
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from engine.analysis.deadline import Deadline, OutOfTimeError
from engine.analysis.evolution import Evolution, without_idle_marks
from engine.analysis.forms import phases_of
from engine.analysis.neighbourhoods import Neighbourhoods, neighbourhoods
from engine.analysis.things import BYTES_A_POINT, Points, cells_at, with_states
from engine.cells.cells import Cells
from engine.cells.matching import grown
from engine.errors import LifeError, LimitError
from engine.geometry import Rect, Transform
from engine.pattern import Pattern
from engine.rules.lifelike import CENTRE
from engine.supervisor import Lease, report
from engine.universes.running import prepare, require_generation
from engine.words import t, tn

GENERATIONS = 10_000
_MOST_SOUGHT, _LARGEST_SOUGHT = 50_000, 1000  # cells in all its phases, and along a side
_MOST_CELLS = 1_000_000  # in a generation
_CELLS_AT_ONCE, _AGES_AT_ONCE = 50_000, 256


class Appearance(Struct, frozen=True):
    """The object stands clear in `area` at `generation`. Both are null if it was not seen.

    `until` is the last generation that was looked at.
    """

    generation: int | None
    area: Rect | None
    until: int


class _Form(NamedTuple):
    """The object in one phase and orientation. Its cells count from the first of them."""

    cells: Cells
    offsets: Points
    blocks: NDArray[np.int64]


def first_appearance(
    pattern: Pattern, sought: Pattern, generations: int = GENERATIONS, seconds: float = math.inf
) -> Appearance:
    """It looks so many generations ahead, or for so many seconds if that is less far."""
    if index(generations) < 0:
        raise LifeError(t("Life cannot be run backwards"))
    require_generation(pattern.generation + generations)
    pattern = without_idle_marks(pattern)
    prepare(pattern.rule)
    deadline = Deadline(seconds)
    alone = without_idle_marks(replace(sought, generation=0)).with_rule(pattern.rule.on(None))
    evolution, until = Evolution(pattern, deadline), pattern.generation
    with suppress(OutOfTimeError):
        phases = _checked(phases_of(alone, deadline))
        forms = _forms(phases)
        span = max(int(np.ptp(form.offsets, axis=0).max()) for form in forms) + 2
        for start, pictures in _batches(evolution, generations):
            with Lease(2 * BYTES_A_POINT * sum(map(len, pictures))):
                candidates = sorted(_candidates(forms, pictures, span))
            for picture, y, x, form in candidates:
                piece, age = forms[form].cells.moved(x, y), start + picture
                board = evolution.of(cells_at(pictures[picture]), age)
                if _lasts(evolution.of(piece, age), board, len(phases)):
                    return Appearance(
                        pattern.generation + age, piece.bounds, pattern.generation + age
                    )
            until = pattern.generation + start + len(pictures) - 1
    return Appearance(None, None, until)


def _checked(phases: list[Pattern]) -> list[Pattern]:
    if not (box := phases[0].bounds):
        raise LifeError(t("an empty pattern cannot be looked for"))
    if max(box[2:]) > _LARGEST_SOUGHT or sum(one.population for one in phases) > _MOST_SOUGHT:
        raise LimitError(
            tn(
                "what is looked for may be {side} cells a side, with {count} live cell in all its "
                "phases together",
                "what is looked for may be {side} cells a side, with {count} live cells in all "
                "its phases together",
                _MOST_SOUGHT,
                side=_LARGEST_SOUGHT,
            )
        )
    return phases


def _forms(phases: list[Pattern]) -> list[_Form]:
    forms = {}
    for phase, turns, flip in product(phases, range(4), (False, True)):
        points = with_states(phase.transformed(Transform(0, 0, turns, flip)).cells)
        points[:, :2] -= points[0, :2]
        if (key := points.tobytes()) not in forms:
            blocks = neighbourhoods([points]).blocks
            forms[key] = _Form(cells_at(points), points[:, :2], blocks[blocks & CENTRE != 0])
    return [*forms.values()]


def _batches(evolution: Evolution, last: int) -> Iterator[tuple[int, list[Points]]]:
    """The live cells of each generation, a few at a time, after the age of the first of them."""
    age = 0
    while age <= last:
        start, pictures, cells = age, [], 0
        # They start small, since what is sought often comes early.
        while age <= min(last, start + min(start + 8, _AGES_AT_ONCE)) and cells < _CELLS_AT_ONCE:
            if (board := evolution.at(age)).population > _MOST_CELLS:
                raise LimitError(
                    tn(
                        "a run can be searched only up to {count} live cell",
                        "a run can be searched only up to {count} live cells",
                        _MOST_CELLS,
                    )
                )
            pictures.append(with_states(board))
            age, cells = age + 1, cells + board.population
        yield start, pictures


def _candidates(
    forms: list[_Form], pictures: list[Points], span: int
) -> Iterator[tuple[int, int, int, int]]:
    """Which picture has which form standing clear: (picture, y, x, form), by its first cell."""
    if not len(points := np.concatenate(pictures)):
        return
    seen = neighbourhoods(pictures, span)
    is_alive = seen.blocks & CENTRE != 0
    live = seen._replace(keys=seen.keys[is_alive], blocks=seen.blocks[is_alive])
    for number, form in enumerate(forms):
        report()
        for first in _firsts(form, live):
            x, y, _ = points[first].tolist()
            yield int(live.keys[first]) // (live.width * live.height), y, x, number


def _lasts(piece: Evolution, board: Evolution, period: int) -> bool:
    """Whether the piece, with its states, stands clear on the board now and a period later."""
    for age in (0, period):
        alone = piece.at(age)
        if board.at(age).within(grown(alone.occupied, 1)) != alone:
            return False
    return True


def _firsts(form: _Form, live: Neighbourhoods) -> NDArray[np.int64]:
    firsts = np.flatnonzero(live.blocks == form.blocks[0])
    for step, block in zip(form.offsets @ (1, live.width), form.blocks, strict=True):
        if not len(firsts):
            break
        wanted = live.keys[firsts] + step
        found = np.searchsorted(live.keys, wanted) % len(live.keys)
        firsts = firsts[(live.keys[found] == wanted) & (live.blocks[found] == block)]
    return firsts
