"""Larger than Life: a byte for each cell, in tiles, with neighbours counted by running sums.

The kernels here are compiled on first use, so import these modules only where they are needed.
"""
