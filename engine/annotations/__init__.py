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

__all__ = [
    "MAX_ALL_LABELS",
    "MAX_LABEL",
    "MAX_LABELS",
    "MAX_VIEWPOINTS",
    "Annotations",
    "Console",
    "Label",
    "Opening",
    "Selection",
    "Switch",
    "Viewpoint",
]
