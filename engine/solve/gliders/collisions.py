"""The collisions that are worth trying, in batches that take a few hundredths of a second.

Two gliders can come near each other in about a hundred ways. Larger collisions are made from those:
another glider runs into what is happening, or two pairs run into each other. That gives a few
million collisions of three, which can all be tried. Of four there are billions, so we take samples.
"""

from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from engine.solve.gliders.glider import (
    HEADINGS,
    ORIENTATIONS,
    PERIOD,
    Glider,
    Salvo,
    are_near,
    comes_from_afar,
    drawn,
)
from engine.solve.gliders.shapes import salvo_of, shapes_of
from engine.solve.gliders.window import (
    GENERATION,
    HEADING,
    Trials,
    X,
    Y,
    list_contacts,
    new_scratch,
)
from engine.universes.running import advance

PATIENCE = 1024  # generations to wait for a collision of up to three gliders to settle
_LATEST_THIRD = 192  # by when all that two gliders make has settled, or has left the window
_SAMPLE_PATIENCE = 96
_SAMPLE_GAP = 16  # generations from one glider of a sample to the next, at most
_PAIRS_APART = 12  # cells
_WARNING = 6  # periods for which a glider's approach is watched, so that others keep off its path
_BATCH = 4096
_MOST_CONTACTS = 2**17


class Batch(NamedTuple):
    trials: Trials
    patience: int


def batches(trials: Trials, patience: int) -> Iterator[Batch]:
    for start in range(0, len(trials), _BATCH):
        yield Batch(trials[start : start + _BATCH], patience)


def _earlier(trials: Trials, periods: int) -> Trials:
    """The same gliders, which appear sooner."""
    moved = trials.copy()
    moved[..., [X, Y]] -= periods * np.array(HEADINGS, np.int16)[trials[..., HEADING]]
    moved[..., GENERATION] -= periods * PERIOD
    return moved


def _with_another(trial: Trials, since: int, until: int) -> Trials:
    """With each glider that first comes near it between two generations."""
    found = np.empty((_MOST_CONTACTS, 4), np.int16)
    count = list_contacts(_earlier(trial, _WARNING), since, until, new_scratch(), found)
    others = np.broadcast_to(trial, (count, *trial.shape))
    return np.concatenate([others, found[:count, None]], axis=1)


def near_pairs() -> Trials:
    """Each way for two gliders from far away to come within two cells, in one orientation.

    Those that fly side by side come last, as they are the hardest to make.
    """
    first = np.array([Glider(0, 0, 0)], np.int16)
    meeting = _with_another(first, 0, PERIOD)
    abreast = [[first[0], (0, *rest)] for rest in product(range(-6, 7), range(-6, 7), range(-3, 1))]
    pairs: dict[int, Trials] = {}
    for trial in [*meeting, *np.array(abreast, np.int16)]:
        salvo = salvo_of(trial)
        near = [time for time in range(PERIOD) if are_near(salvo, time)]
        if near and comes_from_afar(salvo, -PERIOD):
            moments = near if _is_abreast(salvo) else near[:1]
            pairs.setdefault(min(min(shapes_of(drawn(salvo, time))) for time in moments), trial)
    return np.array(list(pairs.values()))


def _is_abreast(pair: Salvo) -> bool:
    return pair[0].heading == pair[1].heading


def does_collide(pair: Salvo) -> bool:
    passing = 16 * PERIOD
    return not advance(drawn(pair, 0), passing).same_cells(drawn(pair, passing))


def triples(pairs: Trials) -> Iterator[Batch]:
    for pair in pairs:
        latest = PERIOD if _is_abreast(salvo_of(pair)) else _LATEST_THIRD
        yield from batches(_with_another(pair, 0, latest), PATIENCE)


def samples(pairs: Trials, gliders: int, seed: int) -> Iterator[Batch]:
    """Collisions of four gliders or more, without end."""
    random, turned = np.random.default_rng(seed), _reoriented(pairs.tobytes())
    yield from _twins(turned)
    while True:
        yield from batches(_two_pairs(turned, random), _SAMPLE_PATIENCE)
        for _ in range(4):
            trials = turned[:, 0]
            for _ in range(random.integers(4, gliders + 1) - 2):
                trial = random.choice(trials) if len(trials) else turned[0, 0]
                since = int(trial[:, GENERATION].max())
                trials = _with_another(trial, since, since + _SAMPLE_GAP)
            yield from batches(trials, _SAMPLE_PATIENCE)


@cache
def _reoriented(pairs: bytes) -> Trials:
    """[pair, orientation] for those that collide, with their gliders appearing in good time."""
    salvos = map(salvo_of, np.frombuffer(pairs, np.int16).reshape(-1, 2, 4))
    ways = [
        [[glider.reoriented(way) for glider in salvo] for way in ORIENTATIONS]
        for salvo in filter(does_collide, salvos)
    ]
    return np.array(ways, np.int16)


def _beside(first: Trials, second: Trials, offsets: Trials) -> Trials:
    """Each offset is what to add to the fields of the second pair's gliders."""
    return _earlier(np.concatenate([first, second + offsets[:, None]], axis=1), 2)


def _twins(turned: Trials) -> Iterator[Batch]:
    """Each pair with an image of itself, which is how most symmetric objects are made."""
    steps = range(-_PAIRS_APART, _PAIRS_APART + 1)
    offsets = np.array([(0, x, y, 0) for x in steps for y in steps], np.int16)
    for images in turned:
        first = np.broadcast_to(images[0], (len(offsets), 2, 4))
        trials = np.concatenate([_beside(first, image, offsets) for image in images])
        yield from batches(trials, _SAMPLE_PATIENCE)


def _two_pairs(turned: Trials, random: np.random.Generator) -> Trials:
    low, high = (0, -_PAIRS_APART, -_PAIRS_APART, 0), (0, _PAIRS_APART, _PAIRS_APART, _SAMPLE_GAP)
    offsets = random.integers(low, high, (_BATCH, 4), endpoint=True).astype(np.int16)
    first, second = (
        random.choice(pairs, _BATCH) for pairs in (turned[:, 0], turned.reshape(-1, 2, 4))
    )
    return _beside(first, second, offsets)
