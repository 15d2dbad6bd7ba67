"""Applies commands in order and moves the board through time. It knows no threads or sockets."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from time import monotonic

from app.errors import ConflictError, RefusalError
from app.sessions import commands
from app.sessions.authors import ANONYMOUS, Undone
from app.sessions.clock import Clock
from app.sessions.document import Document, store_notes
from app.sessions.resolve import resolve
from engine.errors import LifeError, LimitError
from engine.pattern import Pattern
from engine.universe import require_generation

SLICE = 0.005
# How long a rebuild of the board may go on before a pause or a goto cuts it short.
_PATIENCE = 2.0


@dataclass(eq=False)
class Request:
    command: commands.Command
    answer: Callable[[RefusalError | None], None]
    author: str = ANONYMOUS
    who: int | None = None  # the viewer's number, if it came over a socket
    name: str = "Someone"
    pattern: Pattern = field(default_factory=Pattern)
    deadline: float = math.inf
    left_generation: int = 0  # where the board was when the command's turn came


@dataclass
class Jump:
    tick: int
    request: Request | None
    # Set when the board on the way is a past that nobody asked for, so edits must wait for arrival.
    firm_until: float | None = None


class Player:
    def __init__(
        self,
        document: Document,
        announce: Callable[[Request | None, str], None],
        require_room: Callable[[], None],
    ) -> None:
        """`announce` tells the viewers of something, and `require_room` may refuse an edit."""
        self.document, self.timeline, self.head = document, document.timeline, document.head
        self.clock = Clock(self.head.rate)
        self.jump: Jump | None = Jump(self.head.tick, None, monotonic() + _PATIENCE)
        self.until: int | None = None
        self.waiting: deque[Request] = deque()
        self._announce, self._require_room = announce, require_room
        self._stride: tuple[int, float] | None = None  # the tick it ends at, and when it began

    @property
    def resting_tick(self) -> int:
        """Where the session should reopen."""
        return self.jump.tick if self.jump and self.jump.firm_until else self.timeline.tick

    @property
    def is_working(self) -> bool:
        """Whether there is more to compute than time to do it in."""
        return bool(self.jump or self._stride or (self.head.playing and self.head.rate is None))

    def next_due(self, watched: bool) -> float:
        if self.jump or self.waiting:
            return 0
        if not (self.head.playing and watched):
            return math.inf
        return 0 if self._stride else self.clock.due

    def work(self, watched: bool) -> None:
        """Take the commands that are waiting, then do a slice of whatever is due."""
        deadline = monotonic() + SLICE
        while self.waiting and self._may_interrupt():
            self._take(self.waiting.popleft())
            if self.jump:
                self._travel(watched)  # so that a short step is over before the next command
            if monotonic() > deadline:
                return
        if self.jump:
            self._travel(watched)
        elif self.next_due(watched) <= monotonic():
            self._play()

    def abandon(self, error: RefusalError) -> None:
        for request in [self.jump and self.jump.request, *self.waiting]:
            if request:
                request.answer(error)
        self.waiting.clear()

    def _may_interrupt(self) -> bool:
        if self.jump is None or self.jump.firm_until is None:
            return True
        stops = (commands.Pause, commands.Goto, commands.Clear, commands.Load, commands.Random)
        impatient = any(isinstance(request.command, stops) for request in self.waiting)
        return impatient and monotonic() >= self.jump.firm_until

    def _take(self, request: Request) -> None:
        request.left_generation = self.timeline.universe.generation
        identifier, authors = request.command.id, self.document.authors
        try:
            ids = authors.get(request.author).ids
            if identifier is None or identifier not in ids:
                self._apply(request)
                if identifier is not None:
                    ids.append(identifier)
                    authors.store(request.author)
        except (RefusalError, LifeError) as error:
            request.answer(error if isinstance(error, RefusalError) else RefusalError(str(error)))
        else:
            if not (self.jump and self.jump.request is request):
                request.answer(None)

    def _apply(self, request: Request) -> None:
        command, generation = request.command, self.timeline.universe.generation
        match command:
            case commands.Title():
                self.head.title = " ".join(command.title.split())
            case commands.Speed():
                self.head.rate, self._stride = command.rate, None
                self.clock.set_rate(command.rate)
            case commands.Play():
                if command.until is not None and require_generation(command.until) <= generation:
                    raise ConflictError(f"the board is at generation {generation:,} already")
                self._set_playing(True)
                self.until = None if command.until is None else int(command.until)
            case commands.Pause():
                self._set_playing(False)
            case commands.Step():
                self._go_to(generation + command.generations, request)
            case commands.Goto():
                self._go_to(int(command.generation), request)
            case commands.Undo():
                self._undo(request)
            case commands.Redo():
                self._redo(request)
            case _:
                self._edit(command, request)

    def _set_playing(self, playing: bool) -> None:
        self._end_jump("the jump was interrupted")
        self.head.playing, self.until, self._stride = playing, None, None
        self.clock.set_rate(self.head.rate)

    def _edit(self, command: commands.Editing, request: Request) -> None:
        self._require_room()
        kind = commands.name_of(command)
        edit = resolve(command, request.pattern, self.timeline.universe)
        author = self.document.authors.get(request.author)
        index = self.timeline.edit(edit, request.author, kind)
        self._end_jump("the jump was interrupted", request.left_generation)
        self.until = self._stride = None
        if kind in ("clear", "load"):
            self._set_playing(False)
        elif self.head.rate is None:
            self.clock.set_rate(None)  # the new board may not bear the old one's strides
        if kind == "load":
            store_notes(self.document.records, index, request.pattern)
        if author.undone:
            author.undone.clear()
            self.document.authors.store(request.author)
        self._announce(request, kind)

    def _go_to(self, generation: int, request: Request) -> None:
        tick = self.timeline.tick_of(require_generation(generation))
        if tick < self.timeline.first_tick:
            first = self.timeline.generation_of(self.timeline.first_tick)
            raise RefusalError(f"this run starts at generation {first:,}")
        rewinds = tick < self.timeline.tick
        self._set_playing(False)
        self.timeline.head_for(tick)
        self.jump = Jump(tick, request, monotonic() if rewinds else None)
        if rewinds:
            self._announce(request, "rewind")

    def _undo(self, request: Request) -> None:
        log, author = self.timeline.log, self.document.authors.get(request.author)
        index = log.undoable(request.author)
        if index is None:
            raise ConflictError("there is nothing to undo")
        then, present = log.entries[index].tick, self.timeline.tick
        returns = not log.others_edited_after(then, request.author)
        self._rebuild(request, index, True, then if returns else present, pause=returns)
        author.undone.append(Undone(index, present if returns else None))
        self.document.authors.store(request.author)

    def _redo(self, request: Request) -> None:
        log, author = self.timeline.log, self.document.authors.get(request.author)
        if not author.undone:
            raise ConflictError("there is nothing to redo")
        undone, tick = author.undone[-1], self.timeline.tick
        if not log.would_count(undone.index):
            raise ConflictError("the board's past has changed since, so that cannot be redone")
        if undone.left_tick is not None:
            overtaken = log.others_edited_after(undone.left_tick, request.author)
            tick = tick if overtaken else undone.left_tick
        self._rebuild(request, undone.index, False, tick, pause=False)
        author.undone.pop()
        self.document.authors.store(request.author)

    def _rebuild(self, request: Request, index: int, undone: bool, tick: int, pause: bool) -> None:
        """Change whether an entry counts, and set off for a tick of the line that results."""
        timeline, log = self.timeline, self.timeline.log
        self._set_playing(self.head.playing and not pause)
        log.set_undone(index, undone)
        try:
            tick = timeline.within_run(tick)
            timeline.head_for(tick)
        except (RefusalError, LifeError):
            log.set_undone(index, not undone)
            raise
        timeline.graph.forget_after(log.entries[index].tick)
        self.jump = Jump(tick, request, monotonic() + _PATIENCE)

    def _travel(self, watched: bool) -> None:
        assert self.jump
        jump, request = self.jump, self.jump.request
        try:
            self.timeline.work(jump.tick, SLICE)
        except LimitError as error:
            self._stop_at_limit(error)
            return
        if self.timeline.is_at(jump.tick):
            self.jump = None
            if request:
                request.answer(None)
        elif request and monotonic() > request.deadline:
            self._end_jump("the jump took too long")
        elif request and request.deadline == math.inf and not watched and not jump.firm_until:
            self._end_jump("everyone left")

    def _end_jump(self, reason: str, generation: int | None = None) -> None:
        jump, self.jump = self.jump, None
        if jump and jump.request:
            reached = self.timeline.universe.generation if generation is None else generation
            jump.request.answer(
                ConflictError(f"{reason} at generation {reached:,}", generation=reached)
            )

    def _play(self) -> None:
        timeline = self.timeline
        if self._stride is None:
            end = timeline.within_run(timeline.tick + self.clock.stride)
            end = end if self.until is None else min(end, timeline.tick_of(self.until))
            self._stride = end, monotonic()
        end, started = self._stride
        try:
            require_generation(timeline.universe.generation + 1)
            timeline.work(end, SLICE)
        except LimitError as error:
            self._stop_at_limit(error)
            return
        if timeline.is_at(end):
            self._stride = None
            self.clock.finish_stride(started, monotonic())
            if timeline.universe.generation == self.until:
                self._set_playing(False)

    def _stop_at_limit(self, error: LimitError) -> None:
        self._end_jump(f"{error}, so it stopped")
        self._set_playing(False)
        self._announce(None, f"Paused: {error}.")
