"""Running machines under bgolly, and reading their lamps without the engine's help."""

from dataclasses import replace

import lifecast
from engine.circuits import throw
from tests.support.golly import bgolly


def rounded(generation, bits):
    return generation >> bits << bits


class Run:
    """A pattern that bgolly advances. Only the squares that are asked about are expanded."""

    def __init__(self, pattern):
        self.generation, self._file = 0, lifecast.encode(pattern, "mc")

    def to(self, generation):
        # bgolly's step is the largest power of two that divides the distance.
        for stop in sorted({rounded(generation, bits) for bits in (12, 6, 0)}):
            if stop > self.generation:
                self.generation, self._file = stop, bgolly(self._file, stop).encode()
        text = self._file.decode()
        self._nodes = [None]
        for line in text.splitlines():
            if line[0] in ".*$":
                self._nodes.append((3, line.split("$")))
            elif line[0].isdigit():
                level, *parts = map(int, line.split())
                self._nodes.append((level, parts))
        return self

    def has_cells_in(self, area):
        half = 2 ** (self._nodes[-1][0] - 1)
        return self._any(len(self._nodes) - 1, -half, 1 - half, *area)

    def lit(self, console):
        found = set()
        for lamp in console.lamps:
            age = self.generation - (lamp.since or self.generation)
            if age >= 0 and self.has_cells_in(
                (lamp.x + age // 4, lamp.y + age // 4, lamp.side, lamp.side)
            ):
                found.add(lamp.name)
        return found

    def _any(self, node, left, top, x, y, width, height):
        if not node:
            return False
        level, parts = self._nodes[node]
        side, half = 2**level, 2 ** (level - 1)
        if not (x - side < left < x + width and y - side < top < y + height):
            return False
        if level == 3:
            return any(
                mark == "*" and 0 <= left + i - x < width and 0 <= top + j - y < height
                for j, row in enumerate(parts)
                for i, mark in enumerate(row)
            )
        corners = [(left, top), (left + half, top), (left, top + half), (left + half, top + half)]
        return any(
            self._any(part, *corner, x, y, width, height)
            for part, corner in zip(parts, corners, strict=True)
        )


def with_switches(pattern, **settings):
    cells = pattern.cells
    for switch in pattern.annotations.console.switches:
        if switch.name in settings:
            change = throw(switch, cells, bool(settings[switch.name]))
            cells = cells.painted(change, True).painted(cells.within(change), False)
    return replace(pattern, cells=cells)
