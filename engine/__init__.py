"""Life itself. Begin with pattern.py. Programs use the names that `lifecast` gives them."""
