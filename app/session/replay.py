"""One watcher's own session, which plays a recording of another."""

from app.protocol.replay import Seek
from app.session.answers import Answers
from app.session.board import OpenBoard
from app.session.replay_player import ReplayPlayer
from app.session.session import Session


class _ReplayBoard(OpenBoard):
    player: ReplayPlayer

    def _new_player(self, answers: Answers) -> ReplayPlayer:
        return ReplayPlayer(self._document, answers, self._host.tenancy, self._announcer)

    def _use_spare_time(self) -> None:
        """Not for a reel, since the scrubber has to be moved along with the frames."""


class Replay(Session):
    _board: _ReplayBoard
    _kind_of_board = _ReplayBoard

    def seek(self, seek: Seek) -> None:
        self._scheduler.post(lambda: self._board.player.seek(seek))
