"""The states that a board can be in, and what each command does in each.

The *present* is the tick that the session is at. The board in memory is there only while it is
ready or jumping. In the other states it is somewhere that nobody asked for, so no edit lands on it.
"""

from enum import Enum, auto

from app.protocol import commands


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

# fmt: off
_TABLE = {
    #                                  ready  jumping rewinding applying replaying stalled
    "title speed play step":           (APPLY, APPLY,  WAIT,     WAIT,    WAIT,     REFUSE),
    "notes label viewpoint remove":    (APPLY, APPLY,  WAIT,     WAIT,    WAIT,     REFUSE),
    "look":                            (APPLY, APPLY,  WAIT,     WAIT,    WAIT,     REFUSE),
    "pause":                           (APPLY, APPLY,  CANCEL,   CANCEL,  WAIT,     REFUSE),
    "goto":                            (APPLY, APPLY,  CANCEL,   CANCEL,  APPLY,    APPLY),
    "undo redo restore":               (APPLY, APPLY,  WAIT,     WAIT,    WAIT,     APPLY),
    "clear random load":               (APPLY, APPLY,  WAIT,     WAIT,    WAIT,     APPLY),
    "set paste move erase fill rule":  (APPLY, LATER,  WAIT,     WAIT,    WAIT,     REFUSE),
    "advance switch":                  (APPLY, LATER,  WAIT,     WAIT,    WAIT,     REFUSE),
}
# fmt: on
HANDLINGS = {
    name: dict(zip(BoardState, row, strict=True))
    for names, row in _TABLE.items()
    for name in names.split()
}


def handling_of(command: commands.Command, state: BoardState) -> Handling:
    return HANDLINGS[commands.name_of(command)][state]
