"""The field: a bitmap that is wide enough for any soup, of which only what changes costs time.

It is cut into upright *strips* of 24 cells, a word to a row, and those into *tiles* of 24 rows.
Each strip's tiles start half a tile lower than the last's, like bricks, so a tile has six
neighbours and not eight. With a *halo* of four cells from them, a tile is a *window* of 32×32.
Even and odd rows are kept in separate *planes*, so that a window is two vectors, each of which is
the other's north and south.

A field is one numpy record, which kernels pass around as a single pointer.
"""

import mmap
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
from numba import from_dtype, int64, uint64

from engine.kernels.compiler import inline, kernel
from engine.kernels.simd import add_lanes, equal, load, ones_by_lane, pick, regroup, save, top_bits
from engine.rules import Rule
from engine.universes.logic import CIRCUIT, FIRST_GATE_WIRE, LIVE_WIRE, logic_of

Field: TypeAlias = Any
Rows: TypeAlias = Any  # a vector of a window's even rows, or of its odd ones

TILE, HALO = 24, 4
PAIRS = TILE // 2  # a tile's words in each plane
INSIDE = (2**TILE - 1) << HALO  # the bits of a word that are its own cells
_SIDE = 192  # tiles
STRIP = _SIDE * PAIRS + PAIRS // 2
PLANE = _SIDE * STRIP + 64  # padded, so that the planes do not compete for lines of the cache
TILES = _SIDE * STRIP // PAIRS
CENTRE = _SIDE // 2 * (STRIP + PAIRS) // PAIRS
# Life this near the edge has reached the rim. It cannot cross the rest before that is noticed.
_RIM = 5 * TILE

# Two layers take turns to hold the present. The third gathers all that has been alive.
LAYER = 2 * PLANE
ENVELOPE = 2 * LAYER

# What to add to a tile's number for itself, then north, south, north-west, south-west and so on.
AROUND = (0, -1, 1, -_SIDE - 1, -_SIDE, _SIDE, _SIDE + 1)

_MAX_WIRES = 256  # no decision diagram of nine cells has as many
WIRE = 32

_FIELD = np.dtype(
    [
        ("cells", np.uint32, 3 * LAYER),
        ("wires", np.uint32, _MAX_WIRES * WIRE),
        ("gates", np.uint32, (_MAX_WIRES, 3)),
        ("outcomes", np.int64, (2, 9)),
        ("kind", np.int64),
        ("gate_count", np.int64),
        ("is_fertile", np.int64),  # whether fewer than three neighbours can give birth
        ("present", np.int64),  # where that layer starts
        ("generation", np.int64),
        ("clock", np.int64),  # counts passes, and is never reset
        ("called_at", np.int64),  # the clock in the first pass of the last call to `advance`
        ("work", np.int64),  # tiles stepped
        ("population", np.int64),
        ("hash", np.uint64),
        ("is_at_rim", np.int64),
        # Lists of tiles: `stirred` by a change in the last call, `used` since the field was
        # cleared, and `awake` in the last pass. Of those, the ones that `changed` have `edges`.
        ("stirred_count", np.int64),
        ("used_count", np.int64),
        ("awake_count", np.int64),
        ("changed_count", np.int64),
        ("edges", np.uint64, 2 * TILES),
        ("changed", np.uint32, 2 * TILES),
        ("stirred", np.uint32, TILES),
        ("awake", np.uint32, TILES),
        ("used", np.uint32, TILES),
        # For each tile.
        ("hashes", np.uint64, TILES),
        ("stirred_at", np.int64, TILES),  # since when it may have had life, in that call
        ("populations", np.int32, TILES),
        ("is_asleep", np.uint8, TILES),
        ("is_used", np.uint8, TILES),
    ],
    align=True,
)
FIELD = from_dtype(_FIELD)
FIELD_BYTES = _FIELD.itemsize

_SPARSE_BLOCKS = [block for block in range(512) if block.bit_count() < 3 and not block & 0b10000]
_logic_of = lru_cache(maxsize=16)(logic_of)
_OWN_ROWS = np.array([INSIDE] * PAIRS + [0] * 4, np.uint32)
_SALTS = np.random.PCG64(0).random_raw(16) | np.uint64(1)


def new_record(dtype: np.dtype[Any]) -> Any:
    """Zeros. Few of its pages are ever touched, and numpy would have the system clear them all."""
    return np.frombuffer(mmap.mmap(-1, dtype.itemsize, access=mmap.ACCESS_COPY), dtype)[0]


