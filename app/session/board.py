"""An open board: its parts, and what one turn does with them. One thread at a time owns it."""

import logging
import math
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import nullcontext, suppress
from contextvars import copy_context
from time import monotonic

from app.history.checkpoints import Pieces
from app.history.document import Document
from app.history.records import COPIES_IN_TRANSIT, Records
from app.history.saver import Saver
from app.protocol.errors import Code, RefusalError
from app.protocol.refusals import refusal_for
from app.session import descriptions
from app.session.announcer import Announcer
from app.session.answers import Answers
from app.session.frames import Frames
from app.session.graph_filler import GraphFiller
from app.session.host import Host
from app.session.player import Player
from app.session.presence import Presence
from app.session.queries import Needs, Queries
from app.session.reel_player import ReelPlayer
from app.session.requests import Request
from app.session.scheduler import Demand, Scheduler
from app.session.states import BoardState
from app.session.viewer import Viewer
from engine.errors import LifeError
from engine.supervisor import telling

logger = logging.getLogger(__name__)

_REST_AFTER = 10
_PAUSE_AFTER_FAILURE = 0.25
# A short replay is not shown, since the board would flicker through its past.
_HIDDEN_FOR = {BoardState.REWINDING: 0.3, BoardState.APPLYING: 2.3, BoardState.REPLAYING: 2.3}
# Collecting a larger board's garbage takes too long for the ticker, which many boards share.
_LARGEST_LIGHT_BOARD = 2**25
_BYTES_A_SESSION, _BYTES_AN_ENTRY = 2**18, 320


def restarting() -> RefusalError:
    return RefusalError("the board is restarting: try again", Code.RESTARTING)


