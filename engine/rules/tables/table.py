"""`@TABLE`: a list of transitions, of which the first that matches applies."""

from functools import reduce

import numpy as np
from numpy.typing import NDArray

from engine.rules.tables.lookup import CENTRE, Blocks, Lookup

OUTPUT_BITS = 8


class Table(Lookup):
    """A row has a bit for each transition.

    Row `input * states + state` has those that allow that state there. The last rows spell out
    their outputs, from the lowest bit up.
    """

    @property
    def _allowed(self) -> NDArray[np.uint64]:
        return self.array[:-OUTPUT_BITS].reshape(len(self.places), self.states, -1)

    def next_states(self, blocks: Blocks) -> NDArray[np.intp]:
        if not self.array.size:
            return blocks[:, CENTRE]
        rows = (self._allowed[at, blocks[:, place]] for at, place in enumerate(self.places))
        matches = reduce(np.bitwise_and, rows)
        words = (matches != 0).argmax(axis=1)
        found = matches[np.arange(len(blocks)), words]
        bits = self.array[-OUTPUT_BITS:, words] & found & -found != 0
        return np.where(found, np.packbits(bits, 0, "little")[0], blocks[:, CENTRE])

    def examples(self, count: int, dice: np.random.Generator) -> NDArray[np.intp]:
        """Each matches a transition that is picked at random."""
        octets = self._allowed.view(np.uint8)
        known = np.flatnonzero(np.unpackbits(np.bitwise_or.reduce(octets[0]), bitorder="little"))
        picked = dice.choice(known, count if len(known) else 0)
        is_allowed = octets[:, :, picked >> 3] >> (picked & 7).astype(np.uint8) & 1
        return (is_allowed * dice.random(is_allowed.shape, np.float32)).argmax(axis=1).T

    def is_calm(self, states: list[int]) -> bool:
        allowed = self._allowed
        around = allowed[1:, states]
        possible = np.bitwise_and.reduce(np.bitwise_or.reduce(around, axis=1))
        certain = np.bitwise_and.reduce(around, axis=(0, 1))
        for state in states:
            matches = possible & allowed[0, state] & _up_to_first(certain & allowed[0, state])
            for bit, outputs in enumerate(self.array[-OUTPUT_BITS:]):
                if (matches & (~outputs if state >> bit & 1 else outputs)).any():
                    return False
        return True


def _up_to_first(bits: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """A mask that ends with the first bit that is set, if any is."""
    mask = bits ^ bits - np.uint64(1)
    mask[1:][np.logical_or.accumulate(bits != 0)[:-1]] = 0
    return mask
