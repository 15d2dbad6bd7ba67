"""What people put on a board besides cells: labels, viewpoints, and a machine's controls."""

from engine.annotations.annotations import Annotations, Selection
from engine.annotations.console import Console, Switch
from engine.annotations.labels import (
    MAX_ALL_LABELS,
    MAX_LABEL,
    MAX_LABELS,
    MAX_VIEWPOINTS,
    Label,
    Opening,
    Viewpoint,
)
from engine.annotations.looks import OUR_PALETTES, PALETTES, Colouring, Look
from engine.annotations.phrasebook import recalled
from engine.annotations.program import Latch, Program, Signal

__all__ = [
    "MAX_ALL_LABELS",
    "MAX_LABEL",
    "MAX_LABELS",
    "MAX_VIEWPOINTS",
    "OUR_PALETTES",
    "PALETTES",
    "Annotations",
    "Colouring",
    "Console",
    "Label",
    "Latch",
    "Look",
    "Opening",
    "Program",
    "Selection",
    "Signal",
    "Switch",
    "Viewpoint",
    "recalled",
]
