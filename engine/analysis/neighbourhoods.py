"""What each cell sees: the 3×3 *block* around it, as the nine-bit number that rules go by."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.analysis.nearness import keys_of
from engine.analysis.things import Points, box_of
from engine.rules import Rule

_ROWS, _COLUMNS = np.array(np.divmod(range(9), 3)) - 1
_BITS = 1 << np.arange(9)


class Neighbourhoods(NamedTuple):
    """The blocks that are not empty, in several pictures, each in reading order.

    A cell's key is `(picture * height + y) * width + x`, once wide gaps have been closed up.
    """

    keys: NDArray[np.int64]
    blocks: NDArray[np.int64]
    width: int
    height: int


def neighbourhoods(pictures: list[Points], span: int = 2) -> Neighbourhoods:
    """Cells that are up to `span` apart stay as far apart as they were."""
    y, x = np.divmod(keys_of(np.concatenate(pictures)[:, :2], span), 2**32)
    width, height = int(x.max()) + span + 2, int(y.max()) + span + 2
    numbers = np.repeat(range(len(pictures)), [*map(len, pictures)])
    live = (numbers * height + y + 1) * width + x + 1
    keys, seers = np.unique(live[:, None] - (_ROWS * width + _COLUMNS), return_inverse=True)
    blocks = np.bincount(seers.ravel(), np.tile(_BITS, len(live))).astype(np.int64)
    return Neighbourhoods(keys, blocks, width, height)


def has_plain_neighbourhoods(phases: list[Points], rule: Rule) -> bool:
    """Whether blocks alone decide what happens, with no states, no B0 and no edge in sight."""
    if rule.states > 2 or not rule.has_table_without_b0:
        return False
    return not rule.grid or rule.world.grown(-1).contains(box_of(np.concatenate(phases)))
