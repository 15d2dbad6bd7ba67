"""Boards that keep a byte for each cell: those with many states, and the rarer grids.

The kernels here are compiled on first use, so import these modules only where they are needed.
"""
