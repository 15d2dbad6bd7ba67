"""The neighbourhoods of Larger than Life, each as a square of weights around the cell."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from engine.errors import LifeError, LimitError

Weights: TypeAlias = NDArray[np.int32]

MOORE, TRIANGULAR, GAUSSIAN, CUSTOM, WEIGHTED = "MLG@W"
_LONGEST_RANGE = 500
_SHORTER_RANGES = {TRIANGULAR: 250, GAUSSIAN: 50}
# The weight of the cell at (x, y) from the middle, for range r.
_SHAPES: dict[str, Callable[[Any, Any, int], Any]] = {
    MOORE: lambda x, y, r: True,
    "N": lambda x, y, r: abs(x) + abs(y) <= r,  # von Neumann
    "C": lambda x, y, r: x * x + y * y <= r * r + r,  # circular
    "2": lambda x, y, r: x * x + y * y <= r * r,  # Euclidean
    "B": lambda x, y, r: (x + y) % 2 == 1,  # checkerboard
    "D": lambda x, y, r: (x + y) % 2 == 0,  # aligned checkerboard
    "+": lambda x, y, r: x * y == 0,  # cross
    "X": lambda x, y, r: abs(x) == abs(y),  # saltire
    "*": lambda x, y, r: (x * y == 0) | (abs(x) == abs(y)),  # star
    "#": lambda x, y, r: (abs(x) == 1) | (abs(y) == 1),  # hash
    "H": lambda x, y, r: abs(x - y) <= r,  # hexagonal
    "A": lambda x, y, r: (x * y == 0) | (x == y),  # asterisk
    "3": lambda x, y, r: np.where(np.maximum(x, y) > 0, x == y, x * y == 0),  # tripod
    TRIANGULAR: lambda x, y, r: (abs(y) <= r) & (abs(x) + abs(y) <= 2 * r + (y < 0)),
    GAUSSIAN: lambda x, y, r: (r + 1 - abs(x)) * (r + 1 - abs(y)),
}
_SPELLING = re.compile(
    r"(?P<letter>[@W])(?P<digits>[0-9A-F]*)(?:,(?P<states>[0-9A-F]*))?(?P<tiling>[HL]?)"
)


class Neighbourhood(NamedTuple):
    letter: str
    range: int
    digits: str = ""
    state_weights: tuple[int, ...] = (0, 1)  # any later state weighs nothing
    # Then the weights are upside down where x + y is odd, counting from a grid's top left.
    is_triangular: bool = False

    @property
    def reach(self) -> int:
        """How many cells away a neighbour can be."""
        return self.range * (2 if self.letter == TRIANGULAR else 1)

    def weights(self) -> Weights:
        """As [y, x]. The middle has whichever weight keeps the shape simple."""
        side = 2 * self.reach + 1
        if self.letter == WEIGHTED:
            return _signed_numbers(self.digits, side * side).reshape(side, side)
        if self.letter == CUSTOM:
            bits = np.unpackbits(np.frombuffer(bytes.fromhex(self.digits), np.uint8))
            return np.insert(bits, len(bits) // 2, 0).astype(np.int32).reshape(side, side)
        steps = np.arange(side, dtype=np.int32) - self.reach
        shape = _SHAPES[self.letter](steps, steps[:, None], self.range)
        return np.broadcast_to(shape, (side, side)).astype(np.int32)


def parse(text: str, range_: int, states: int) -> Neighbourhood:
    """What follows the N, in capitals."""
    longest = _SHORTER_RANGES.get(text, _LONGEST_RANGE)
    if not 1 <= range_ <= longest:
        kind = LimitError if range_ else LifeError
        raise kind(f"the range must be from 1 to {longest}")
    if text in _SHAPES:
        return Neighbourhood(text, range_, is_triangular=text == TRIANGULAR)
    if not (match := _SPELLING.fullmatch(text)):
        letters = " ".join(_SHAPES)
        raise LifeError(f"after N comes one of {letters}, or else @ or W with hexadecimal digits")
    letter, digits, state_digits, tiling = match.groups()
    area = (2 * range_ + 1) ** 2
    lengths = (area, 2 * area) if letter == WEIGHTED else (area // 4,)
    if len(digits) not in lengths:
        needed = " or ".join(map(str, lengths))
        raise LifeError(f"N{letter} needs {needed} digits at range {range_}, not {len(digits)}")
    neighbourhood = Neighbourhood(letter, range_, digits, is_triangular=tiling == TRIANGULAR)
    if state_digits is None:
        return neighbourhood
    if letter != WEIGHTED or len(state_digits) != states:
        raise LifeError(f"state weights go only with NW, and need a digit for all {states} states")
    return neighbourhood._replace(state_weights=tuple(int(digit, 16) for digit in state_digits))


def _signed_numbers(digits: str, count: int) -> Weights:
    """Each has one digit or two, and its highest bit for a minus sign."""
    width = len(digits) // count
    numbers = np.array([int(digits[at : at + width], 16) for at in range(0, len(digits), width)])
    minus = 1 << 4 * width - 1
    return np.where(numbers < minus, numbers, minus - numbers).astype(np.int32)
