"""A watcher's side of a replay. They keep their seat at the live board meanwhile."""

from app.protocol import messages
from app.protocol.incoming import decoder_for
from app.protocol.replay import Seek
from app.session.replay import Replay
from app.session.session import Session
from app.session.viewer import Viewer
from app.web.websocket.conversation import Conversation, Incoming
from app.web.websocket.wire import Wire


class _Away:
    """The `Link` of a kept seat. It hears nothing, but what ends the live board ends the replay."""

    def __init__(self, link: Wire) -> None:
        self.close = link.close

    def send(self, message: bytes | str) -> None:
        pass


class ReplayConversation(Conversation):
    _incoming = decoder_for(Incoming | Seek)

    def __init__(self, link: Wire, replay: Replay, live: Session) -> None:
        super().__init__(link, Viewer(link, can_edit=False), replay, scratch=False)
        self._replay, self._live, self._seat = replay, live, Viewer(_Away(link), can_edit=False)

    def _listen(self) -> None:
        self._live.join(self._seat)
        try:
            super()._listen()
        finally:
            self._live.leave(self._seat)

    def _handle(self, message: Incoming | Seek) -> None:
        match message:
            case Seek():
                self._replay.seek(message)
                self._slow_down()
            case messages.Hello():
                self._live.rename(self._seat, message.name)
            case _:
                super()._handle(message)
