"""What gliders do when they meet things, worked out by running them. Begin with glider.py.

synthesis.py builds an object from gliders. For someone who builds by hand, parts.py and lanes.py
say where a part works, verdicts.py what comes of placing a piece, and encounters.py what could.
"""

from engine.solve.gliders.encounters import every_collision, repeats
from engine.solve.gliders.glider import Glider
from engine.solve.gliders.lanes import Place, lanes_for
from engine.solve.gliders.synthesis import MAX_GLIDERS, MAX_SIDE, find_synthesis
from engine.solve.gliders.verdicts import verdict_on

__all__ = [
    "MAX_GLIDERS",
    "MAX_SIDE",
    "Glider",
    "Place",
    "every_collision",
    "find_synthesis",
    "lanes_for",
    "repeats",
    "verdict_on",
]
