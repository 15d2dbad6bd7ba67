"""Our own words, and a first view, for the famous machines in Golly's collection."""

from dataclasses import replace
from typing import NamedTuple

from msgspec import structs

from engine.annotations.console import Console
from engine.annotations.labels import Opening, Viewpoint
from engine.annotations.phrasebook import noted
from engine.circuits.machines.wonders import GALAXY, PROPAGATOR, Wonder
from engine.geometry import Rect
from engine.pattern import Pattern
from engine.words import t


class Caption(NamedTuple):
    words: str
    rate: int
    margin: int  # of empty space, for what it sends out

    def on(self, pattern: Pattern) -> Pattern:
        view = Viewpoint.of((pattern.bounds or Rect(0, 0, 1, 1)).grown(self.margin), self.words)
        annotations = structs.replace(
            pattern.annotations,
            viewpoints=(view, *pattern.annotations.viewpoints),
            opening=Opening(view, self.rate, autostart=True),
            console=Console("exhibit", settles_at=0),
        )
        return replace(pattern, annotations=annotations)


CAPTIONS: dict[str, Caption | Wonder] = {
    **{f"golly/{wonder.file}": wonder for wonder in (PROPAGATOR, GALAXY)},
    "golly/Life/Signal-Circuitry/Turing-Machine-3-state.rle": Caption(
        noted(
            t(
                "Paul Rendell's Turing machine, from 2000. The long diagonal arms are its tape, "
                "and the block at the lower left is its program. One step takes 11,040 "
                "generations."
            )
        ),
        rate=7680,
        margin=20,
    ),
    "golly/Life/Miscellaneous/twinprimes.rle": Caption(
        noted(
            t(
                "Dean Hickerson's sieve for twin primes, from 1994. Each spaceship that escapes "
                "to the left stands for two primes that differ by 2, such as 11 and 13."
            )
        ),
        rate=480,
        margin=300,
    ),
    "golly/Life/Miscellaneous/four-primers.rle.gz": Caption(
        noted(
            t(
                "Four prime sieves, starting with Dean Hickerson's of 1991 at the upper right. "
                "Each sends out a spaceship for every number, and shoots down those that are not "
                "prime."
            )
        ),
        rate=240,
        margin=200,
    ),
    "golly/Life/Miscellaneous/fermat-primes.rle": Caption(
        noted(
            t(
                "A sieve that destroys itself if there is a Fermat prime above 65,537. Nobody "
                "knows whether there is, so nobody knows whether this pattern grows for ever."
            )
        ),
        rate=480,
        margin=200,
    ),
}