def new_field(rule: Rule) -> Field:
    field, logic = new_record(_FIELD), _logic_of(rule)
    field["kind"], program = logic.kind, logic.program[0]
    field["is_fertile"] = any(rule.table[block] for block in _SPARSE_BLOCKS)
    field["is_asleep"] = True
    if logic.kind == CIRCUIT:
        assert FIRST_GATE_WIRE + len(program) <= _MAX_WIRES
        field["gate_count"], field["gates"][: len(program)] = len(program), WIRE * program
        field["wires"].reshape(-1, WIRE)[LIVE_WIRE] = 2**32 - 1
    else:
        field["outcomes"] = program
    return field


@inline
def corner_of(tile: int) -> tuple[int, int]:
    strip, pair = divmod(uint64(PAIRS * tile), uint64(STRIP))
    return TILE * int64(strip), 2 * int64(pair)


@inline
def word_of(strip: int, y: int) -> int:
    return (y & 1) * PLANE + strip * STRIP + (y >> 1)


@inline
def is_on_rim(tile: int) -> bool:
    x, y = corner_of(tile)
    return min(x, y) < _RIM or max(x, y) >= _SIDE * TILE - _RIM


@inline
def rows_of(field: Field, layer: int, tile: int) -> tuple[Rows, Rows]:
    """A tile's own cells, in the first twelve lanes."""
    at, own = layer + PAIRS * tile, load(_OWN_ROWS, 0, 16)
    return load(field.cells, at, 16) & own, load(field.cells, at + PLANE, 16) & own


@inline
def save_rows(field: Field, layer: int, tile: int, even: Rows, odd: Rows) -> None:
    save(field.cells, layer + PAIRS * tile, pick(even, even, 0, PAIRS))
    save(field.cells, layer + PAIRS * tile + PLANE, pick(odd, odd, 0, PAIRS))


@inline
def lanes_with(rows: Rows, bits: int) -> int:
    return top_bits(equal(rows & bits, 0)) ^ uint64(0xFFFF)


@inline
def edges_of(rows: Rows) -> int:
    """Sixteen bits each for the lanes that have any cell, one in the west, and one in the east."""
    west, east = lanes_with(rows, 0x0000_00F0), lanes_with(rows, 0x0F00_0000)
    return lanes_with(rows, INSIDE) | west << uint64(16) | east << uint64(32)


@inline
def scrambled(number: int) -> int:
    mixed = uint64(number) * uint64(0x9E37_79B9_7F4A_7C15)
    mixed = (mixed ^ mixed >> uint64(32)) * uint64(0xD6E8_FEB8_6659_FD93)
    return mixed ^ mixed >> uint64(32)


@inline
def use(field: Field, tile: int) -> None:
    if not field.is_used[tile]:
        field.is_used[tile], field.used[field.used_count] = 1, tile
        field.used_count += 1


@inline
def measure(field: Field, tile: int) -> None:
    """Bring the field's population and hash up to date with one tile."""
    even, odd = rows_of(field, field.present, tile)
    population = add_lanes(ones_by_lane(even) + ones_by_lane(odd))
    first, second = regroup(even, 64) * load(_SALTS, 0, 8), regroup(odd, 64) * load(_SALTS, 8, 8)
    content = add_lanes((first ^ first >> 32) + (second ^ second >> 29))
    digest = scrambled(content + uint64(tile)) if population else uint64(0)
    field.population += int64(population) - field.populations[tile]
    field.hash += digest - field.hashes[tile]
    field.populations[tile], field.hashes[tile] = population, digest
    use(field, tile)
    field.is_at_rim |= is_on_rim(tile)


@inline
def disturb(field: Field, tile: int) -> None:
    """Have the next pass step a tile, and the neighbours that its cells can reach."""
    even, odd = rows_of(field, field.present, tile)
    edges = edges_of(even | odd)
    if edges:
        field.changed[field.changed_count], field.edges[field.changed_count] = tile, edges
        field.changed_count += 1


@kernel((FIELD, uint64))
def admit(field: Field, tile: int) -> None:
    """Take notice of cells that were written into a tile."""
    measure(field, tile)
    disturb(field, tile)


@inline
def erase(field: Field, tile: int) -> None:
    nothing = load(_OWN_ROWS, 0, 16) & 0
    for layer in (0, LAYER, ENVELOPE):
        save_rows(field, layer, tile, nothing, nothing)
    field.population -= field.populations[tile]
    field.hash -= field.hashes[tile]
    field.populations[tile] = field.hashes[tile] = 0


@kernel((FIELD,))
def clear(field: Field) -> None:
    for tile in field.used[: field.used_count]:
        erase(field, tile)
        field.is_used[tile] = 0
    field.used_count = field.changed_count = field.generation = field.is_at_rim = field.work = 0
