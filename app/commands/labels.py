"""Labels and viewpoints, which are known by their keys."""

from collections.abc import Iterable
from typing import Annotated, Any, ClassVar, TypeAlias

from msgspec import Meta
from msgspec.structs import replace

from app.commands.kinds import (
    Noting,
)
from app.history.notes import Change, T, keyed
from app.protocol import replies
from app.protocol.errors import Code, RefusalError
from app.protocol.incoming import Integer
from app.protocol.limits import MAX_ID
from engine import annotations
from engine.annotations import MAX_LABEL
from engine.geometry import PLANE
from engine.words import t

Pace: TypeAlias = Annotated[float, Meta(ge=-500, le=500)]
Key: TypeAlias = Annotated[str, Meta(min_length=1, max_length=MAX_ID, description="From the notes")]
Wording: TypeAlias = Annotated[
    str, Meta(min_length=1, max_length=MAX_LABEL, pattern=r"^[^\x00-\x09\x0b-\x1f]*$")
]


class Placed(Noting, kw_only=True):
    FIELDS: ClassVar[tuple[str, ...]]  # a new one needs the first three

    key: Key | None = None
    x: Integer | None = None
    y: Integer | None = None
    zoom: Annotated[float, Meta(ge=2**-60, le=64, description="Pixels a cell")] | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.key and any(getattr(self, name) is None for name in self.FIELDS[:3]):
            raise ValueError(
                t("Give `{field}`, `x` and `y`, or else a `key`", field=self.FIELDS[0])
            )

    def _given(self) -> dict[str, Any]:
        given = {name: value for name in self.FIELDS if (value := getattr(self, name)) is not None}
        return given | {axis: _on_plane(given[axis]) for axis in "xy" if axis in given}


class Label(Placed):
    """Put text on the board, or change the label with this `key`. An empty `colour` is plain."""

    FIELDS = "text", "x", "y", "zoom", "size", "colour", "track"

    text: Wording | None = None
    size: Annotated[float, Meta(ge=4, le=128)] | None = None
    colour: Annotated[str, Meta(pattern="^(#[0-9a-f]{6})?$", max_length=7)] | None = None
    track: Annotated[tuple[Pace, Pace], Meta(description="Cells a generation")] | None = None

    def change(self, notes: replies.Notes, generation: int) -> Change:
        given, blank = self._given(), annotations.Label("", 0, 0)
        label = replace(
            _find(self.key, notes.labels).at(generation) if self.key else blank, **given
        )
        label = replace(label, colour=label.colour or None, since=generation * any(label.track))
        return Change(altered_labels=(label,)) if self.key else Change(labels=keyed([label]))


class Viewpoint(Placed):
    """Name a place to look at, or change the one with this `key`."""

    FIELDS = "name", "x", "y", "zoom"

    name: Wording | None = None

    def change(self, notes: replies.Notes, generation: int) -> Change:
        given = self._given()
        if self.zoom:
            given["span"] = None  # which would come before it
        if self.key:
            return Change(altered_viewpoints=(replace(_find(self.key, notes.viewpoints), **given),))
        return Change(viewpoints=keyed([annotations.Viewpoint(**given)]))


class Remove(Noting):
    """Take away a label or a viewpoint."""

    key: Key

    def change(self, notes: replies.Notes, generation: int) -> Change:
        if not any(view.key == self.key for view in notes.viewpoints):
            _find(self.key, notes.labels)
        return Change(removed=(self.key,))


def _find(key: str, things: Iterable[T]) -> T:
    if found := next((thing for thing in things if thing.key == key), None):
        return found
    raise RefusalError(t("that label or viewpoint is no longer on the board"), Code.NOT_FOUND)


def _on_plane(position: int) -> int:
    if not PLANE.x <= position < PLANE.right:
        raise RefusalError(t("that is outside the board: it ends at ±2^62"), Code.OFF_BOARD)
    return int(position)
