"""One open session: a thread that owns the board, and an inbox through which others reach it."""

import logging
import math
import threading
from collections.abc import Callable
from concurrent.futures import Executor, Future
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass, replace
from functools import partial
from queue import Empty, SimpleQueue
from time import monotonic, thread_time
from typing import NamedTuple, TypeVar

from app.errors import DamagedError, RefusalError, TooLargeError, UnavailableError
from app.sessions.document import Document
from app.sessions.herald import Herald
from app.sessions.player import Player, Request
from app.sessions.presence import Presence
from app.sessions.records import Records
from app.sessions.saver import Saver, Waiter, Write
from app.sessions.screen import Screen
from app.sessions.seats import Seats
from app.sessions.status import Summary, summary
from app.sessions.ticker import Ticker
from app.sessions.viewer import Farewell, Viewer
from engine.errors import LifeError
from engine.pattern import Pattern
from engine.quadtree.arena import memory_allowance

T = TypeVar("T")
logger = logging.getLogger(__name__)

_REST_AFTER = 10
_SHORT_TURN = 0.001
# Seconds for which a board that could use any amount of CPU lets those with a beat go first.
_COURTESY = 0.5
_RESTARTING = UnavailableError("the session is restarting: try again")


class Outcome(NamedTuple):
    error: RefusalError | None
    summary: Summary
    revision: int
    stored: bool = True


@dataclass(frozen=True)
class Host:
    """What all of a server's sessions share."""

    writers: Executor
    encoders: Executor
    ticker: Ticker
    seats: Seats
    allowed_memory: Callable[[int], int]  # given what the session holds now


@dataclass(frozen=True)
class Home:
    """Where one session is kept."""

    records: Records
    allowed_size: Callable[[], int]
    write: Write | None = None  # None for a board that is never stored
    size: int = 0


