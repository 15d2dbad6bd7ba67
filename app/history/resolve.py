"""Check a command against the board, and settle whatever it leaves open, to make an edit.

What lies on the cells goes with them, so an edit may come with a change to the notes.
"""

import secrets
from typing import NamedTuple, assert_never

from msgspec.structs import astuple

from app.history import edits, rulebook
from app.history.notes import Carry, Change, keyed
from app.protocol import commands
from app.protocol.errors import Code, RefusalError
from app.protocol.limits import MAX_CELLS_PER_COMMAND, MAX_FILL_CELLS, TRIAL_SECONDS
from engine.analysis import strays
from engine.annotations import Console, Selection
from engine.cells import Cells, carried_over, converted, no_such_state, transformed
from engine.formats import read_pairs
from engine.geometry import Rect, Transform, centred
from engine.pattern import Pattern
from engine.rules import Rule, states_after
from engine.universes import Universe, advanced, alone
from engine.words import t, tn

_DEFAULT_FILL = centred(256, 256)


class Resolved(NamedTuple):
    edit: edits.Edit
    change: Change = Change()


def resolve(
    command: commands.Editing,
    pattern: Pattern,
    rule: Rule,
    universe: Universe,
    console: Console | None = None,
) -> Resolved:
    """`pattern` is the one that a load or a paste brought. A change of rule brings an empty one."""
    match command:
        case commands.Set():
            return Resolved(_paint(command, rule))
        case commands.Clear():
            return Resolved(edits.Start.under(rule))
        case commands.Random():
            whole = rule.grid.within(_DEFAULT_FILL) if rule.grid else _DEFAULT_FILL
            return Resolved(edits.Start.under(rule, content=_fill(command, rule, whole)))
        case commands.Load():
            return Resolved(edits.Start.of(pattern))
        case commands.Rule():
            return _rerule(command, pattern.rule, universe)
        case commands.Fill():
            return Resolved(_fill(command, rule, rule.world))
        case commands.Erase():
            area = _on_board(command.area, rule)
            kept = Selection(area, universe.generation, not command.outside)
            return Resolved(edits.Erase(area, command.outside), Change(kept=kept))
        case commands.Move():
            return _move(command, universe)
        case commands.Advance():
            return _advance(command, universe)
        case commands.Paste():
            return _paste(command, pattern, universe)
        case commands.Switch():
            return Resolved(throwing(command, console, rule))
    assert_never(command)


def _off_board(problem: str, rule: Rule) -> RefusalError:
    """The problem, and then where the board ends."""
    if not rule.grid:
        return RefusalError(t("{problem}: it ends at ±2^62", problem=problem), Code.OFF_BOARD)
    world = rule.world
    problem = t(
        "{problem}: x is {left} to {right} and y is {top} to {bottom}",
        problem=problem,
        left=str(world.x),
        right=str(world.right - 1),
        top=str(world.y),
        bottom=str(world.bottom - 1),
    )
    return RefusalError(problem, Code.OFF_BOARD)


def _paint(command: commands.Set, rule: Rule) -> edits.Paint:
    points, world = read_pairs(bytes(command.cells), MAX_CELLS_PER_COMMAND), rule.world
    x, y = points.T
    outside = (x < world.x) | (x >= world.right) | (y < world.y) | (y >= world.bottom)
    if outside.any():
        place = str(tuple(points[outside.argmax()].tolist()))
        raise _off_board(t("the cell {place} is outside the board", place=place), rule)
    state = int(command.alive) if command.state is None else command.state
    if state >= rule.states:
        raise RefusalError(no_such_state(state, rule))
    return edits.Paint(points.astype("<i8", copy=False).tobytes(), state > 0, state or 1)


def _on_board(area: tuple[int, ...], rule: Rule, whole: bool = False) -> Rect:
    rect = commands.rect_of(area)
    part = rect.overlap(rule.world)
    if part is None or (whole and part != rect):
        raise _off_board(t("the area is outside the board"), rule)
    return part


def _placing(frame: Rect, command: commands.Placing) -> Transform:
    return Transform.placing(frame, int(command.x), int(command.y), command.turns, command.flip)


def _require_on_board(rect: Rect | None, rule: Rule, problem: str = "") -> None:
    if not rule.world.contains(rect):
        raise _off_board(problem or t("part of the pattern is outside the board"), rule)


def _paste(command: commands.Paste, pattern: Pattern, universe: Universe) -> Resolved:
    rule, generations = universe.rule, int(command.generations)
    cells = alone(carried_over(pattern.cells, pattern.rule, rule), rule, generations, TRIAL_SECONDS)
    transform = _placing(frame := cells.bounds or Rect(0, 0, 1, 1), command)
    _require_on_board(transform.rect(frame), rule)
    placed = transformed(cells, transform, states_after(rule, command.turns, command.flip))
    delay = universe.generation - pattern.generation - generations
    labels, viewpoints, _, console = astuple(pattern.annotations.transformed(transform, delay))
    machine = console if console and console.lamps else None
    change = Change(labels=keyed(labels), viewpoints=keyed(viewpoints), console=machine)
    emptied = _on_board(command.replacing, rule) if command.replacing else None
    return Resolved(edits.Stamp(placed.to_bytes(), command.mode, lifted=emptied), change)


