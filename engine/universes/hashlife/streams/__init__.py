"""StreamLife, for glider streams that pass without touching. Begin with layers.py."""
