"""What a command that leaves the cells alone does to a board's notes."""

from collections.abc import Iterable

from msgspec.structs import replace

from app.history.notes import Change, T, keyed
from app.protocol import commands
from app.protocol.errors import Code, RefusalError
from app.protocol.notes import Notes
from engine.annotations import Label, Viewpoint
from engine.geometry import PLANE


def change_for(command: commands.Noting, notes: Notes, generation: int) -> Change:
    if isinstance(command, commands.Notes):
        lines = filter(None, map(str.strip, "\n".join(command.comments or ()).splitlines()))
        name, author = (text and _one_line(text) for text in (command.name, command.author))
        return Change(name, author, None if command.comments is None else tuple(lines))
    if isinstance(command, commands.Remove):
        if not any(view.key == command.key for view in notes.viewpoints):
            _find(command.key, notes.labels)
        return Change(removed=(command.key,))
    fields = {
        name: value for name in command.FIELDS if (value := getattr(command, name)) is not None
    }
    fields |= {axis: _on_plane(fields[axis]) for axis in "xy" if axis in fields}
    if isinstance(command, commands.Viewpoint):
        fields |= {"span": None} if command.zoom else {}
        if command.key:
            return Change(
                altered_viewpoints=(replace(_find(command.key, notes.viewpoints), **fields),)
            )
        return Change(viewpoints=keyed([Viewpoint(**fields)]))
    old = _find(command.key, notes.labels).at(generation) if command.key else Label("", 0, 0)
    label = replace(old, **fields)
    label = replace(label, colour=label.colour or None, since=generation * any(label.track))
    return Change(altered_labels=(label,)) if command.key else Change(labels=keyed([label]))


def _find(key: str, things: Iterable[T]) -> T:
    if found := next((thing for thing in things if thing.key == key), None):
        return found
    raise RefusalError("that label or viewpoint is no longer on the board", Code.NOT_FOUND)


def _on_plane(position: int) -> int:
    if not PLANE.x <= position < PLANE.right:
        raise RefusalError("that is outside the board: it ends at ±2^62", Code.OFF_BOARD)
    return int(position)


def _one_line(text: str) -> str:
    return " ".join(text.split())
