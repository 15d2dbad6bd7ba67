"""Two-state rules on a 3×3 block: births and survivals, MAP rules, and Wolfram's.

A block is a nine-bit number. Bit 3·row + column holds each cell, so the centre is bit 4.
"""

import base64
import re
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from engine.errors import LifeError
from engine.words import t, tn

# shapes[count][letter] holds every arrangement of neighbours with that name.
Shapes: TypeAlias = list[dict[str, set[int]]]

CENTRE = 0b000_010_000
MOORE = 0b111_101_111
HEXAGONAL = 0b110_101_011  # Golly's convention: no north-east or south-west neighbour
VON_NEUMANN = 0b010_101_010

_COMPASS = {"nw": 0, "n": 1, "ne": 2, "w": 3, "e": 5, "sw": 6, "s": 7, "se": 8}

# An example for each of Hensel's letters, up to four neighbours. Larger shapes are complements.
_EXAMPLES = {
    "0": "",
    "1c": "nw", "1e": "n",
    "2a": "nw n", "2c": "nw ne", "2e": "n w", "2i": "w e", "2k": "nw e", "2n": "ne sw",
    "3a": "nw n w", "3c": "nw ne sw", "3e": "n w e", "3i": "nw n ne", "3j": "n ne w",
    "3k": "n e sw", "3n": "nw ne w", "3q": "n ne sw", "3r": "nw w e", "3y": "nw e sw",
    "4a": "nw n ne w", "4c": "nw ne sw se", "4e": "n w e s", "4i": "nw ne w e",
    "4j": "n w e sw", "4k": "nw n e sw", "4n": "nw n ne sw", "4q": "n ne e sw",
    "4r": "nw n w e", "4t": "nw w e sw", "4w": "n ne w sw", "4y": "nw ne e sw",
    "4z": "ne w e sw",
}  # fmt: skip

# Callahan's letters for six neighbours, as in chemistry: ortho, meta and para. Each example lists
# places around the ring. The shapes of four and more are complements.
_RING = "n", "e", "se", "s", "w", "nw"
_HEXAGONAL_EXAMPLES = {
    "0": "", "1": "0", "2o": "01", "2m": "02", "2p": "03", "3o": "012", "3m": "013", "3p": "024",
}  # fmt: skip

_NEIGHBOURS = {"": MOORE, "h": HEXAGONAL, "v": VON_NEUMANN}
_HALF = r"(?:[0-9][-aceijkmnopqrtwyz]*)*"  # m, o and p are for hexagons
_SPELLINGS = [
    re.compile(spelling + "(?P<neighbours>[hv]?)")
    for spelling in (
        rf"b(?P<birth>{_HALF})(?:[/_]s?|s|(?=[hv]?$))(?P<survival>{_HALF})",
        rf"s(?P<survival>{_HALF})(?:[/_]b?|b|(?=[hv]?$))(?P<birth>{_HALF})",
        rf"(?P<birth>{_HALF})[/_]s(?P<survival>{_HALF})",
        rf"(?P<survival>{_HALF})[/_]b?(?P<birth>{_HALF})",
    )
]
_NEIGHBOURS_BY_MAP_LENGTH = {86: MOORE, 22: HEXAGONAL, 6: VON_NEUMANN}


class LifeLike(NamedTuple):
    """`table[block]` is 1 if the centre of that block is alive next."""

    name: str
    table: bytes
    neighbours: int


def _orientations(example: str) -> set[int]:
    cells = [divmod(_COMPASS[point], 3) for point in example.split()]
    blocks = set()
    for _ in range(4):
        cells = [(column, 2 - row) for row, column in cells]
        blocks.add(sum(1 << 3 * row + column for row, column in cells))
        blocks.add(sum(1 << 3 * column + row for row, column in cells))
    return blocks


def _hexagonal_orientations(example: str) -> set[int]:
    return {
        sum(1 << _COMPASS[_RING[(turn + way * int(place)) % 6]] for place in example)
        for turn in range(6)
        for way in (1, -1)
    }


def _shapes(neighbours: int, examples: dict[str, str], turned: Callable[[str], set[int]]) -> Shapes:
    most = neighbours.bit_count()
    shapes: Shapes = [{} for _ in range(most + 1)]
    for name, example in examples.items():
        count, letter, blocks = int(name[0]), name[1:], turned(example)
        shapes[most - count][letter] = {neighbours ^ block for block in blocks}
        shapes[count][letter] = blocks
    return shapes


SHAPES = _shapes(MOORE, _EXAMPLES, _orientations)
_HEXAGONAL_SHAPES = _shapes(HEXAGONAL, _HEXAGONAL_EXAMPLES, _hexagonal_orientations)


def _shapes_among(neighbours: int) -> Shapes:
    return _HEXAGONAL_SHAPES if neighbours == HEXAGONAL else SHAPES


def parse(name: str) -> LifeLike | None:
    """None if the name is of another family."""
    return _births_and_survivals(name) or _map(name) or _wolfram(name)


