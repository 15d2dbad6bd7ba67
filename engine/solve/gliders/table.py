"""The table of known collisions, and working it out again with `make collisions`.

It has each near pair of gliders, one collision of three for each further thing that they can leave,
and one of four for each small thing that turned up in a sample. It stores only gliders. What they
make is found by running them, which is quick, so an entry can be useless but never wrong.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice
from pathlib import Path

import numpy as np

from engine.solve.gliders.collisions import PATIENCE, Batch, batches, near_pairs, samples, triples
from engine.solve.gliders.glider import comes_from_afar, drawn
from engine.solve.gliders.shapes import endings_of, salvo_of, shapes_of
from engine.solve.gliders.window import (
    ENDED_AT,
    GENERATION,
    LONGEST_SIDE,
    SHAPE,
    SIDE,
    Trials,
)
from engine.universes.running import advance

TABLE = Path(__file__).with_name("table.npz")
_BATCHES_OF_FOUR = 2500
_SMALL = 10  # cells a side


@cache
def stored() -> dict[int, Trials]:
    """By their number of gliders."""
    with np.load(TABLE) as arrays:
        return {trials.shape[1]: trials for trials in arrays.values()}


def known(gliders: int) -> Iterator[Batch]:
    """Those of up to so many gliders, the fewest first."""
    for count, trials in sorted(stored().items()):
        if count <= gliders:
            yield from batches(trials, PATIENCE)


def novelties(collisions: Iterable[Batch], seen: set[int], largest: int = SIDE) -> list[Trials]:
    """The quickest in its batch to leave each thing that has not been seen, and now has been."""
    kept = []
    for trials, patience in collisions:
        endings = endings_of(trials, patience)
        clean = np.flatnonzero((endings[:, SHAPE] != 0) & (endings[:, LONGEST_SIDE] <= largest))
        clean = clean[np.argsort(endings[clean, ENDED_AT], kind="stable")]
        for number, (shape, end, _) in zip(clean, endings[clean].tolist(), strict=True):
            if shape not in seen and shape in (shapes := _shapes_left(trials[number], end)):
                seen |= shapes
                kept.append(trials[number].copy())
    return kept


def _shapes_left(trial: Trials, end: int) -> set[int]:
    """According to the engine, in every phase and orientation."""
    salvo, start, shapes = salvo_of(trial), int(trial[:, GENERATION].min()), set[int]()
    if comes_from_afar(salvo, start):
        left = advance(drawn(salvo, start), end - start)
        for _ in range(PATIENCE):
            if not (phase := shapes_of(left)):
                break
            if phase[0] in shapes:
                return shapes
            shapes.update(phase)
            left = advance(left)
    return set()


def work_out(batches_of_four: int) -> list[Trials]:
    pairs, seen = near_pairs(), set[int]()
    novelties(batches(pairs, PATIENCE), seen)
    threes = novelties(triples(pairs), seen)
    fours = novelties(islice(samples(pairs, 4, seed=0), batches_of_four), seen, _SMALL)
    return [pairs, np.array(threes), np.array(fours)]


if __name__ == "__main__":
    np.savez_compressed(TABLE, *work_out(_BATCHES_OF_FOUR))
