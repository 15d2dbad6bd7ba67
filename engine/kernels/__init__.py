"""What every numba kernel shares: the compiler settings, vectors, and rules as logic."""