class Session:
    def __init__(self, host: Host, home: Home) -> None:
        self.presence = Presence()
        self.opened: Future[None] = Future()
        self.memory = 0
        self.is_idle = False
        self._host, self._home = host, home
        self._inbox: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._gate = threading.Lock()
        self._ending: RefusalError | None = None
        self._ended = False
        self._readers: list[Callable[[], None]] = []
        self._herald = Herald(self.presence)
        self._rest_due = math.inf
        self._turn_cost = 0.0
        self._saver = home.write and Saver(
            home.records, home.write, home.size, host.writers, self.post
        )
        self.thread = threading.Thread(target=self._live, name="session", daemon=True)
        self.thread.start()

    # Any thread may call these.

    @property
    def is_ending(self) -> bool:
        return self._ending is not None

    def post(self, task: Callable[[], None]) -> None:
        """Run something on the session's thread; or here and now, if that has finished."""
        with self._gate:
            if not self._ended:
                self._inbox.put(task)
                return
        task()

    def submit(self, request: Callable[[Waiter], Request], done: Callable[[Outcome], None]) -> None:
        """Apply a command in its turn. `done` hears of success only once it is stored."""

        def answer(error: RefusalError | None) -> None:
            outcome = Outcome(error, summary(self._player), self._screen.next_revision)
            self._screen.hurry()
            if error and "generation" not in error.details:
                done(outcome)
            else:
                self.when_stored(
                    lambda failure: done(
                        outcome._replace(error=failure or error, stored=not failure)
                    )
                )

        def enqueue() -> None:
            if self._ending:
                answer(self._ending)
            else:
                self._player.waiting.append(request(answer))

        self.post(enqueue)

    def read(self, reader: Callable[[Player], T]) -> T:
        """Look at the board from another thread, once it is not in the middle of being rebuilt."""
        future: Future[T] = Future()

        def look() -> None:
            try:
                if self._ending:
                    raise self._ending
                future.set_result(reader(self._player))
            except Exception as error:
                future.set_exception(error)

        self.post(lambda: look() if self._ending else self._readers.append(look))
        return future.result()

    def pattern(self) -> Pattern:
        """The present board. The work of copying it falls on the caller's thread."""
        blank, view = self.read(lambda player: player.document.snapshot())
        return replace(blank, cells=view.cells().compact())

    def join(self, viewer: Viewer) -> None:
        def admit() -> None:
            if self._ending:
                viewer.link.close(Farewell.RESTARTING, str(self._ending))
                return
            self.presence.join(viewer)
            self._herald.greet(viewer)
            self._screen.wanted = True

        self.post(admit)

    def leave(self, viewer: Viewer) -> None:
        self.post(lambda: self.presence.leave(viewer))

    def refresh(self) -> None:
        """A viewer's window has moved, or it has caught up."""
        self.post(lambda: setattr(self._screen, "wanted", True))

    def close(self, error: RefusalError = _RESTARTING) -> None:
        self.post(lambda: setattr(self, "_ending", self._ending or error))

    # The rest runs on the session's thread.

    def when_stored(self, waiter: Waiter) -> None:
        if self._ended:
            waiter(self._ending)
        elif self._saver:
            self._saver.save_then(waiter)
        else:
            waiter(None)

    def _live(self) -> None:
        memory_allowance.set(lambda: self._host.allowed_memory(self.memory))
        try:
            document = Document(self._home.records, self._aside)
            self._player = Player(document, self._herald.announce, self._require_room)
            self._screen = Screen(self._player.timeline)
            self._last_seen = self._player.head.tick, self._player.head.playing
            self.opened.set_result(None)
            while not self._ending:
                due = self._next_due()
                if self._is_coasting():
                    with self._host.ticker.standing_in(due, self._coast):
                        task, due = self._inbox.get(), 0
                    task()
                self._take_inbox(due)
                with self._seat():
                    self._turn()
        except RefusalError as error:
            self._ending = error
        except LifeError as error:
            self._ending = UnavailableError(str(error))
        except Exception:
            logger.exception("A session failed")
            self._ending, self._saver = DamagedError("this session has failed"), None
        self._finish(self._ending)

    def _turn(self) -> None:
        player, saver, spent = self._player, self._saver, thread_time()
        player.work(watched=bool(self.presence.viewers))
        self._tell_status()
        while self._readers and not self._is_rebuilding():
            self._readers.pop(0)()
        self._publish()
        if saver and saver.lost:
            self._ending = _RESTARTING
        self._note_cost(thread_time() - spent)

    def _note_cost(self, cpu_seconds: float) -> None:
        """A running average, so that no single turn decides how the next is taken."""
        self._turn_cost += (cpu_seconds - self._turn_cost) / 8

    def _is_coasting(self) -> bool:
        """Whether all there is to do is play, and that has lately been cheap."""
        player = self._player
        playing = player.head.playing and self.presence.viewers and not player.waiting
        return bool(playing) and not player.is_working and self._turn_cost < _SHORT_TURN

    def _seat(self) -> AbstractContextManager[None]:
        """A turn needs one if it is costly computing that no command is waiting on."""
        player, seats = self._player, self._host.seats
        if player.waiting or player.next_due(watched=bool(self.presence.viewers)) > monotonic():
            return nullcontext()
        if player.is_working:  # whatever its turns cost: on a crowded core they only look cheap
            return seats.taken(_COURTESY)
        return seats.taken() if self._turn_cost >= _SHORT_TURN else nullcontext()

    def _coast(self) -> float | None:
        """A turn on the ticker's thread, while ours waits for its inbox."""
        try:
            timeline, spent = self._player.timeline, thread_time()
            applied = timeline.now.applied
            self._player.work(watched=True)
            if timeline.now.applied != applied:  # a replayed edit may have changed the rule
                self._tell_status()
            self._publish()
            self._note_cost(thread_time() - spent)
            if self._is_coasting():
                return self._next_due()
            self.post(lambda: None)
        except Exception as error:
            self.post(partial(_raise, error))
        return None

    def _tell_status(self) -> None:
        self._herald.tell_status(self._player, saving=not (self._saver and self._saver.failing))

    def _publish(self) -> None:
        """Send and store whatever is due."""
        player, saver, now = self._player, self._saver, monotonic()
        if now >= self._screen_due():
            self._screen.show(self.presence.viewers)
        if now >= self.presence.next_due:
            self._herald.tell_presence(now)
        self._note_progress(now)
        if saver and now >= saver.next_due:
            player.document.store_head(player.resting_tick)
            saver.start()

    def _next_due(self) -> float:
        saving = self._saver.next_due if self._saver else math.inf
        playing = self._player.next_due(watched=bool(self.presence.viewers))
        self.is_idle = playing == math.inf and (self._saver is None or self._saver.is_clean)
        return min(playing, saving, self._screen_due(), self.presence.next_due, self._rest_due)

    def _screen_due(self) -> float:
        if self._is_rebuilding():
            return math.inf
        return self._screen.next_due(working=self._player.is_working)

    def _is_rebuilding(self) -> bool:
        """A short replay is not shown: the board would flicker through its past."""
        jump = self._player.jump
        return bool(jump and jump.firm_until and monotonic() < jump.firm_until + 0.3)

    def _take_inbox(self, until: float) -> None:
        wait = None if until == math.inf else max(until - monotonic(), 0)
        if wait != 0:
            with suppress(Empty):
                self._inbox.get(timeout=wait)()
        for _ in range(self._inbox.qsize()):
            self._inbox.get()()

    def _note_progress(self, now: float) -> None:
        player = self._player
        universe, seen = player.timeline.universe, (player.resting_tick, player.head.playing)
        if self._saver and seen != self._last_seen:
            self._saver.save_eventually()
        if seen != self._last_seen or player.jump or universe.memory != self.memory:
            self._last_seen, self._rest_due = seen, now + _REST_AFTER
        elif now >= self._rest_due:
            self._rest_due = math.inf
            player.timeline.checkpoints.forget_recent()
            universe.rest()
        self.memory = universe.memory

    def _aside(self, work: Callable[[], bytes], then: Callable[[bytes | None], None]) -> None:
        def finish(future: Future[bytes]) -> None:
            then(None if future.exception() else future.result())
            if self._saver:
                self._saver.save_eventually()

        with suppress(RuntimeError):  # the pool has shut down, and so are we about to
            future = self._host.encoders.submit(work)
            future.add_done_callback(lambda done: self.post(lambda: finish(done)))

    def _require_room(self) -> None:
        used = (self._saver.size if self._saver else 0) + self._home.records.unsaved_bytes
        if used > self._home.allowed_size():
            raise TooLargeError("this board's history has filled its storage: make a copy to go on")

    def _finish(self, ending: RefusalError) -> None:
        if not self.opened.done():
            self.opened.set_exception(ending)
            self._ended = True
            return
        self._player.abandon(ending)
        if self._saver:
            self._save_for_the_last_time(self._saver)
        with self._gate:
            self._ended = True
        self._take_inbox(0)
        self._player.abandon(ending)
        for look in self._readers:
            look()
        if self._saver:
            self._saver.abandon(ending)
        farewell = Farewell.DAMAGED if isinstance(ending, DamagedError) else Farewell.RESTARTING
        for viewer in self.presence.viewers:
            viewer.link.close(farewell, str(ending))

    def _save_for_the_last_time(self, saver: Saver) -> None:
        while saver.is_busy:
            self._take_inbox(math.inf)
        if not (saver.lost or saver.is_clean):
            self._player.document.store_head(self._player.resting_tick)
            saver.start()
        while saver.is_busy:
            self._take_inbox(math.inf)


def _raise(error: Exception) -> None:
    raise error
