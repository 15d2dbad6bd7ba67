"""What gliders make when they collide. Begin with glider.py, and then synthesis.py."""

from engine.solve.gliders.synthesis import MAX_GLIDERS, MAX_SIDE, find_synthesis

__all__ = ["MAX_GLIDERS", "MAX_SIDE", "find_synthesis"]
