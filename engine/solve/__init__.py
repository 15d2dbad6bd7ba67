"""Questions that run Life backwards, or ask for a pattern. docs/using/building.md describes them.

Solvers and kernels are loaded on first use, and not by importing these names.
"""

from engine.solve.answers import Answer, Result
from engine.solve.gliders import find_synthesis
from engine.solve.sat.completions import find_completion
from engine.solve.sat.parents import find_parent
from engine.solve.ships import find_ship

__all__ = ["Answer", "Result", "find_completion", "find_parent", "find_ship", "find_synthesis"]
