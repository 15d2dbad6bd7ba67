"""Bounded boards, stepped 64 cells to a word."""
