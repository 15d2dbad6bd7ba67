"""An open board: its parts, and what one turn does with them. One thread at a time owns it."""

import logging
import math
from collections.abc import Callable
from contextlib import nullcontext, suppress
from contextvars import copy_context
from functools import partial
from time import monotonic

from app.history.checkpoints import Pieces
from app.history.document import Document
from app.history.records import COPIES_IN_TRANSIT, Records
from app.history.saver import Saver
from app.protocol.errors import Code, RefusalError, refusal_for
from app.session import descriptions
from app.session.announcer import Announcer
from app.session.answers import Answers
from app.session.frames import Frames
from app.session.graph_filler import GraphFiller
from app.session.player import Player
from app.session.presence import Presence
from app.session.queries import Queries
from app.session.reel_player import ReelPlayer
from app.session.requests import Request
from app.session.scheduler import Demand, Host, Scheduler
from app.session.states import BoardState
from app.session.ticker import Turn
from app.session.viewer import Viewer
from engine.errors import LifeError
from engine.supervisor import telling
from engine.words import t

logger = logging.getLogger(__name__)

_REST_AFTER = 10
_PAUSE_AFTER_FAILURE = 0.25
# Collecting a larger board's garbage takes too long for the ticker, which many boards share.
_LARGEST_LIGHT_BOARD = 2**25
_BYTES_A_SESSION, _BYTES_AN_ENTRY = 2**18, 320


def restarting() -> RefusalError:
    return RefusalError(t("the board is restarting: try again"), Code.RESTARTING)


