"""Sets of cells as quadtrees in which equal parts are stored once."""
