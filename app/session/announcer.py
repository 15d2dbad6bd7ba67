"""Tells a session's viewers all that is not in a frame: its status, and who did what."""

from typing import Any

import msgspec

from app.protocol.replies import Notes, Readings
from app.session.presence import Presence
from app.session.viewer import Viewer, as_text
from engine.annotations import recalled

_PARTS_OF_NOTES = {
    "notes": ("name", "author", "comments"),
    "labels": ("labels", "viewpoints", "opening", "console"),
}
_FOR_OTHERS = {"source": None}  # only a copy's owner is known to have had its original's link


class Announcer:
    def __init__(self, presence: Presence) -> None:
        self.presence = presence
        self._status: dict[str, object] = {}
        self._notes = Notes()
        self._about_notes: dict[str, str] = {}  # the last message of each type, as text
        self._readings: Readings | None = None

    def greet(self, viewer: Viewer) -> None:
        for_owner = {"id": viewer.owners_link} if viewer.owners_link else {}
        viewer.tell(
            {"type": "welcome", "who": viewer.number, "edits": viewer.can_edit, **for_owner}
        )
        if self._status:
            viewer.tell(self._status if viewer.owners_link else self._status | _FOR_OTHERS)
        for text in self._about_notes.values():
            viewer.link.send(text)
        if self._readings:
            viewer.tell(_as_message(self._readings))

    def tell_status(self, status: dict[str, object]) -> None:
        if status != self._status:
            self._status, whole, text = status, as_text(status), as_text(status | _FOR_OTHERS)
            for viewer in self.presence.viewers:
                viewer.link.send(whole if viewer.owners_link else text)

    def tell_notes(self, notes: Notes) -> None:
        """In two parts, since either may be long. A board that never had any hears nothing."""
        old, self._notes = self._notes, notes
        for kind, fields in _PARTS_OF_NOTES.items() if notes is not old else ():
            if any(getattr(notes, field) != getattr(old, field) for field in fields):
                self._about_notes[kind] = text = as_text(
                    {"type": kind, **_for_pages(notes, fields)}
                )
                for viewer in self.presence.viewers:
                    viewer.link.send(text)

    def tell_readings(self, readings: Readings | None) -> None:
        if readings != self._readings:
            self._readings = readings
            if readings:
                self.tell_everyone(_as_message(readings))

    def tell_presence(self, now: float) -> None:
        for message in self.presence.news(now):
            self.tell_everyone(message)

    def tell_notice(self, text: str) -> None:
        self.tell_everyone({"type": "notice", "text": text})

    def tell_everyone(self, message: dict[str, object]) -> None:
        text = as_text(message)
        for viewer in self.presence.viewers:
            viewer.link.send(text)


def _for_pages(notes: Notes, fields: tuple[str, ...]) -> dict[str, Any]:
    found = {field: msgspec.to_builtins(getattr(notes, field)) for field in fields}
    views = filter(None, [found.get("opening", {}).get("view")])
    for thing in [*found.get("labels", ()), *found.get("viewpoints", ()), *views]:
        thing |= {name: str(thing[name]) for name in ("x", "y", "since") if name in thing}
    _recall_our_words(found, notes)
    return found


def _recall_our_words(found: dict[str, Any], notes: Notes) -> None:
    if "name" in found:
        found |= {"name": recalled(notes.name), "comments": list(map(recalled, notes.comments))}
    elif notes.console:
        for label in found["labels"]:
            label["text"] = recalled(label["text"], on=notes.console.kind)
        for view in filter(None, [*found["viewpoints"], found["opening"].get("view")]):
            view["name"] = recalled(view["name"])


def _as_message(readings: Readings) -> dict[str, object]:
    return {"type": "readings", **msgspec.to_builtins(readings)}
