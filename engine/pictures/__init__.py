"""Patterns as PNG and GIF."""

from engine.pictures.motion import MAX_GIF_FRAMES, animation, filmstrip
from engine.pictures.stills import icon_sheet, rows_of_bits, still

__all__ = ["MAX_GIF_FRAMES", "animation", "filmstrip", "icon_sheet", "rows_of_bits", "still"]
