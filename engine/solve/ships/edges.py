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
from numpy.typing import NDArray

from engine.solve.ships.strips import BLOCKS, Role, Site

Edges: TypeAlias = NDArray[np.uint64]

_NEW, _SPARE = (
    sum((np.arange(64) >> 2 * column + row & 1) << column for column in range(3)) for row in (0, 1)
)
_TWO_ROWS = np.arange(64)[:, None]
_TRIPLE_BITS = (1 << np.arange(8, dtype=np.uint8))[:, None, None]
_FIVES = np.arange(32)  # every row of five cells


def _packed(flags: NDArray[Any]) -> NDArray[Any]:
    """The last axis, as the bits of one number."""
    shape, size = flags.shape[:-1], flags.shape[-1] // 8
    return np.packbits(flags, bitorder="little").view(f"<u{size}").reshape(shape)


# For each set of triples, the edges whose spare row is one of them.
_WITH_SPARE = _packed(np.arange(256)[:, None] >> _SPARE & 1)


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
def making_spare(
    rule: bytes, upper: tuple[Site, ...], lower: tuple[Site, ...], new_is_elder: bool
) -> Edges:
    """Indexed by three cells of `parent_near`, five of `elder_far`, and five of `elder_near`.

    The sites are three of `parent_near`, and three of the spare row. Some *third* row beneath
    `elder_near` must suit both. At half the speed of light, that may be the new row itself.
    """
    for_parent = _rows_beneath(rule, upper).reshape(32, -1)
    for_spare = _packed(_rows_beneath(rule, lower).transpose(2, 1, 0) != 0)[..., None]

    def among(thirds: NDArray[np.bool_]) -> Edges:
        fits = for_parent & (for_spare & _packed(thirds)) != 0  # [spare triple, near, the rest]
        return _WITH_SPARE.take(np.bitwise_or.reduce(fits * _TRIPLE_BITS).ravel())

    if not new_is_elder:
        return among(np.ones(32, np.bool_))
    parts = [among(new == _FIVES >> 1 & 7) & _packed(new == _NEW) for new in range(8)]
    return np.bitwise_or.reduce(parts)


@lru_cache(maxsize=64)
def _rows_beneath(rule: bytes, sites: tuple[Site, ...]) -> NDArray[np.uint32]:
    """For [a row of five, the row above it, a triple]: the set of rows with which they make it."""
    left, middle, right = (_making_one(rule, site, at) for at, site in enumerate(sites))
    return left & middle & right


@lru_cache(maxsize=64)
def _making_one(rule: bytes, site: Site, at: int) -> NDArray[np.uint32]:
    """The same, if only one cell of the triple had to be right."""
    three = _FIVES >> at & 7
    outcomes = _outcomes(rule, site)[_TWO_ROWS | three << 6]
    rows = _packed(outcomes[:, None] >> (np.arange(8)[:, None] >> at & 1) & 1)
    return rows.take(three[:, None] << 3 | three, axis=0)
