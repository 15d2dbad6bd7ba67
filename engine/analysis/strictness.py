"""Whether a still life is one object, or several that lie close together.

A *strict* still life cannot be parted into smaller ones. The parts of a *pseudo* still life are
linked by dead cells that they crowd: ones with so many neighbours that a few of them would give
birth. The parts of a *quasi* still life merely share dead neighbours. Parts that share none are a
constellation, which has no strictness.
"""

from functools import lru_cache
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from engine.analysis.nearness import clusters
from engine.analysis.neighbourhoods import neighbourhoods
from engine.analysis.parting import parted
from engine.analysis.things import BYTES_A_POINT, Points, Thing
from engine.rules import Rule, lifelike
from engine.supervisor import Lease

Strictness = Literal["strict", "pseudo", "quasi"]

_FEW_CELLS = 64  # which are parted sooner than they are clustered


def strictness_of(points: Points, rule: Rule) -> tuple[Strictness, list[Thing]] | None:
    """With its parts, where they lie."""
    if rule.neighbours != lifelike.MOORE:
        return None
    if len(points) > _FEW_CELLS and not _are_linked(points, 2):
        return None
    corner = points.min(axis=0) * (1, 1, 0)
    parts = [part.moved(corner, 0) for part in parted(rule.on(None), points - corner, 1)]
    if len(parts) == 1:
        return "strict", parts
    if not (parts and _are_linked(points, 2)):
        return None
    with Lease(4 * BYTES_A_POINT * len(points)):
        keys, blocks, width, _ = neighbourhoods([points])
        links = np.column_stack(np.divmod(keys[_is_alive_or_crowded(rule.table)[blocks]], width))
        return "pseudo" if _are_linked(links, 1) else "quasi", parts


def _are_linked(points: Points, distance: int) -> bool:
    return not clusters(points[:, :2], distance).any()


@lru_cache(maxsize=16)
def _is_alive_or_crowded(table: bytes) -> NDArray[np.bool_]:
    """For each block. It is crowded if some of its cells, by themselves, would give birth."""
    blocks, found = np.arange(512), np.frombuffer(table, np.bool_).copy()
    for bit in range(9):
        found |= found[blocks & ~(1 << bit)]
    return found | (blocks & lifelike.CENTRE != 0)
