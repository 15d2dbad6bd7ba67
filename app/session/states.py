"""The states that a board can be in, and what each kind of command does in each.

The *present* is the tick that the session is at. The board in memory is there only while it is
ready or jumping. In the other states it is somewhere that nobody asked for, so no edit lands on it.
"""

from enum import Enum, auto
from functools import cache

from app.commands import Command, Goto, Pause
from app.commands.kinds import Base, Editing, Reversing, Starting


class BoardState(Enum):
    READY = auto()  # at the present, paused or playing
    JUMPING = auto()  # going forward, and the present goes with it
    REWINDING = auto()  # rebuilding an earlier generation, which becomes the present on arrival
    APPLYING = auto()  # going to where an undo, a redo or a switch takes effect, on arrival
    REPLAYING = auto()  # catching up with the present
    STALLED = auto()  # unable to catch up, and trying again now and then


class Handling(Enum):
    APPLY = auto()  # which ends any jump, unless it is about the title, notes or speed
    LATER = auto()  # apply, once the jump has replayed the logged edits that it would displace
    WAIT = auto()
    CANCEL = auto()  # give up the rewind or undo, even from further back in the queue; then wait
    REFUSE = auto()


APPLY, LATER, WAIT, CANCEL, REFUSE = Handling

# A command takes the first row that it is an instance of.
# fmt: off
_TABLE = {
    #           ready  jumping rewinding applying replaying stalled
    Pause:     (APPLY, APPLY,  CANCEL,   CANCEL,  WAIT,     REFUSE),
    Goto:      (APPLY, APPLY,  CANCEL,   CANCEL,  APPLY,    APPLY),
    Reversing: (APPLY, APPLY,  WAIT,     WAIT,    WAIT,     APPLY),
    Starting:  (APPLY, APPLY,  WAIT,     WAIT,    WAIT,     APPLY),
    Editing:   (APPLY, LATER,  WAIT,     WAIT,    WAIT,     REFUSE),
    Base:      (APPLY, APPLY,  WAIT,     WAIT,    WAIT,     REFUSE),
}
# fmt: on


@cache
def handlings_of(command: type[Command]) -> dict[BoardState, Handling]:
    row = next(row for kind, row in _TABLE.items() if issubclass(command, kind))
    return dict(zip(BoardState, row, strict=True))


def handling_of(command: Command, state: BoardState) -> Handling:
    return handlings_of(type(command))[state]
