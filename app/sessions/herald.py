"""Tells a session's viewers all that is not in a frame: its status, and who did what."""

from app.sessions.log import SHARED_KINDS
from app.sessions.player import Player, Request
from app.sessions.presence import Presence
from app.sessions.status import page_status
from app.sessions.viewer import Viewer, as_text


class Herald:
    def __init__(self, presence: Presence) -> None:
        self._presence = presence
        self._status: dict[str, object] = {}

    def greet(self, viewer: Viewer) -> None:
        viewer.tell({"type": "welcome", "who": viewer.number, "edits": viewer.can_edit})
        if self._status:
            viewer.tell(self._status)

    def tell_status(self, player: Player, saving: bool) -> None:
        if (status := page_status(player, saving)) != self._status:
            self._status = status
            self._tell_everyone(status)

    def tell_presence(self, now: float) -> None:
        for message in self._presence.news(now):
            self._tell_everyone(message)

    def announce(self, request: Request | None, event: str) -> None:
        if request is None:
            self._tell_everyone({"type": "notice", "text": event})
        elif event in SHARED_KINDS or event == "rewind":
            about = {"who": request.who, "name": request.name, "left": str(request.left_generation)}
            self._tell_everyone({"type": "event", "event": event, **about})

    def _tell_everyone(self, message: dict[str, object]) -> None:
        text = as_text(message)
        for viewer in self._presence.viewers:
            viewer.link.send(text)
