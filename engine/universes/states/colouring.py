"""What Super's newborn cells and labels become, given a bit for each state around them."""

from engine.kernels.compiler import inline
from engine.kernels.simd import count_ones, lowest_one
from engine.rules.marks import FIRST_WITHOUT_TRAIL, VANISHING

_ALIVE = sum(1 << state for state in range(1, 26, 2))
_WITHOUT_TRAIL = _ALIVE & -(1 << FIRST_WITHOUT_TRAIL)
_OTHER_TRAILS = 1 << 9 | 1 << 11
_MARKED, _TRAILS_END = 1 << 3, 1 << 7


@inline
def _is_one_of(parents: int, states: int) -> bool:
    return count_ones(parents) == 1 and parents & states != 0


@inline
def newborn(around: int) -> int:
    """It takes after its parents if they agree. Some kinds of marked parent have no say."""
    parents = around & _ALIVE
    if _is_one_of(parents & ~_MARKED, _WITHOUT_TRAIL):
        return lowest_one(parents & ~_MARKED)
    if _is_one_of(parents & ~_TRAILS_END, _OTHER_TRAILS):
        return lowest_one(parents & ~_TRAILS_END)
    leaves_no_trail = parents and not parents & ~(_WITHOUT_TRAIL | _TRAILS_END)
    return FIRST_WITHOUT_TRAIL if leaves_no_trail else 1


@inline
def relabelled(label: int, around: int) -> int:
    if label == 16:
        return VANISHING if around & (_ALIVE | 1 << VANISHING) else label
    if label == 24:
        return 18 if around & (_ALIVE | 1 << VANISHING | 1 << 18) else label
    follows = 22 if label == 18 else label - 2  # 18, 20 and 22 chase each other round
    return follows if around >> follows & 1 else label
