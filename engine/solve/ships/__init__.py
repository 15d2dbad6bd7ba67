"""Finding spaceships and oscillators row by row, as in Eppstein's "Searching for Spaceships".

Each file begins with its part of the method, in this order: `question`, `strips`, `edges`, `plan`,
`stack`, `graphs`, `growing`, `walks`, `sharing`. The kernels are compiled on first use.
"""

from engine.solve.ships.question import MAX_PERIOD, MAX_WIDTH, find_ship

__all__ = ["MAX_PERIOD", "MAX_WIDTH", "find_ship"]
