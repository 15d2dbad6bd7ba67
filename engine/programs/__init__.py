"""Programs made into Life patterns. docs/using/machines.md explains how."""

from engine.programs.computer import Computer, compile_program
from engine.programs.examples import EXAMPLES
from engine.programs.language import MAX_LINE, MAX_LINES, ProgramError
from engine.programs.reading import is_broken, next_line, place_of, signals_in, values_of

__all__ = [
    "EXAMPLES",
    "MAX_LINE",
    "MAX_LINES",
    "Computer",
    "ProgramError",
    "compile_program",
    "is_broken",
    "next_line",
    "place_of",
    "signals_in",
    "values_of",
]