def for_many_states(name: str) -> str:
    """Golly reads a hexagonal MAP from the bottom row up, but from the top down if there are more
    than two states. This turns either spelling into the other."""
    if not (match := re.fullmatch(r"(?i)map([a-z0-9+/]{22})(?:==)?", name)):
        return name
    outcomes = np.unpackbits(np.frombuffer(base64.b64decode(match[1] + "=="), np.uint8))
    turned = np.packbits(outcomes.reshape(4, 8, 4).transpose(2, 1, 0))
    return "MAP" + base64.b64encode(turned.tobytes()).decode().rstrip("=")


def without_b0(table: bytes) -> tuple[bytes, bytes]:
    """Golly's emulation: when the background is alive, store the board's negative.

    The first table makes odd generations from even ones, and the second the reverse.
    """
    if not table[0]:
        return table, table
    negative = bytes(1 - alive for alive in table)
    stays_alive = table[-1]
    return (negative[::-1], negative[::-1]) if stays_alive else (negative, table[::-1])


def _births_and_survivals(name: str) -> LifeLike | None:
    match = next(filter(None, (spelling.fullmatch(name.lower()) for spelling in _SPELLINGS)), None)
    if match is None:
        return None
    neighbours = _NEIGHBOURS[match["neighbours"]]
    birth = _parse_half(match["birth"], neighbours, name)
    survival = _parse_half(match["survival"], neighbours, name)
    born, surviving = (_blocks_of(half, neighbours) for half in (birth, survival))
    table = bytes(
        block & neighbours in (surviving if block & CENTRE else born) for block in range(512)
    )
    halves = f"B{_spell(birth, neighbours)}/S{_spell(survival, neighbours)}"
    name = halves + match["neighbours"].upper()
    return LifeLike(name, table, neighbours)


def _map(name: str) -> LifeLike | None:
    """The outcomes in base64, for blocks whose cells are bits in reading order, highest first."""
    if not (match := re.fullmatch(r"(?i)map([a-z0-9+/]*)(?:==)?", name)):
        return None
    if not (neighbours := _NEIGHBOURS_BY_MAP_LENGTH.get(len(match[1]))):
        raise LifeError(
            t("bad rule {name}: MAP needs 6, 22 or 86 characters after it", name=repr(name[:40]))
        )
    packed = base64.b64decode(match[1] + "==")
    order = (6, 7, 8, 3, 4, 5, 0, 1, 2) if neighbours == HEXAGONAL else range(9)
    cells = [cell for cell in order if (neighbours | CENTRE) >> cell & 1]
    places = sum((np.arange(512) >> cell & 1) << bit for bit, cell in enumerate(reversed(cells)))
    table = np.unpackbits(np.frombuffer(packed, np.uint8))[places].tobytes()
    return LifeLike("MAP" + base64.b64encode(packed).decode().rstrip("="), table, neighbours)


def _wolfram(name: str) -> LifeLike | None:
    """A row's next generation is born in the row below it, and no cell dies."""
    if not (match := re.fullmatch(r"(?i)w([0-9]+)", name)):
        return None
    if (number := int(match[1])) % 2 or number > 254:
        raise LifeError(
            t("bad rule {name}: a Wolfram rule is an even number from 0 to 254", name=repr(name))
        )
    above = [int(f"{block & 7:03b}"[::-1], 2) for block in range(512)]
    table = bytes(bool(block & CENTRE or number >> above[block] & 1) for block in range(512))
    return LifeLike(f"W{number}", table, MOORE)


def _parse_half(text: str, neighbours: int, name: str) -> dict[int, set[str]]:
    """The letters that apply at each neighbour count."""
    half: dict[int, set[str]] = {}
    for digit, minus, letters in re.findall(r"(\d)(-?)(\D*)", text):
        count, chosen = int(digit), set(letters)
        if count > neighbours.bit_count():
            raise LifeError(
                tn(
                    "bad rule {name}: a cell cannot have {count} neighbour",
                    "bad rule {name}: a cell cannot have {count} neighbours",
                    count,
                    name=repr(name),
                )
            )
        if chosen and neighbours == VON_NEUMANN:
            raise LifeError(
                t(
                    "unsupported rule {name}: a von Neumann rule cannot have letters",
                    name=repr(name),
                )
            )
        every = set(_shapes_among(neighbours)[count])
        if chosen - every or (minus and not chosen):
            raise LifeError(
                t(
                    "bad rule {name}: {part} names no neighbourhood",
                    name=repr(name),
                    part=digit + minus + letters,
                )
            )
        half.setdefault(count, set()).update(chosen if chosen and not minus else every - chosen)
    return half


def _blocks_of(half: dict[int, set[str]], neighbours: int) -> set[int]:
    shapes = _shapes_among(neighbours)
    return {block for count in half for letter in half[count] for block in shapes[count][letter]}


def _spell(half: dict[int, set[str]], neighbours: int) -> str:
    """The shorter way. In a tie Golly lists the letters, and LifeViewer's hexagons the missing."""
    text = ""
    for count, chosen in sorted(half.items()):
        missing = set(_shapes_among(neighbours)[count]) - chosen
        ways = ["".join(sorted(chosen)), "-" + "".join(sorted(missing))]
        if chosen:
            shortest = min(reversed(ways) if neighbours == HEXAGONAL else ways, key=len)
            text += str(count) + (shortest if missing else "")
    return text
