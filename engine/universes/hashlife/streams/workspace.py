"""What the kernels of this folder work with, beside the store."""

from typing import NamedTuple

import numba
import numpy as np
from numpy.typing import NDArray

from engine.cells.quadtree.nodes import ROOT_LEVEL
from engine.kernels.compiler import inline
from engine.kernels.simd import aligned_zeros
from engine.rules import LIFE
from engine.universes.hashlife.descent import OutOfFuelError
from engine.universes.hashlife.evolve import Stepper, new_stepper
from engine.universes.logic import Logic


class Workspace(NamedTuple):
    base: int  # the level at which layers are merged. At least 9, so that gliders cross a leaf.
    fuel: NDArray[np.int64]  # plain HashLife's
    logic: Logic
    tiles: NDArray[np.uint64]  # three of them
    ring: NDArray[np.uint8]  # a set of lanes, twice over
    pieces: NDArray[np.uint32]  # the 8×8 of a window
    futures: NDArray[np.uint32]  # of the nine and the four, for each level and layer


def new_workspace(base: int, stepper: Stepper) -> Workspace:
    return Workspace(
        base,
        stepper.descent.fuel,
        stepper.tiles.logic,
        aligned_zeros((3 * 64,), np.uint64),
        np.zeros(2 * 128, np.uint8),
        np.zeros(8 * 8, np.uint32),
        np.zeros((ROOT_LEVEL + 2, 2, 9 + 4), np.uint32),
    )


WORKSPACE = numba.typeof(new_workspace(0, new_stepper(LIFE)))


@inline
def burn(space: Workspace, fuel: int) -> None:
    """Only for finished work, which is remembered, so that a retry always gets further."""
    space.fuel[0] -= fuel
    if space.fuel[0] < 0:
        raise OutOfFuelError
