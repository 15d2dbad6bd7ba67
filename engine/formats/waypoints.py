"""The words of a LifeViewer script that move the view as the pattern plays.

`T 100` begins a waypoint that is reached at generation 100, and `PAUSE 2` one that is reached after
two seconds in which the pattern stands still. What a waypoint does not say stays as it was.
"""

from fractions import Fraction
from typing import Any

from msgspec.structs import replace

from engine.annotations.labels import MAX_LABEL, MAX_WAYPOINTS, Journey, Viewpoint, Waypoint
from engine.annotations.looks import Look

USUAL_GPS = 60
_FASTEST = 2**20
_LATEST, _LONGEST_PAUSE = 2**53, 3600  # a generation that a page can count to; and seconds


class Itinerary:
    def __init__(self) -> None:
        self._said: list[dict[str, Any]] = []  # of each waypoint
        self._generation = 0
        self._journey = Journey()

    @property
    def is_full(self) -> bool:
        return len(self._said) == MAX_WAYPOINTS

    @property
    def moves(self) -> bool:
        return any(self._journey.track) or any({"x", "y", "zoom"} & {*one} for one in self._said)

    def add(self, name: str, number: Fraction) -> bool:
        """Begin a waypoint, unless it would go back in time."""
        if name == "T" and self._generation < int(number) < _LATEST:
            self._generation, number = int(number), Fraction(0)
        elif name == "T" or not 0 <= number <= _LONGEST_PAUSE:
            return False
        self._said.append({"generation": self._generation, "seconds": float(number)})
        return True

    def aim(self, field: str, value: float | None) -> None:
        if value is not None:
            self._said[-1][field] = value

    def describe(self, name: str, word: str, number: Fraction | None, text: str | None) -> None:
        """`name` is followed by `word`, which may be a `number`, or else it is itself `text`."""
        said = self._said[-1]
        if text is not None:
            said["text"] = text[:MAX_LABEL]
        elif name == "THEME" and (look := Look.of_theme(word)):
            said["look"] = look
        elif name in ("LINEAR", "BEZIER"):
            said["linear"] = name == "LINEAR"
        elif name in ("GPS", "STEP") and number and number >= 1:
            count = min(int(number), _FASTEST)
            said["rate"] = count * USUAL_GPS if name == "STEP" else count

    def direct(self, name: str, numbers: list[Fraction]) -> None:
        """Take a word that is about the whole journey."""
        change: dict[str, Any] = {}
        match name, [*map(float, numbers)]:
            case "STOP" | "LOOP", [generation, *_] if 1 <= generation < _LATEST:
                change = {name.lower(): int(generation)}
            case "TRACK", [dx, dy, *_]:
                change = {"track": (dx, dy)}
            case "TRACKLOOP", [period, dx, dy, *_] if 1 <= period < _LATEST:
                change = {"track": (dx, dy), "loop": int(period)}
            case "TRACKBOX", [east, south, west, north, *_]:
                change = {"track": ((east + west) / 2, (south + north) / 2)}
        self._journey = replace(self._journey, **change)

    def journey(self, start: Viewpoint, middle: tuple[int, int]) -> Journey | None:
        """The script's positions count from the `middle` of the pattern."""
        waypoints, last = [], Waypoint(0, zoom=start.zoom)
        for said in self._said:
            fields: dict[str, Any] = {"text": "", **said}
            for axis, first, origin in zip("xy", (start.x, start.y), middle, strict=True):
                if axis in fields:
                    fields[f"d{axis}"] = fields.pop(axis) - (first - origin)
            waypoints.append(last := replace(last, **fields))
        journey = replace(self._journey, waypoints=tuple(waypoints))
        return None if journey == Journey() else journey
