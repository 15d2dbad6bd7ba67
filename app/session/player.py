"""Takes commands in order, each whole or not at all. It knows no threads or sockets."""

from collections import deque
from time import monotonic

from app import commands
from app.commands.kinds import Editing, Noting, Target
from app.history.document import Destination, Document
from app.history.log import SHARED_KINDS
from app.history.undo import plan_redo, plan_restore, plan_undo
from app.protocol.errors import Code, RefusalError, refusal_for
from app.protocol.incoming import name_of
from app.protocol.limits import MAX_WAIT_SECONDS
from app.session.motion import SLICE, Motion, interrupted
from app.session.requests import Listener, Request
from app.session.states import BoardState, Handling, handling_of
from app.session.tenancy import Tenancy
from engine.errors import ShortageError
from engine.universes import require_generation
from engine.words import t

# How long an undo or a switch may go on before a pause or a goto cancels it.
_PROTECTED_FOR = 2.0


class Player:
    def __init__(self, document: Document, listener: Listener, tenancy: Tenancy) -> None:
        self.motion = Motion(document, listener, tenancy)
        self._document, self._timeline, self._head = document, document.timeline, document.head
        self._listener = listener
        self._waiting: deque[Request] = deque()

    @property
    def has_commands(self) -> bool:
        return bool(self._waiting)

    @property
    def has_command_ready(self) -> bool:
        return bool(self._waiting) and self._handling(self._waiting[0]) is not Handling.WAIT

    def add(self, request: Request) -> None:
        self._waiting.append(request)

    def next_due(self, watched: bool) -> float:
        return (
            self.motion.patience.next_try
            if self.has_command_ready
            else self.motion.next_due(watched)
        )

    def work(self, watched: bool) -> None:
        """Take the commands that can be taken, then do a slice of whatever is due."""
        motion, deadline, was_playing = self.motion, monotonic() + SLICE, self._head.playing
        if motion.state is BoardState.STALLED:
            motion.advance(watched)
        elif self._waiting:
            self._review_waiting()
        while self.has_command_ready and motion.patience.next_try <= monotonic():
            self._take(self._waiting.popleft())
            if motion.jump:
                motion.advance(watched)  # so that a short step is over before the next command
            if monotonic() > deadline:
                return
        if was_playing or not self._head.playing:  # or else a reel may spare it the first stride
            motion.advance(watched)

    def _handling(self, request: Request) -> Handling:
        """What to do right now with the request at the head of the queue."""
        jump = self.motion.jump
        match handling := handling_of(request.command, self.motion.state):
            case Handling.LATER if jump and self._timeline.has_edits_until(jump.tick):
                return Handling.WAIT
            case Handling.CANCEL:
                return Handling.WAIT
        return handling

    def _review_waiting(self) -> None:
        """Let one request cancel what they all wait for, and give up on any that wait too long."""
        jump, now = self.motion.jump, monotonic()
        is_protected = (
            jump and jump.state is BoardState.APPLYING and now < jump.started + _PROTECTED_FOR
        )
        for request in list(self._waiting):
            if not request.viewer and now > request.made_at + MAX_WAIT_SECONDS:
                self._waiting.remove(request)
                self._listener.refused(request, still_replaying())
            elif not is_protected and self._cancels(request):
                self.motion.interrupt()
                return

    def _cancels(self, request: Request) -> bool:
        """A command that is going to be refused, or is only being sent again, cancels nothing."""
        command, jump = request.command, self.motion.jump
        if not jump or handling_of(command, jump.state) is not Handling.CANCEL:
            return False
        try:
            author = self._document.authors.get(request.author)
            if isinstance(command, commands.Goto):
                _require_within_run(command.generation, jump.first_generation)
        except Exception:
            return False
        return command.id not in author.ids and command.id not in author.unfinished

    def _take(self, request: Request) -> None:
        try:
            if self._is_new(request):
                self._apply(request)
            if isinstance(request.command, commands.Set):
                self.motion.clock.note_stroke(request.author, request.command.more, monotonic())
            self.motion.patience.renew()
        except Exception as error:
            if isinstance(error, ShortageError) and self.motion.patience.postpone():
                self._waiting.appendleft(request)
            else:
                self._listener.refused(request, refusal_for(error))

    def _is_new(self, request: Request) -> bool:
        """A command that was sent before is answered, or carried on, but never begun again."""
        identifier, destination = request.command.id, self._head.destination
        author = self._document.authors.get(request.author)
        if identifier in author.ids:
            self._require_caught_up()
            self._listener.done(request)
        elif destination and (destination.author, destination.id) == (request.author, identifier):
            self.motion.go_to(destination.tick, request)
        elif identifier in author.unfinished:
            raise self.motion.unfinished(interrupted, Code.INTERRUPTED)
        else:
            return True
        return False

    def _require_caught_up(self) -> None:
        if not self._document.is_caught_up:
            raise self.motion.problem or still_replaying()

    def _apply(self, request: Request) -> None:
        command, document, motion = request.command, self._document, self.motion
        if handling_of(command, motion.state) is Handling.REFUSE:
            self._require_caught_up()
        match command:
            case commands.Step():
                self._go_to(document.generation + command.generations, request)
            case commands.Goto():
                self._go_to(int(command.generation), request)
            case commands.Undo():
                undoing = plan_undo(document, request.author, command.edit, command.loads)
                motion.reverse(undoing, request)
            case commands.Redo():
                motion.reverse(plan_redo(document, request.author), request)
            case commands.Restore():
                motion.reverse(plan_restore(document, command.edit), request)
            case commands.Switch() if (tick := self._quiet_tick(command)) > self._head.tick:
                motion.wait_until(tick, request, then=lambda: self._waiting.appendleft(request))
            case _:
                self._apply_at_once(command, request)
                document.authors.note_done(request.author, command.id)
                self._listener.done(request)

    def _apply_at_once(self, command: commands.Command, request: Request) -> None:
        match command:
            case commands.Title():
                self._head.title = " ".join(command.title.split())
            case commands.Speed():
                self._document.set_rate(command.rate, command.for_run)
                self.motion.restart_clock()
            case commands.Play():
                self._play(None if command.until is None else int(command.until))
            case commands.Pause():
                self.motion.set_playing(False)
            case Noting():
                change = command.change(self._document.notes, self._document.generation)
                self._document.annotate(change, request.author)
            case Editing():
                self._edit(command, request)
            case _:
                raise NotImplementedError(f"{name_of(command)} needs a kind, or a case here")

    def _quiet_tick(self, command: commands.Switch) -> int:
        console = self._document.notes.console
        command.throwing(console, self._document.rule)  # which refuses before the board has moved
        assert console
        quiet = require_generation(console.next_quiet(self._document.generation))
        return self._timeline.tick_of(quiet)

    def _play(self, until: int | None) -> None:
        generation = self._document.generation
        if until is not None and require_generation(until) <= generation:
            problem = t("the board is at generation {generation} already", generation=generation)
            raise RefusalError(problem, Code.ALREADY_PAST)
        self.motion.set_playing(True, None if until is None else self._timeline.tick_of(until))

    def _edit(self, command: Editing, request: Request) -> None:
        kind, left = name_of(command), self._document.generation
        log, run = self._timeline.log, self._document.run
        later = log.worth_keeping_after(self._head.tick, request.author)
        console = self._document.notes.console
        target = Target(self._document.rule, self._timeline.universe, request.pattern, console)
        self._document.edit(*command.resolved(target), kind, request.author, request.pattern)
        self.motion.note_edit(kind in ("clear", "load"), starts_run=self._document.run != run)
        if kind in SHARED_KINDS:
            self._listener.happened(request, kind, left)
        if later and self._document.run == run:
            self._listener.displaced(request, later[0], {log.entries[one].author for one in later})

    def _go_to(self, generation: int, request: Request) -> None:
        timeline, identifier = self._timeline, request.command.id
        _require_within_run(generation, timeline.generation_of(timeline.first_tick))
        tick = timeline.tick_of(generation)
        self.motion.set_playing(False)
        self.motion.go_to(tick, request)
        self._document.authors.note_begun(request.author, identifier)
        if identifier is not None:
            self._head.destination = Destination(request.author, identifier, tick)


def _require_within_run(generation: int, first: int) -> None:
    if require_generation(generation) < first:
        raise RefusalError(
            t("this run starts at generation {generation}", generation=first), Code.BEFORE_START
        )


def still_replaying() -> RefusalError:
    return RefusalError(t("the board is still replaying its past: try again"), Code.NOT_CAUGHT_UP)
