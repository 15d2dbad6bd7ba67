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
from typing import Any, TypeAlias

import numpy as np
from numba import boolean, int64, types, uint8, uint32, uint64
from numpy.typing import NDArray

from engine.kernels.compiler import inline, kernel
from engine.kernels.simd import equal, load, top_bits
from engine.solve.ships.strips import BLOCKS, Role, Site

Edges: TypeAlias = NDArray[np.uint64]

_NEW, _SPARE = (
    sum((np.arange(64) >> 2 * column + row & 1) << column for column in range(3)) for row in (0, 1)
)
_TWO_ROWS = np.arange(64)[:, None]
_OVER_NEW, _OVER_SPARE = _TWO_ROWS | _NEW << 6, _TWO_ROWS | _SPARE << 6  # blocks, by edge
_NEW_CENTRE = np.uint8(1 + (_NEW >> 1 & 1))  # as a bit of an outcome


def _packed(flags: NDArray[np.bool_]) -> NDArray[Any]:
    """The last axis, as the bits of one number."""
    shape, size = flags.shape[:-1], flags.shape[-1] // 8
    return np.packbits(flags, bitorder="little").view(f"<u{size}").reshape(shape)


_TRIPLES = np.arange(8)[:, None]
_WITH_NEW = _packed(_TRIPLES == _NEW)  # edges, for each triple
_WITH_SPARE = _packed(np.arange(256)[:, None] >> _SPARE & 1 == 1)  # for each set of triples
# For each of three places and each triple, the set of rows of five cells that have it there.
_FIVES_WITH = _packed(np.arange(32) >> np.arange(3)[:, None, None] & 7 == _TRIPLES)


@lru_cache(maxsize=256)
def _outcomes(rule: bytes, site: Site) -> NDArray[np.uint8]:
    """For each block, bit 0 is set if its centre may be dead next, and bit 1 if alive."""
    states = np.uint8(3) if site.role is Role.FREE else np.frombuffer(rule, np.uint8) + 1
    return states * (site.role.blocks & (BLOCKS & ~site.inside == 0))


@lru_cache(maxsize=256)
def making_child(rule: bytes, site: Site) -> Edges:
    """Indexed by three cells of `far`, three of `near`, and one of `child`."""
    outcomes = _outcomes(rule, site).take(_OVER_NEW)
    return _packed(np.concatenate([outcomes & 1, outcomes & 2]) != 0)


@lru_cache(maxsize=256)
def making_new(rule: bytes, site: Site) -> Edges:
    """Indexed by three cells of `parent_far`, and three of `parent_near`."""
    return _packed(_outcomes(rule, site).take(_OVER_SPARE) & _NEW_CENTRE != 0)


@lru_cache(maxsize=64)
def making_spare(
    rule: bytes, upper: tuple[Site, ...], lower: tuple[Site, ...], new_is_elder: bool
) -> Edges:
    """Indexed by three cells of `parent_near`, five of `elder_far`, and five of `elder_near`.

    The sites are three of `parent_near`, and three of the spare row. Some *third* row beneath
    `elder_near` must suit both. At half the speed of light, that may be the new row itself.
    """
    outcomes = np.array([_outcomes(rule, site) for site in upper + lower])
    table, beneath = np.zeros(2**13, np.uint64), np.zeros((6, 64, 2), np.uint32)
    _try_elders(outcomes, new_is_elder, beneath, np.empty(8, np.uint32), table)
    return table


@inline
def _making(beneath: NDArray[np.uint32], site: int, above: int, level: int, triple: int) -> int:
    """The set of rows that make a triple, at three sites, when beneath two others."""
    rows = -1
    for at in range(3):
        rows &= beneath[site + at, (above >> at & 7) | (level >> at & 7) << 3, triple >> at & 1]
    return rows


@inline
def _with_spares(for_spare: NDArray[np.uint32], thirds: int) -> int:
    """The edges whose spare row suits any of some third rows."""
    return _WITH_SPARE[255 - int64(top_bits(equal(load(for_spare, 0, 8) & thirds, 0)))]


@kernel(types.void(uint8[:, ::1], boolean, uint32[:, :, ::1], uint32[::1], uint64[::1]))
def _try_elders(
    outcomes: NDArray[np.uint8],
    new_is_elder: bool,
    beneath: NDArray[np.uint32],  # [site, the top of a block, state]: the rows that may give that
    for_spare: NDArray[np.uint32],  # [triple]: the third rows that let it be the spare one
    table: Edges,
) -> None:
    for site in range(6):
        for block in range(512):
            for state in range(2):
                if outcomes[site, block] >> state & 1:
                    beneath[site, block & 63, state] |= _FIVES_WITH[site % 3, block >> 6]
    for near in range(32):
        for spare in range(8):
            thirds = 0
            for third in range(32):
                thirds |= (_making(beneath, 3, near, third, spare) != 0) << third
            for_spare[spare] = thirds
        for index in range(near << 8, near + 1 << 8):
            thirds = _making(beneath, 0, index >> 3 & 31, near, index & 7)
            if not new_is_elder:
                table[index] = _with_spares(for_spare, thirds)
                continue
            for new in range(8):
                table[index] |= (
                    _with_spares(for_spare, thirds & _FIVES_WITH[1, new]) & _WITH_NEW[new]
                )