class OpenBoard:
    """The scheduler's `Work`."""

    def __init__(
        self, host: Host, scheduler: Scheduler, records: Records, presence: Presence
    ) -> None:
        self.ending: RefusalError | None = None
        self.is_idle = False
        self._host, self._scheduler, self._presence = host, scheduler, presence
        self._document = document = Document(records, self._in_background)
        self._saver = Saver(document, host.writers, scheduler.post)
        self._announcer, self.frames = Announcer(presence), Frames(document)
        self.player = self._new_player(Answers(document, self._saver, self.frames, self._announcer))
        self.motion, self.queries = self.player.motion, Queries(document)
        self.graph_filler = GraphFiller(document)
        self._reels = ReelPlayer(document, self.motion, self.frames, host.reel_makers)
        self.take_trivial_turn: Turn = self._reels.projector.play
        self._moment = document.timeline.now
        self._rest_due, self._not_before = monotonic() + _REST_AFTER, 0.0

    @property
    def is_over(self) -> bool:
        return self.ending is not None

    def take_turn(self) -> None:
        """A step that fails keeps no other from its work, and is tried again a little later."""
        if self._try(self._play_on_from_reel):
            return
        goes_on_with_reels = self._reels.is_finished and self._is_undisturbed
        self._try(self._reels.stop)
        if goes_on_with_reels:
            self._try(self._announce)
        else:
            self._try(self._take_commands_and_play)
            self._try(self._answer_queries)
            self._try(self._announce)
            self._try(self._show_frame)
        self._try(self._look_after_memory)
        self._try(self._save)
        self._try(self._use_spare_time)

    def next_due(self) -> float:
        chores = self._next_chore
        if self._reels.reel:
            self.is_idle = False
            return min(self.motion.clock.due, chores)
        playing = 0 if self._is_filling_graph else self.player.next_due(self._is_watched)
        self.is_idle = playing == math.inf and self._saver.is_clean
        return max(min(playing, self._frame_due(), self._rest_due, chores), self._not_before)

    def demand(self) -> Demand:
        if self._reels.reel or self.player.has_command_ready:
            return Demand.ANSWERS
        if self.motion.next_due(self._is_watched) > monotonic():
            return Demand.ENDLESS if self._is_filling_graph else Demand.ANSWERS
        is_endless = self.motion.is_working and not self.motion.plays_with_kin
        return Demand.ENDLESS if is_endless else Demand.BEAT

    def is_light(self) -> bool:
        if self._reels.reel:
            return True
        is_small = self._document.timeline.universe.memory <= _LARGEST_LIGHT_BOARD
        has_work = self.player.has_command_ready or self._is_filling_graph
        is_well = not (self.ending or self.motion.problem)
        return self._is_watched and is_small and is_well and not has_work and self.motion.only_steps

    def admit(self, viewer: Viewer) -> None:
        self._presence.join(viewer)
        self._announcer.greet(viewer)
        self.frames.want()

    def take(self, request: Request) -> None:
        self.player.add(request)
        self.graph_filler.renew()

    def rest(self) -> None:
        """Give back the memory that only serves speed."""
        if self.is_over:
            return
        self._rest_due = math.inf
        self.graph_filler.stop()
        self._document.timeline.checkpoints.forget_recent()
        with suppress(LifeError):  # even moving out takes some
            self._document.timeline.universe.rest()

    def end(self, reason: RefusalError) -> None:
        self.ending = self.ending or reason

    def finish(self) -> None:
        """Save for the last time, and free the board's memory."""
        try:
            self._reels.count_frames()
            while self._saver.is_busy:
                self._scheduler.take_inbox(math.inf)
            self._saver.save_last()
        finally:
            self._document.timeline.release()
            self.frames.release()
            self._reels.reel = None
            self.graph_filler.stop()
            self._host.carry(0)

    def _new_player(self, answers: Answers) -> Player:
        return Player(self._document, answers, self._host.tenancy)

    # The steps of a turn.

    def _play_on_from_reel(self) -> bool:
        """Says whether that is all there is to do."""
        self._reels.count_frames()
        if not (self._reels.is_for(self._presence.viewers) and self._is_undisturbed):
            return False
        if (now := monotonic()) >= self._presence.next_due:
            self._announcer.tell_presence(now)
        self._saver.work()
        return self._reels.play_on(self._next_chore)

    def _take_commands_and_play(self) -> None:
        is_ready = self.motion.state is BoardState.READY
        with nullcontext() if is_ready else telling(self._announcer.tell_notice):
            self.player.work(self._is_watched)

    def _answer_queries(self) -> None:
        self.queries.answer(self.motion)
        if (problem := self.motion.problem) and problem.code is Code.DAMAGED:
            self.end(problem)

    def _announce(self) -> None:
        document, motion, announcer = self._document, self.motion, self._announcer
        if (now := monotonic()) >= self._presence.next_due:
            announcer.tell_presence(now)
        announcer.tell_notes(document.notes)
        announcer.tell_status(descriptions.status(document, motion, not self._saver.failing))
        if self._is_watched and motion.is_at_present:
            is_moving = document.head.playing or motion.is_working
            announcer.tell_readings(
                motion.meter.latest(is_moving, self._host.tenancy.waiting.value)
            )

    def _show_frame(self) -> None:
        if self._frame_due() <= monotonic():
            self.frames.show(self._presence.viewers, self.motion.is_at_present)

    def _look_after_memory(self) -> None:
        timeline, now = self._document.timeline, monotonic()
        if timeline.now != self._moment or self.motion.destination is not None:
            self._moment, self._rest_due = timeline.now, now + _REST_AFTER
        elif now >= self._rest_due:
            self.rest()
        timeline.checkpoint_if_due()
        unsaved = COPIES_IN_TRANSIT * self._document.records.unsaved_bytes
        self._host.carry(_BYTES_A_SESSION + _BYTES_AN_ENTRY * len(timeline.log.entries) + unsaved)

    def _save(self) -> None:
        self._saver.work()
        if self._saver.lost:
            self.end(restarting())

    def _use_spare_time(self) -> None:
        is_steady = self._not_before < monotonic() and self._is_undisturbed
        if self._is_filling_graph:
            self.graph_filler.work()
        elif self._document.head.playing and is_steady and self.is_light():
            self._reels.load(self._presence.viewers)
            self._reels.play_on(self._next_chore)

    def _try(self, step: Callable[[], bool | None]) -> bool | None:
        try:
            return step()
        except Exception as error:
            refusal_for(error)
            self._not_before = monotonic() + _PAUSE_AFTER_FAILURE
            return None

    @property
    def _next_chore(self) -> float:
        return min(self._presence.next_due, self._saver.next_due)

    @property
    def _is_watched(self) -> bool:
        return any(not viewer.is_held for viewer in self._presence.viewers)

    @property
    def _is_filling_graph(self) -> bool:
        return self.graph_filler.is_under_way and self.motion.state is BoardState.READY

    @property
    def _is_undisturbed(self) -> bool:
        is_asked = self.player.has_commands or self.queries.waiting or self.frames.is_asked_for
        return not (is_asked or self._saver.failing or self._saver.lost)

    def _frame_due(self) -> float:
        is_wanted = self.frames.is_wanted and self.motion.is_worth_showing
        return self.frames.next_due(self.motion.is_working) if is_wanted else math.inf

    def _in_background(
        self, work: Callable[[], Pieces], then: Callable[[Pieces | None], None]
    ) -> None:
        def encode() -> None:
            pieces = None
            try:
                pieces = work()
            except Exception as error:
                logger.warning("A checkpoint was not stored: %s", refusal_for(error))
            self._scheduler.post(partial(then, pieces))

        with suppress(RuntimeError):  # the pool has shut down, and so are we about to
            self._host.encoders.submit(copy_context().run, encode)
