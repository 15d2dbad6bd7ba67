"""What the rule allows of the next row, three columns at a time.

Three rows of one generation make the middle row of the next. The *new* row must complete such an
equation, whose other three rows are known. It must also be made by one: the generation before
needs a *spare* row beneath its last. And the spare row must be made in its turn.

         two generations back     one back      now        next
                                                far
                  elder_far       parent_far    near       child
                  elder_near      parent_near   NEW
                  (any)           SPARE
                  (any)

An *edge* is three cells of the new row and the three of the spare row. There are 64, so a word
holds any set of them. Each column is a digit of an edge's number in base 4, the leftmost lowest,
with the new row's cell as its low bit. The tables here give the edges that some known cells allow.
"""

from functools import lru_cache
from typing import TypeAlias

import numpy as np
from numba import boolean, types, uint8, uint64
from numpy.typing import NDArray

from engine.kernels.compiler import inline, kernel
from engine.kernels.simd import lowest_one
from engine.solve.ships.strips import BLOCKS, Role, Site

Edges: TypeAlias = NDArray[np.uint64]

_NEW, _SPARE = (
    sum((np.arange(64) >> 2 * column + row & 1) << column for column in range(3)) for row in (0, 1)
)
_TWO_ROWS = np.arange(64)[:, None]


def _packed(allowed: NDArray[np.integer]) -> Edges:
    return np.packbits(allowed, axis=-1, bitorder="little").view("<u8").ravel()


def _with_any_of(triples: NDArray[np.int64]) -> Edges:
    """For each set of triples, the edges that have one of them."""
    return _packed(np.arange(256)[:, None] >> triples & 1)


_WITH_NEW, _WITH_SPARE = _with_any_of(_NEW), _with_any_of(_SPARE)
# For each column, and each set of states, the set of triples that have one of those there.
_TRIPLES = np.array(
    [[0, dead, 255 - dead, 255] for dead in (0b01010101, 0b00110011, 0b00001111)], np.uint8
)


@lru_cache(maxsize=256)
def _outcomes(rule: bytes, site: Site) -> NDArray[np.uint8]:
    """For each block, bit 0 is set if its centre may be dead next, and bit 1 if alive."""
    states = np.uint8(3) if site.role is Role.FREE else np.frombuffer(rule, np.uint8) + 1
    return states * (site.role.blocks & (BLOCKS & ~site.inside == 0))


@lru_cache(maxsize=256)
def making_child(rule: bytes, site: Site) -> Edges:
    """Indexed by three cells of `far`, three of `near`, and one of `child`."""
    outcomes = _outcomes(rule, site)[_TWO_ROWS | _NEW << 6]
    return _packed(np.concatenate([outcomes & 1, outcomes >> 1]))


@lru_cache(maxsize=256)
def making_new(rule: bytes, site: Site) -> Edges:
    """Indexed by three cells of `parent_far`, and three of `parent_near`."""
    return _packed(_outcomes(rule, site)[_TWO_ROWS | _SPARE << 6] >> (_NEW >> 1 & 1) & 1)


@lru_cache(maxsize=64)
def making_spare(rule: bytes, sites: tuple[Site, ...], new_is_elder: bool) -> Edges:
    """Indexed by three cells of `parent_near`, five of `elder_far`, and five of `elder_near`.

    The sites are three of `parent_near`, then three of the spare row. At half the speed of light,
    the row beneath `elder_near` may be the new row itself.
    """
    triples = np.stack([_TRIPLES[at % 3][_outcomes(rule, site)] for at, site in enumerate(sites)])
    table = np.zeros(2**13, np.uint64)
    _try_elders(triples, new_is_elder, table)
    return table


@inline
def _made(triples: NDArray[np.uint8], first: int, above: int, level: int, below: int) -> int:
    """The set of triples that three rows of five cells may make."""
    made = 255
    for at in range(3):
        block = (above >> at & 7) | (level >> at & 7) << 3 | (below >> at & 7) << 6
        made &= triples[first + at, uint64(block)]
    return made


@kernel(types.void(uint8[:, ::1], boolean, uint64[::1]))
def _try_elders(triples: NDArray[np.uint8], new_is_elder: bool, table: Edges) -> None:
    for near in range(32):
        for third in range(32):
            spares = 0
            for fourth in range(32):
                spares |= _made(triples, 3, near, third, fourth)
            edges = _WITH_SPARE[spares] & _WITH_NEW[1 << (third >> 1 & 7) if new_is_elder else 255]
            for far in range(32 if edges else 0):
                parents = _made(triples, 0, far, near, third)
                while parents:
                    table[lowest_one(uint64(parents)) | far << 3 | near << 8] |= edges
                    parents &= parents - 1
