"""Questions that run Life backwards, or ask for a pattern. docs/solve.md describes them.

Solvers and kernels are loaded on first use, and not by importing these names.
"""

from engine.solve.answers import Answer

__all__ = ["Answer"]
