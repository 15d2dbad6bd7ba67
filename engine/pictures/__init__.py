"""Patterns as PNG and GIF."""

from engine.pictures.motion import MAX_GIF_FRAMES, animation, filmstrip, loop_length
from engine.pictures.stills import UNFURLED_SIZE, icon_sheet, rows_of_bits, still

__all__ = [
    "MAX_GIF_FRAMES",
    "UNFURLED_SIZE",
    "animation",
    "filmstrip",
    "icon_sheet",
    "loop_length",
    "rows_of_bits",
    "still",
]
