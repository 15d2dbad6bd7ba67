"""Oscillators that stand side by side, each remembered by itself. Begin with film.py."""
