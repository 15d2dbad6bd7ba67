"""What every numba kernel shares: the compiler's settings, its cache, and vectors."""
