"""Life as plainly as it can be written, to check the engine against."""

from collections import Counter


def step(cells, birth=(3,), survival=(2, 3), grid=None):
    around = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]
    neighbours = [(x + dx, y + dy) for x, y in cells for dx, dy in around]
    counts = Counter([place(x, y, grid) for x, y in neighbours] if grid else neighbours)
    candidates = (set(counts) | cells) - {None}
    return {cell for cell in candidates if counts[cell] in (survival if cell in cells else birth)}


def place(x, y, grid):
    """Where (x, y) lies on a (width, height, wraps) grid; None beyond a wall."""
    width, height, wraps = grid
    wrapped = (x + width // 2) % width - width // 2, (y + height // 2) % height - height // 2
    return wrapped if wraps or wrapped == (x, y) else None


def run(cells, generations, **rule):
    for _ in range(generations):
        cells = step(cells, **rule)
    return cells


def picture(text, x=0, y=0):
    """The cells marked O in rows that are parted by white space."""
    rows = enumerate(text.split())
    return {(x + i, y + j) for j, row in rows for i, mark in enumerate(row) if mark == "O"}


def normalised(cells):
    left, top = min((x for x, _ in cells), default=0), min((y for _, y in cells), default=0)
    if isinstance(cells, dict):
        return {(x - left, y - top): state for (x, y), state in cells.items()}
    return {(x - left, y - top) for x, y in cells}


GLIDER = picture(".O. ..O OOO")
R_PENTOMINO = picture(".OO OO. .O.")
ACORN = picture(".O..... ...O... OO..OOO")
DIEHARD = picture("......O. OO...... .O...OOO")