def _move(command: commands.Move, universe: Universe) -> Resolved:
    """What has to be advanced is stored as it came out, so that replaying it is quick."""
    rule, generations = universe.rule, int(command.generations)
    area = _on_board(command.area, rule, whole=True)
    transform, states = _placing(area, command), states_after(rule, command.turns, command.flip)
    box = transform.rect(area)
    change = Change(carried=Carry(transform, -generations, Selection(area, universe.generation)))
    if command.mode == "or" and not generations:
        _require_on_board(box, rule)
        return Resolved(edits.Move(area, box.x, box.y, command.turns, command.flip, states), change)
    cells = alone(universe.view().cells().cropped(area), rule, generations, TRIAL_SECONDS)
    placed = transformed(cells, transform, states)
    _require_on_board(placed.bounds, rule)
    edit = edits.Stamp(placed.to_bytes(), command.mode, box.overlap(rule.world), area)
    return Resolved(edit, change)


def _advance(command: commands.Advance, universe: Universe) -> Resolved:
    area, board = _on_board(command.area, universe.rule), universe.view().cells()
    inside, generations = board.cropped(area), int(command.generations)
    cells = board.painted(inside, False) if command.outside else inside
    later = advanced(Pattern(cells, universe.rule, universe.generation), generations, TRIAL_SECONDS)
    carry = Carry(Transform(), -generations, Selection(area, universe.generation, command.outside))
    edit = edits.Stamp(later.to_bytes(), lifted=area, outside=command.outside)
    return Resolved(edit, Change(carried=carry))


def throwing(command: commands.Switch, console: Console | None, rule: Rule) -> edits.Throw:
    known = {switch.name: switch for switch in console.switches} if console else {}
    for name in command.switches:
        if name not in known:
            raise RefusalError(
                t("this board has no switch {name}", name=repr(name[:40])), Code.NOT_FOUND
            )
        _require_on_board(known[name].area, rule, t("the switch is outside the board"))
    return edits.Throw(tuple((known[name], on) for name, on in command.switches.items()))


def _fill(command: commands.Random | commands.Fill, rule: Rule, default: Rect) -> edits.Fill:
    area = _on_board(command.area, rule) if command.area else default
    # A row costs at least a word, however narrow it is.
    if not rule.is_finite and max(area.width, 64) * max(area.height, 64) > MAX_FILL_CELLS:
        problem = t("the area is too large: a random fill may cover 4,096×4,096 cells")
        raise RefusalError(problem, Code.OVER_LIMIT)
    seed = secrets.randbits(53) if command.seed is None else command.seed
    return edits.Fill(area, command.density, seed, rule.unmarked().states)


def _loss(old: Rule, new: Rule, cells: int) -> str:
    name = new.on(None).full_name
    if old.marks:
        return t(
            "the board has marks that {rule} does not have: set `crop` to drop them", rule=name
        )
    return tn(
        "the board has {count} cell in a state that {rule} does not have: set `crop` to drop it",
        "the board has {count} cells in states that {rule} does not have: set `crop` to drop them",
        cells,
        rule=name,
    )


def _rerule(command: commands.Rule, rule: Rule, universe: Universe) -> Resolved:
    old, cells = universe.rule, universe.view().cells()
    kept = converted(cells, old, rule)
    if not command.crop and old.states > 2 and kept != cells:
        raise RefusalError(
            _loss(old, rule, cells.population - kept.population), Code.WOULD_LOSE_STATES
        )
    moves = _strays(cells, old, rule)
    if not _fits(bounds := edits.rejoined(kept, moves).bounds, rule):
        moves, bounds = (), kept.bounds
    if bounds and not (command.crop or _fits(bounds, rule)):
        raise RefusalError(
            t(
                "the pattern is {width}×{height} cells, too large for the {grid} grid: "
                "set `crop` to cut it down",
                width=bounds.width,
                height=bounds.height,
                grid=rule.grid,
            ),
            Code.WOULD_CROP,
        )
    centring = Transform.into(rule.world, bounds)
    edit = edits.Rerule(rule.full_name, moves, rulebook.text_of(rule), centring[:2])
    return Resolved(edit, Change(carried=Carry(centring) if any(centring) else None))


def _strays(cells: Cells, rule: Rule, new_rule: Rule) -> tuple[edits.Stray, ...]:
    """The moves that keep whole the objects on the edges of a torus that is being left."""
    old, new, moves = rule.grid, new_rule.grid, []
    if not (old and old.is_plain_torus) or old == new:
        return ()
    for (dx, dy), part in strays(cells, old, rule.reach).items():
        if new and new.is_plain_torus:  # an edge that stays joined as it was cuts nothing
            dx, dy = dx * (new.width != old.width), dy * (new.height != old.height)
        if dx or dy:
            moves.append(edits.Stray(part.to_bytes(), dx, dy))
    return tuple(moves)


def _fits(bounds: Rect | None, rule: Rule) -> bool:
    return not bounds or rule.world.contains(centred(bounds.width, bounds.height))
