"""NOT, AND and OR gates laid out from Gosper guns and eaters.

A stream of gliders is a 1, and an empty lane a 0. Guns in a row fire south-east along parallel
lanes. One mirrored gun, the *crossing* gun, fires south-west over all of them, nearest first,
timed so that it and the first stream it meets destroy each other. An input is switched off by an
eater at its gun's muzzle, and every lane ends in an eater.

    NOT  the crossing stream gets through only if the input does not stop it.
    AND  A gets through only if B has stopped the crossing stream first.
    OR   a constant stream gets through only if A or B has stopped the crossing stream first.
"""

from typing import NamedTuple

from engine.annotations.annotations import Annotations
from engine.annotations.console import Console, Lamp, Switch
from engine.annotations.labels import Label, Opening, Viewpoint
from engine.annotations.phrasebook import noted
from engine.cells.cells import Cells, union
from engine.circuits.circuit import INPUT_COLOUR, OUTPUT_COLOUR
from engine.geometry import Rect
from engine.library.catalogue import cells_of
from engine.pattern import Pattern
from engine.words import t, tc

_GUN = Rect(0, 0, 36, 9)
_SPACING = 44  # even, so that the timing is the same at every crossing
_MIRROR_X, _MIRROR_Y = 81, 1
_LANE_OFFSET = 13  # an eater whose top left is at (y + 13, y) stops the gun at the origin
_MUZZLE = 12
_PROBE = 9  # just over the distance between gliders, so one is always inside


class Gate(NamedTuple):
    lanes: str  # each gun of the row, nearest the crossing gun first: an input's letter, or 1
    output: int | None  # which lane, or None for the crossing stream
    about: str

    @property
    def inputs(self) -> list[str]:
        return sorted(self.lanes.replace("1", ""))

    @property
    def answers_at(self) -> int:
        """A generation by which the output is right: a glider takes four to pass each row."""
        return 4 * self.depth + 60

    @property
    def depth(self) -> int:
        """The row at which the lanes end: past the last crossing, with room for the probe."""
        return 56 + _SPACING // 2 * (len(self.lanes) - 1)


GATES = {
    "not": Gate("A", None, noted(t("Gliders come out only when none go in."))),
    "and": Gate("BA", 1, noted(t("Gliders come out only when both inputs are firing."))),
    "or": Gate("BA1", 2, noted(t("Gliders come out when either input is firing."))),
}
_TITLES = {"not": noted(t("NOT gate")), "and": noted(t("AND gate")), "or": noted(t("OR gate"))}
_SIGNAL = noted(t("Signal"))
_WIRE = Gate("A", 0, noted(t("A stream of gliders is a 1, and an empty lane is a 0.")))
_ALWAYS = noted(tc("A label on a gun that never stops", "Always"), "logic")
_GUARD = noted(tc("A label on a gun that shoots other gliders down", "Guard"), "logic")
_OUT = noted(tc("The output of a logic gate", "Out"), "logic")


def _placed(cells: Cells, lane: int | None) -> Cells:
    """Moves what was laid out for a gun at the origin to a lane, or to the crossing gun."""
    if lane is None:
        return cells.turned(0, flip=True).moved(_MIRROR_X, _MIRROR_Y)
    return cells.moved(-_SPACING * lane, 0)


def _placed_rect(rect: Rect, lane: int | None) -> Rect:
    if lane is None:
        return rect._replace(x=_MIRROR_X - rect.right, y=rect.y + _MIRROR_Y)
    return rect._replace(x=rect.x - _SPACING * lane)


def _eater(y: int) -> Cells:
    return cells_of("eater").moved(y + _LANE_OFFSET, y)


def build(name: str, switches: str) -> Pattern:
    """`switches` has a 0 or a 1 for each input, A first."""
    gate = GATES[name]
    channel = union([cells_of("gosper-glider-gun"), _eater(gate.depth)])
    parts = [_placed(channel, lane) for lane in (None, *range(len(gate.lanes)))]
    for letter, switch in zip(gate.inputs, switches, strict=True):
        if switch == "0":
            parts.append(_placed(_eater(_MUZZLE), gate.lanes.index(letter)))
    labels = [_label(_ALWAYS if gate.output is None else _GUARD, None)]
    labels += (_label(_ALWAYS if one == "1" else one, at) for at, one in enumerate(gate.lanes))
    muzzles = {one: _placed(_eater(_MUZZLE), gate.lanes.index(one)) for one in gate.inputs}
    annotations = _annotations(labels, muzzles, probe_of(gate), gate.answers_at)
    title = _TITLES[name]
    return Pattern(union(parts), name=title, comments=(gate.about,), annotations=annotations)


def signal() -> Pattern:
    """One gun that is switched off, and the eater at the end of its lane."""
    cells = union([cells_of("gosper-glider-gun"), _eater(_MUZZLE), _eater(_WIRE.depth)])
    muzzles = {"A": _eater(_MUZZLE)}
    annotations = _annotations([_label("A", 0)], muzzles, probe_of(_WIRE), _WIRE.answers_at)
    return Pattern(cells, name=_SIGNAL, comments=(_WIRE.about,), annotations=annotations)


def _label(text: str, lane: int | None) -> Label:
    gun = _placed_rect(_GUN, lane)
    return Label(text, gun.x + gun.width // 2, gun.y - 5, size=14, colour=INPUT_COLOUR)


def _annotations(
    labels: list[Label], muzzles: dict[str, Cells], probe: Rect, answers_at: int
) -> Annotations:
    switches = tuple(Switch(name, *(eater.bounds or probe)[:2]) for name, eater in muzzles.items())
    lamp = Lamp(_OUT, probe.x, probe.bottom - probe.width, probe.width)
    middle = probe.x + probe.width // 2
    labels.append(Label(_OUT, middle, probe.bottom + 12, size=14, colour=OUTPUT_COLOUR))
    across = [probe.right + 10, *(int(label.x) for label in labels)]
    left, right = min(across), max(across)
    whole = Rect(left, 0, right - left, probe.bottom).grown(20)
    console = Console("logic", answers_at, switches=switches, lamps=(lamp,))
    return Annotations(tuple(labels), opening=Opening(Viewpoint.of(whole), 120), console=console)


def probe_of(gate: Gate) -> Rect:
    """The area that holds gliders when the output is 1."""
    top = gate.depth - _PROBE - 3
    return _placed_rect(Rect(top + _LANE_OFFSET, top, _PROBE + 3, _PROBE), gate.output)
