"""What an eater, a reflector or a conduit at rest would do, from the atlas's drawing of it."""

from contextlib import suppress
from dataclasses import replace
from itertools import product

import msgspec

from engine.analysis.deadline import Deadline, OutOfTimeError
from engine.analysis.forms import phases_of
from engine.analysis.identity import Identity
from engine.analysis.reactions import Role, reaction_of
from engine.errors import LimitError
from engine.geometry import Transform
from engine.library.catalogue import CLASSICS, Classic
from engine.pattern import Pattern

_ROLES: dict[str, Role] = {"eaters": "eater", "reflectors": "reflector", "conduits": "conduit"}


def with_role(identity: Identity, pattern: Pattern, seconds: float) -> Identity:
    """It gains the times and signals too, if the atlas draws the part with an input."""
    classic = CLASSICS.get(identity.library or "") if identity.apgcode else None
    roles = [_ROLES[family] for family in classic.families if family in _ROLES] if classic else []
    if not (classic and roles):
        return identity
    resting = classic.computed.resting
    drawings = (c for c in CLASSICS.values() if c.computed.resting == resting and "role" in c.facts)
    if (drawing := next(drawings, None)) and (laid := _laid_over(pattern, drawing)):
        with suppress(OutOfTimeError, LimitError):
            if reaction := reaction_of(laid, Deadline(seconds)):
                return msgspec.structs.replace(identity, **reaction._asdict())
    return msgspec.structs.replace(identity, role=roles[0])


def _laid_over(part: Pattern, drawing: Classic) -> Pattern | None:
    """The drawing where the part lies, at the first generation when the two are in step."""
    cells, phases = part.counted.occupied, phases_of(drawing.at_rest())
    shape, here = cells.at(0, 0), cells.bounds
    alike = (phase for phase in phases if phase.population == part.population)
    for phase, turns, flip in product(alike, range(4), (False, True)):
        turned = phase.transformed(way := Transform(0, 0, turns, flip)).cells
        if here and (there := turned.bounds) and turned.at(0, 0) == shape:
            laid = drawing.pattern().transformed(way).moved(here.x - there.x, here.y - there.y)
            return replace(laid, generation=part.generation + -phase.generation % len(phases))
    return None
