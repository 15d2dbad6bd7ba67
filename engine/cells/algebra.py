"""Sets of cells transformed, combined under a rule, or carried over to another, tree against tree.

The live cells behave as sets do, whatever their states. A mark of History or Super is not a live
cell: it hides none and removes none.
"""

from collections.abc import Sequence
from typing import Literal, TypeAlias

from engine.cells.cells import NOTHING, Cells
from engine.cells.states import above_state, highest_state, in_odd_states, renumbered
from engine.errors import LifeError
from engine.geometry import Transform
from engine.rules import Rule
from engine.words import t

Mode: TypeAlias = Literal["or", "xor", "copy", "and"]


def either(ours: Cells, theirs: Cells, rule: Rule) -> Cells:
    """Where both are alive, the state is theirs."""
    if rule.marks:
        marks = theirs.occupied.painted(counted(theirs, rule), False)
        theirs = theirs.painted(marks.within(counted(ours, rule)), False)
    return ours.painted(theirs, True)


def both(ours: Cells, theirs: Cells, rule: Rule) -> Cells:
    return ours.within(counted(theirs, rule))


def only_ours(ours: Cells, theirs: Cells, rule: Rule) -> Cells:
    return ours.painted(counted(theirs, rule), False)


def only_one(ours: Cells, theirs: Cells, rule: Rule) -> Cells:
    shared = counted(ours, rule).within(counted(theirs, rule))
    return either(ours, theirs, rule).painted(shared, False)


def transformed(cells: Cells, transform: Transform, states: Sequence[int] = ()) -> Cells:
    """`states` says what each becomes, as when an ant or an arrow turns with its cell."""
    return renumbered(cells.turned(*transform[2:]), states).moved(*transform[:2])


def require_same_rule(ours: Rule, theirs: Rule) -> None:
    if ours != theirs:
        names = ours.full_name, theirs.full_name
        which = " and ".join(names) if names[0] != names[1] else f"two files named {names[0]}"
        raise LifeError(
            f"the patterns have different rules, {which}: use `.with_rule` to give them the same"
        )


def counted(cells: Cells, rule: Rule) -> Cells:
    """Those that make up the population, without their states."""
    return in_odd_states(cells) if rule.marks else cells.occupied


def converted(cells: Cells, old: Rule, new: Rule) -> Cells:
    """A live cell stays alive. Any other whose state has no meaning under the new rule is gone.

    Stored sessions replay this.
    """
    if not cells.planes:
        return cells
    misfits = above_state(cells, new.states - 1 if bool(old.marks) == bool(new.marks) else 1)
    kept = cells.painted(misfits, False) if misfits else cells
    return kept.painted(in_odd_states(cells).within(misfits), True) if old.marks else kept


def carried_over(cells: Cells, old: Rule, new: Rule) -> Cells:
    """`converted`, if that loses no more than marks."""
    result = converted(cells, old, new)
    if not old.marks and result.population != cells.population:
        state = highest_state(cells)
        values = {"state": state, "old": old, "new": new.full_name}
        if state < new.states:
            raise LifeError(
                t(
                    "the pattern has state {state} of {old}, which {new} has only as a mark",
                    **values,
                )
            )
        raise LifeError(
            t(
                "the pattern has state {state} of {old}, which {new} does not have",
                **values,
            )
        )
    return result


def no_such_state(state: object, rule: Rule) -> str:
    return t(
        "{rule} has no state {state}: its states are 0 to {last}",
        rule=rule.full_name,
        state=str(state),
        last=rule.states - 1,
    )


def laid(piece: Cells, beneath: Cells, rule: Rule, mode: Mode) -> tuple[Cells, Cells]:
    """The cells to put on the board, and those to take off it first."""
    if mode == "or":
        return piece, NOTHING
    if mode == "copy":
        return piece, beneath
    live = counted(beneath, rule)
    shared = both(live, piece, rule)
    if mode == "xor":
        return piece.painted(shared, False), shared
    return NOTHING, live.painted(shared, False)
