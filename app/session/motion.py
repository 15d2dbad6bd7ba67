"""Moves a board through time, a slice at a time: playing, jumping, and catching up.

The present moves only to a moment that the board has reached whole. So whatever ends a journey,
and wherever the board then is, the session is still somewhere that someone asked for.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from time import monotonic, thread_time

from app.commands import Restore
from app.history.document import Document
from app.history.undo import Reversal, confirm
from app.protocol.errors import Code, RefusalError, refusal_for
from app.session.clock import Clock
from app.session.machine import Meter
from app.session.requests import Listener, Request
from app.session.shortage import Patience
from app.session.states import BoardState
from app.session.tenancy import Tenancy
from engine.errors import LimitError, ShortageError
from engine.universes import enough_memory, require_generation
from engine.words import t

SLICE = 0.005
_FEW_GENERATIONS = 8  # which need no large cache, and so wait for none
# A board is held up once it waits for more of its time than this, and keeps less of its pace. It is
# then so until it passes the second pair.
_HELD_UP, _FREED = (0.5, 0.5), (0.2, 0.7)
_RETRY_STALLED = 2.0
_CATCH_UP_WITHIN = 0.25  # seconds, for what usually takes a thousandth of that
# Seconds for which a jump outlasts its viewers, who may only be reloading or reconnecting.
_UNWATCHED_JUMP = 10
_HIDDEN_FOR = {BoardState.REWINDING: 0.3, BoardState.APPLYING: 2.3, BoardState.REPLAYING: 2.3}


@dataclass
class Jump:
    state: BoardState
    tick: int
    requests: list[Request]  # more than one if it has been sent again
    generation: int  # of the present
    first_generation: int  # of the present's run
    reversal: Reversal | None = None
    then: Callable[[], None] | None = None  # on arrival, in place of an answer
    started: float = field(default_factory=monotonic)
    watched_at: float = field(default_factory=monotonic)


class Motion:
    def __init__(self, document: Document, listener: Listener, tenancy: Tenancy) -> None:
        self.jump: Jump | None = None
        self.problem: RefusalError | None = None  # why the board has failed to catch up
        self.patience, self.meter = Patience(), Meter(document)
        self._document, self._timeline, self._head = document, document.timeline, document.head
        self._listener, self._tenancy, self._next_turn = listener, tenancy, 0.0
        self.clock = Clock(document.rate)
        self._stride: tuple[int, float] | None = None  # the tick it ends at, and when it began
        self._stalled_until: float | None = None
        self._behind_since, self.was_held_up = monotonic(), False

    @property
    def state(self) -> BoardState:
        if self.jump and self.jump.state is not BoardState.JUMPING:
            return self.jump.state
        if not self._timeline.is_at(self._head.tick):
            return BoardState.REPLAYING if self._stalled_until is None else BoardState.STALLED
        return BoardState.JUMPING if self.jump else BoardState.READY

    @property
    def is_at_present(self) -> bool:
        return self.state in (BoardState.READY, BoardState.JUMPING)

    @property
    def is_worth_showing(self) -> bool:
        """A short replay is not, since the board would flicker through its past."""
        if (state := self.state) in _HIDDEN_FOR:
            is_long = monotonic() > self._behind_since + _HIDDEN_FOR[state]
            return is_long and self._timeline.in_line(self._timeline.now)
        return state is not BoardState.STALLED

    @property
    def destination(self) -> int | None:
        """The tick that the board is on its way to, unless it is only playing."""
        if self.jump:
            return self.jump.tick
        return self._head.tick if not self._stride and self.state is BoardState.REPLAYING else None

    @property
    def is_working(self) -> bool:
        """Whether there is more to compute than time to do it in."""
        at_top_speed = self._head.playing and self.clock.rate is None
        return bool(self._stride or at_top_speed) or self.destination is not None

    @property
    def plays_with_kin(self) -> bool:
        """At a set rate, in long strides that others have mostly computed, or will be spared."""
        is_paced = self._head.playing and self.clock.rate is not None and self.destination is None
        return self._tenancy.is_sharing and is_paced and self.clock.stride > _FEW_GENERATIONS

    def is_held_up(self) -> bool:
        """Whether it is going far slower than it would if the server had no other boards."""
        waiting, pace = _FREED if self.was_held_up else _HELD_UP
        is_slow = self.destination is not None or (
            self._head.playing and self.clock.pace.value < pace
        )
        self.was_held_up = self._tenancy.waiting.value > waiting and is_slow
        return self.was_held_up

    @property
    def only_steps(self) -> bool:
        """Whether the board is playing with time to spare, and its next stride replays no edit."""
        ahead = self._head.tick + self.clock.stride
        return self._head.playing and not (self.is_working or self._timeline.has_edits_until(ahead))

    def only_steps_for(self, generations: int) -> bool:
        """The same for so many generations, in which nothing is to stop it either."""
        timeline, ahead = self._timeline, self._head.tick + generations
        is_clear = timeline.within_run(ahead) == ahead and not timeline.has_edits_until(ahead)
        goes_on = self._head.until is None or self._head.until > ahead
        return is_clear and goes_on and self.only_steps

    def next_due(self, watched: bool) -> float:
        match self.state:
            case BoardState.STALLED:
                return (self._stalled_until or 0) if watched else math.inf
            case BoardState.READY if not (self._head.playing and watched):
                return math.inf
            case BoardState.READY if not self._stride:
                return self.clock.due
        return max(self.patience.next_try, self._next_turn)

    def restart_clock(self) -> None:
        self._stride = None
        self.clock.set_rate(self._document.rate)

    def set_playing(self, playing: bool, until: int | None = None) -> None:
        """`until` is a tick."""
        self.interrupt()
        self._head.playing, self._head.until = playing, until
        self.restart_clock()

    def note_edit(self, pauses: bool, starts_run: bool) -> None:
        self.interrupt()
        head, self._stride, self._stalled_until, self.problem = self._head, None, None, None
        if pauses or starts_run:
            self.set_playing(head.playing and not pauses)
        elif self.clock.rate is None:  # a changed board may not bear the old one's strides
            self.restart_clock()

    def put_present(self, tick: int) -> None:
        """Pause at a tick, which the board then catches up with. Only a replay can do without
        waiting for it, since nothing is lost if it never arrives."""
        self.note_edit(pauses=True, starts_run=False)
        self._head.tick = tick

    def go_to(self, tick: int, request: Request) -> None:
        """A request that is sent again joins the jump that it began, if that is under way."""
        if self.jump:
            self.jump.requests.append(request)
        else:
            is_back = tick < self._head.tick
            self._set_out(BoardState.REWINDING if is_back else BoardState.JUMPING, tick, request)

    def reverse(self, reversal: Reversal, request: Request) -> None:
        self.interrupt()
        jump = self._set_out(BoardState.APPLYING, reversal.tick, request)
        self._timeline.suppose(reversal.entries, reversal.undoes)
        jump.tick, jump.reversal = self._timeline.within_run(reversal.tick), reversal

    def wait_until(self, tick: int, request: Request, then: Callable[[], None]) -> None:
        """Go forward to where a request can be applied. A board that is playing then plays on."""
        self.interrupt()
        self._set_out(BoardState.APPLYING, tick, request).then = then

    def interrupt(self) -> None:
        """A later command has overtaken any jump, so sending that again does not carry it on."""
        self._head.destination = None
        self._end_jump(interrupted, Code.INTERRUPTED)

    def unfinished(self, reason: Callable[[int], str], code: Code) -> RefusalError:
        """`reason` says why, given the generation that has been reached."""
        generation = self.jump.generation if self.jump else self._document.generation
        return RefusalError(reason(generation), code, generation)

    def advance(self, watched: bool) -> None:
        """Do a slice of whatever is due. Kin who are late skip frames, and keep their rate."""
        limit = thread_time() + SLICE  # of the CPU, or a crowd would have time only to draw
        was_jumping = self.jump is not None  # then it must stay where it arrives, for a switch
        self._advance(watched)
        while not was_jumping and self.plays_with_kin and self.next_due(watched) <= monotonic():
            if thread_time() >= limit:
                break
            self._advance(watched)

    def _advance(self, watched: bool) -> None:
        if self.next_due(watched or self._stalled_until is not None) > monotonic():
            return
        goal, self._stalled_until = self._goal(), None
        self._behind_since = min(self._behind_since, monotonic())
        is_catching_up = goal == self._head.tick and not (self.jump and self.jump.reversal)
        try:
            self._work_towards(goal)
            if self.jump:
                self._check_on(self.jump, watched)
            elif self._stride:
                self._check_on_stride(*self._stride)
        except Exception as error:
            if not (isinstance(error, ShortageError) and self.patience.postpone()):
                self._fail(error, is_catching_up)

    def catch_up(self) -> bool:
        """Bring the board to where a reel has left the present, or failing that the reverse."""
        try:
            self._timeline.work(self._head.tick, _CATCH_UP_WITHIN)
        except Exception as error:  # if it lasts, the next stride meets it and says why it stops
            refusal_for(error)
        has_arrived, self._head.tick = self._document.is_caught_up, self._timeline.tick
        return has_arrived

    def _set_out(self, state: BoardState, tick: int, request: Request) -> Jump:
        timeline = self._timeline
        if state is not BoardState.JUMPING and self._document.is_caught_up:
            timeline.pin()
        first = timeline.generation_of(timeline.first_tick)
        self.jump = Jump(state, tick, [request], self._document.generation, first)
        self._stride = self._stalled_until = None
        return self.jump

    def _goal(self) -> int:
        timeline, present, state = self._timeline, self._head.tick, self.state
        if state is BoardState.READY and not self._stride:
            end = timeline.within_run(present + self.clock.stride)
            end = end if self._head.until is None else min(end, self._head.until)
            self._stride = end, monotonic()
        goal = self.jump.tick if self.jump else self._stride[0] if self._stride else present
        # Between two edits of one tick, finish that tick, so that commands get their turn.
        return min(goal, max(present, timeline.tick)) if state is BoardState.REPLAYING else goal

    def _work_towards(self, goal: int) -> None:
        timeline, jump = self._timeline, self.jump
        goes_forward = bool(self._stride or (jump and jump.state is BoardState.JUMPING))
        timeline.universe.enough = enough_memory(self._document.notes.console)
        stop = self.meter.stop_before(goal, may_go_back=not goes_forward)
        next_goal = goal if stop is None else stop
        if self._stride and timeline.in_line(timeline.now):
            require_generation(self._document.generation + 1)
        else:
            timeline.head_for(next_goal)
        try:
            self._work_in_turn(
                next_goal, self.clock.stride if self._stride else goal - timeline.tick
            )
            if stop is not None and timeline.is_at(stop):
                self.meter.hold()
        finally:
            if goes_forward and timeline.tick > self._head.tick and timeline.is_at(timeline.tick):
                self._move_present(timeline.tick)
        if self._document.is_caught_up and not (jump and jump.state is not BoardState.JUMPING):
            self._move_present(self._head.tick)

    def _work_in_turn(self, goal: int, generations: int) -> None:
        timeline, work = self._timeline, partial(self._timeline.work, goal, SLICE)
        if generations <= _FEW_GENERATIONS:
            work()
        elif pause := self._tenancy.work(timeline.universe, timeline.log.kin, work):
            self._next_turn = monotonic() + pause

    def _move_present(self, tick: int) -> None:
        self._head.tick, self.problem, self._behind_since = tick, None, math.inf
        self._timeline.checkpoints.unpin()
        self.patience.renew()
        if self.jump:
            self.jump.generation = self._document.generation

    def _check_on(self, jump: Jump, watched: bool) -> None:
        deadline = max(request.made_at + request.jump_seconds for request in jump.requests)
        if self._timeline.is_at(jump.tick):
            self._arrive(jump)
        elif monotonic() > deadline:
            self._end_jump(_too_long, Code.TIMED_OUT)
        elif watched or not jump.requests[-1].viewer:
            jump.watched_at = monotonic()
        elif jump.state is BoardState.JUMPING and monotonic() > jump.watched_at + _UNWATCHED_JUMP:
            self._end_jump(_abandoned, Code.INTERRUPTED)

    def _arrive(self, jump: Jump) -> None:
        document, first, head = self._document, jump.requests[0], self._head
        if jump.reversal:
            confirm(document, first.author, jump.reversal)
        self.jump = None
        self._move_present(jump.tick)
        returns = jump.reversal and jump.reversal.returns
        stops = returns or (head.until is not None and head.until <= jump.tick)
        self.set_playing(*((False, None) if stops else (head.playing, head.until)))
        if jump.then:
            jump.then()
            return
        document.authors.note_done(first.author, first.command.id)
        if jump.state is BoardState.REWINDING:
            self._listener.happened(first, "rewind", jump.generation)
        elif isinstance(first.command, Restore):
            self._listener.restored(first)
        for request in jump.requests:
            self._listener.done(request)

    def _check_on_stride(self, end: int, started: float) -> None:
        if self._timeline.is_at(end):
            self._stride = None
            self.clock.finish_stride(started, monotonic())
            if end == self._head.until:
                self.set_playing(False)

    def _end_jump(self, reason: Callable[[int], str], code: Code) -> None:
        if jump := self.jump:
            refusal, self.jump = self.unfinished(reason, code), None
            if jump.reversal:
                self._timeline.suppose(jump.reversal.entries, not jump.reversal.undoes)
            for request in jump.requests:
                self._listener.refused(request, refusal)

    def _fail(self, error: Exception, is_catching_up: bool) -> None:
        cause, was_playing = refusal_for(error), self._stride is not None
        had_jump, self._stride = self.jump is not None, None
        code = Code.STOPPED_AT_LIMIT if isinstance(error, LimitError) else cause.code
        self._end_jump(partial(_stopped, cause), code)
        if is_catching_up and not self._document.is_caught_up:
            self.problem = _stalled_by(cause)
            self._stalled_until = monotonic() + _RETRY_STALLED
        elif was_playing or (had_jump and not self._head.playing):
            self._head.playing, self._head.until = False, None
            self._listener.paused(cause)


def interrupted(generation: int) -> str:
    return t("the jump was interrupted at generation {generation}", generation=generation)


def _too_long(generation: int) -> str:
    return t("the jump took too long at generation {generation}", generation=generation)


def _abandoned(generation: int) -> str:
    return t("everyone left at generation {generation}", generation=generation)


def _stopped(cause: RefusalError, generation: int) -> str:
    return t(
        "{cause}, so it stopped at generation {generation}", cause=cause, generation=generation
    )


def _stalled_by(cause: RefusalError) -> RefusalError:
    code = cause.code if cause.code.status == 503 else Code.NOT_CAUGHT_UP
    return RefusalError(
        t("this board cannot be opened at its present generation: {cause}", cause=cause), code
    )