class OpenBoard:
    """The scheduler's `Work`."""

    def __init__(
        self, host: Host, scheduler: Scheduler, records: Records, presence: Presence
    ) -> None:
        self.ending: RefusalError | None = None
        self.is_idle = False
        self._host, self._scheduler, self._presence = host, scheduler, presence
        self._document = document = Document(records, self._in_background)
        store = records.store
        self._saver = Saver(records, store, host.writers, scheduler.post) if store else None
        self._announcer, self.frames = Announcer(presence), Frames(document)
        self.player = Player(document, Answers(document, self._saver, self.frames, self._announcer))
        self.queries, self.graph_filler = Queries(document), GraphFiller(document)
        self._motion = self.player.motion
        self._reel_player = ReelPlayer(document, self._motion, self.frames)
        self._saved = document.head.tick, document.head.playing
        self._moment = document.timeline.now
        self._rest_due, self._not_before = monotonic() + _REST_AFTER, 0.0
        self._behind_since = monotonic()

    @property
    def is_over(self) -> bool:
        return self.ending is not None

    def admit(self, viewer: Viewer) -> None:
        self._presence.join(viewer)
        self._announcer.greet(viewer)
        self.frames.want()

    def take(self, request: Request) -> None:
        self.player.add(request)
        self.graph_filler.renew()

    def end(self, reason: RefusalError) -> None:
        self.ending = self.ending or reason

    def rest(self) -> None:
        """Give back the memory that only serves speed."""
        if self.is_over:
            return
        self._rest_due = math.inf
        self.graph_filler.stop()
        self._document.timeline.checkpoints.forget_recent()
        with suppress(LifeError):  # even moving out takes some
            self._document.timeline.universe.rest()

    def next_due(self) -> float:
        saving = self._saver.next_due if self._saver else math.inf
        if self._reel_player.reel:
            self.is_idle = False
            return min(self._motion.clock.due, self._presence.next_due, saving)
        playing = 0 if self._is_filling_graph else self.player.next_due(self._is_watched)
        self.is_idle = playing == math.inf and (self._saver is None or self._saver.is_clean)
        due = min(playing, self._frames_due(), self._presence.next_due, self._rest_due)
        return max(min(due, saving), self._not_before)

    def demand(self) -> Demand:
        if self._reel_player.reel or self.player.has_command_ready:
            return Demand.ANSWERS
        if self._motion.next_due(self._is_watched) > monotonic():
            return Demand.ENDLESS if self._is_filling_graph else Demand.ANSWERS
        return Demand.ENDLESS if self._motion.is_working else Demand.BEAT

    def is_light(self) -> bool:
        if self._reel_player.reel:
            return True
        is_small = self._document.timeline.universe.memory <= _LARGEST_LIGHT_BOARD
        has_work = self.player.has_command_ready or self._is_filling_graph
        is_well = not (self.ending or self._motion.problem)
        return (
            self._is_watched and is_small and is_well and not has_work and self._motion.only_steps
        )

    def take_trivial_turn(self) -> float | None:
        """Play on from a reel, unless there is more to do than that."""
        if not (self._reel_player.reel and self._is_undisturbed):
            return None
        now, presence, saver = monotonic(), self._presence, self._saver
        if saver:
            saver.save_eventually()
        if not self._reel_player.play(presence.viewers, now):
            return None
        if now >= (news_due := presence.next_due):
            self._announcer.tell_presence(now)
        if saver and now >= saver.next_due:  # which can wait for a frame
            self._save()
        return min(self._motion.clock.due, news_due)

    def take_turn(self) -> None:
        if self._try(self.take_trivial_turn) is not None:
            return
        is_between_reels = self._reel_player.is_finished and self._is_undisturbed
        live = () if is_between_reels else (self._play, self._answer, self._announce, self._show)
        chores = self._tidy, self._save, self._fill_graph, self._load_reel
        for part in (self._reel_player.stop, *live, *chores):
            self._try(part)

    def finish(self) -> None:
        """Save for the last time, and free the board's memory."""
        try:
            if saver := self._saver:
                self._wait_for(saver)
                if not (saver.lost or saver.is_clean):
                    self._document.store_head()
                    saver.start(is_last=True)
                self._wait_for(saver)
        finally:
            self._document.timeline.release()
            self.frames.release()
            self._reel_player.reel = None
            self.graph_filler.stop()
            self._host.carry(0)

    @property
    def _is_watched(self) -> bool:
        return any(not viewer.is_held for viewer in self._presence.viewers)

    @property
    def _is_filling_graph(self) -> bool:
        return self.graph_filler.is_under_way and self._motion.state is BoardState.READY

    @property
    def _is_undisturbed(self) -> bool:
        saver = self._saver
        is_asked = self.player.has_commands or self.queries.waiting or self.frames.is_asked_for
        return not (is_asked or (saver and (saver.failing or saver.lost)))

    def _try(self, part: Callable[[], float | None]) -> float | None:
        """A part that fails keeps no other from its work, and is tried again a little later."""
        try:
            return part()
        except Exception as error:
            refusal_for(error)
            self._not_before = monotonic() + _PAUSE_AFTER_FAILURE
            return None

    def _load_reel(self) -> None:
        is_well = self._not_before < monotonic()
        if is_well and self._document.head.playing and self._is_undisturbed and self.is_light():
            self._reel_player.load(self._presence.viewers)

    def _fill_graph(self) -> None:
        if self._is_filling_graph:
            self.graph_filler.work()

    def _play(self) -> None:
        is_ready = self._motion.state is BoardState.READY
        with nullcontext() if is_ready else telling(self._announcer.tell_notice):
            self.player.work(self._is_watched)
        if self._motion.state in (BoardState.READY, BoardState.JUMPING):
            self._behind_since = math.inf
        else:
            self._behind_since = min(self._behind_since, monotonic())

    def _is_shown(self) -> bool:
        state, timeline = self._motion.state, self._document.timeline
        if state in _HIDDEN_FOR:
            is_long = monotonic() > self._behind_since + _HIDDEN_FOR[state]
            return is_long and timeline.in_line(timeline.now)
        return state is not BoardState.STALLED

    def _answer(self) -> None:
        motion = self._motion
        if self.queries.waiting:
            available = Needs.SHOWN if motion.jump and self._is_shown() else Needs.RECORDS
            if motion.state in (BoardState.READY, BoardState.JUMPING):
                available = Needs.PRESENT
            self.queries.answer(
                available, motion.problem if motion.state is BoardState.STALLED else None
            )
        if motion.problem and motion.problem.code is Code.DAMAGED:
            self.end(motion.problem)

    def _announce(self) -> None:
        if (now := monotonic()) >= self._presence.next_due:
            self._announcer.tell_presence(now)
        saving = not (self._saver and self._saver.failing)
        self._announcer.tell_notes(self._document.notes)
        self._announcer.tell_status(descriptions.status(self._document, self._motion, saving))
        if self._is_watched and self._behind_since == math.inf:
            is_moving = self._document.head.playing or self._motion.is_working
            self._announcer.tell_readings(self._motion.meter.latest(is_moving))

    def _frames_due(self) -> float:
        if not (self.frames.is_wanted and self._is_shown()):
            return math.inf
        return self.frames.next_due(self._motion.is_working)

    def _show(self) -> None:
        if self._frames_due() <= monotonic():
            self.frames.show(self._presence.viewers, is_present=self._behind_since == math.inf)

    def _tidy(self) -> None:
        document, now = self._document, monotonic()
        seen, timeline = (document.head.tick, document.head.playing), document.timeline
        if self._saver and seen != self._saved:
            self._saved = seen
            self._saver.save_eventually()
        if timeline.now != self._moment or self._motion.destination is not None:
            self._moment, self._rest_due = timeline.now, now + _REST_AFTER
        elif now >= self._rest_due:
            self.rest()
        timeline.checkpoint_if_due()
        unsaved = COPIES_IN_TRANSIT * document.records.unsaved_bytes
        self._host.carry(_BYTES_A_SESSION + _BYTES_AN_ENTRY * len(timeline.log.entries) + unsaved)

    def _save(self) -> None:
        if self._saver and self._saver.lost:
            self.end(restarting())
        elif self._saver and self._saver.next_due <= monotonic():
            self._document.store_head()
            self._saver.start()

    def _wait_for(self, saver: Saver) -> None:
        while saver.is_busy:
            self._scheduler.take_inbox(math.inf)

    def _in_background(
        self, work: Callable[[], Pieces], then: Callable[[Pieces | None], None]
    ) -> None:
        def encode() -> Pieces | None:
            try:
                return work()
            except Exception as error:
                logger.warning("A checkpoint was not stored: %s", refusal_for(error))
                return None

        def finish(encoding: Future[Pieces | None]) -> None:
            then(encoding.result())
            if self._saver:
                self._saver.save_eventually()

        with suppress(RuntimeError):  # the pool has shut down, and so are we about to
            encoding = self._host.encoders.submit(copy_context().run, encode)
            encoding.add_done_callback(lambda done: self._scheduler.post(lambda: finish(done)))
