"""Check a command against the board, and settle whatever it leaves open, to make an edit."""

import secrets
from typing import assert_never

from app.history import edits
from app.protocol import commands
from app.protocol.errors import Code, RefusalError
from app.protocol.limits import MAX_CELLS_PER_COMMAND, MAX_FILL_CELLS, TRIAL_SECONDS
from engine.analysis import strays
from engine.annotations import Console
from engine.cells import carried_over, converted, no_such_state, union
from engine.circuits import throw
from engine.formats import read_pairs
from engine.geometry import Rect, centred
from engine.pattern import Pattern
from engine.rules import Rule
from engine.universes import Universe, advanced, alone

_DEFAULT_FILL = centred(256, 256)


def resolve(
    command: commands.Editing,
    pattern: Pattern,
    rule: Rule,
    universe: Universe,
    console: Console | None = None,
) -> edits.Edit:
    """`pattern` is the one that a load or a paste brought. A change of rule brings an empty one."""
    match command:
        case commands.Set():
            return _paint(command, rule)
        case commands.Clear():
            return edits.Start.under(rule)
        case commands.Random():
            whole = rule.grid.within(_DEFAULT_FILL) if rule.grid else _DEFAULT_FILL
            return edits.Start.under(rule, content=_fill(command, rule, whole))
        case commands.Load():
            return edits.Start.of(pattern)
        case commands.Rule():
            return _rerule(command, pattern.rule, universe)
        case commands.Fill():
            return _fill(command, rule, rule.world)
        case commands.Erase():
            return edits.Erase(_on_board(command.area, rule), command.outside)
        case commands.Move():
            return _move(command, universe)
        case commands.Advance():
            return _advance(command, universe)
        case commands.Paste():
            return _paste(command, pattern, rule)
        case commands.Switch():
            return _switch(command, console, universe)
    assert_never(command)


def _off_board(what: str, rule: Rule) -> RefusalError:
    world = rule.world
    extent = f"x is {world.x} to {world.right - 1} and y is {world.y} to {world.bottom - 1}"
    problem = f"{what} is outside the board: {extent if rule.grid else 'it ends at ±2^62'}"
    return RefusalError(problem, Code.OFF_BOARD)


def _paint(command: commands.Set, rule: Rule) -> edits.Paint:
    points, world = read_pairs(bytes(command.cells), MAX_CELLS_PER_COMMAND), rule.world
    x, y = points.T
    outside = (x < world.x) | (x >= world.right) | (y < world.y) | (y >= world.bottom)
    if outside.any():
        raise _off_board(f"the cell {tuple(points[outside.argmax()].tolist())}", rule)
    state = int(command.alive) if command.state is None else command.state
    if state >= rule.states:
        raise RefusalError(no_such_state(state, rule))
    return edits.Paint(points.astype("<i8", copy=False).tobytes(), state > 0, state or 1)


def _on_board(area: tuple[int, ...], rule: Rule, whole: bool = False) -> Rect:
    rect = commands.rect_of(area)
    part = rect.overlap(rule.world)
    if part is None or (whole and part != rect):
        raise _off_board("the area", rule)
    return part


def _destination(
    rect: Rect, command: commands.Move | commands.Paste, rule: Rule
) -> tuple[int, int]:
    x, y = int(command.x), int(command.y)
    if not rule.world.contains(rect.turned(command.turns)._replace(x=x, y=y)):
        raise _off_board("part of the pattern", rule)
    return x, y


def _paste(command: commands.Paste, pattern: Pattern, rule: Rule) -> edits.Stamp:
    cells = pattern.counted if pattern.rule.marks and not rule.marks else pattern.cells
    cells = alone(carried_over(cells, pattern.rule, rule), rule, command.generations, TRIAL_SECONDS)
    x, y = _destination(cells.bounds or Rect(0, 0, 1, 1), command, rule)
    return edits.Stamp(cells.turned(command.turns, command.flip).at(x, y).to_bytes(), command.mode)


def _move(command: commands.Move, universe: Universe) -> edits.Move | edits.Stamp:
    """What has to be advanced is stored as it came out, so that replaying it is quick."""
    rule, turning = universe.rule, (command.turns, command.flip)
    area = _on_board(command.area, rule, whole=True)
    if command.mode == "or" and not command.generations:
        return edits.Move(area, *_destination(area, command, rule), *turning)
    x, y = int(command.x), int(command.y)
    cells = alone(universe.view().cells().cropped(area), rule, command.generations, TRIAL_SECONDS)
    box = area.turned(*turning)
    placed = cells.turned(*turning).moved(x - box.x, y - box.y)
    if not rule.world.contains(placed.bounds):
        raise _off_board("part of the pattern", rule)
    box_on_board = box._replace(x=x, y=y).overlap(rule.world)
    return edits.Stamp(placed.to_bytes(), command.mode, box_on_board, area)


def _advance(command: commands.Advance, universe: Universe) -> edits.Stamp:
    area, board = _on_board(command.area, universe.rule), universe.view().cells()
    inside = board.cropped(area)
    cells = board.painted(inside, False) if command.outside else inside
    part = Pattern(cells, universe.rule, universe.generation)
    later = advanced(part, command.generations, TRIAL_SECONDS)
    return edits.Stamp(later.to_bytes(), lifted=area, outside=command.outside)


def _switch(command: commands.Switch, console: Console | None, universe: Universe) -> edits.Stamp:
    known = {switch.name: switch for switch in console.switches} if console else {}
    if unknown := [name for name in command.switches if name not in known]:
        raise RefusalError(f"this board has no switch {unknown[0][:40]!r}", Code.NOT_FOUND)
    cells = universe.view().cells()
    changes = union(throw(known[name], cells, on) for name, on in command.switches.items())
    if not universe.rule.world.contains(changes.bounds):
        raise _off_board("the switch", universe.rule)
    return edits.Stamp(changes.to_bytes(), "xor")


def _fill(command: commands.Random | commands.Fill, rule: Rule, default: Rect) -> edits.Fill:
    area = _on_board(command.area, rule) if command.area else default
    # A row costs at least a word, however narrow it is.
    if not rule.is_finite and max(area.width, 64) * max(area.height, 64) > MAX_FILL_CELLS:
        problem = "the area is too large: a random fill may cover 4,096×4,096 cells"
        raise RefusalError(problem, Code.OVER_LIMIT)
    seed = secrets.randbits(53) if command.seed is None else command.seed
    return edits.Fill(area, command.density, seed, rule.unmarked().states)


def _rerule(command: commands.Rule, rule: Rule, universe: Universe) -> edits.Rerule:
    bounds = universe.view().extent
    if not command.crop:
        _require_states_kept(universe, rule, command.careful)
    if (rejoining := _rejoining(universe, rule)) is not None:
        return rejoining
    if bounds and not command.crop and not _fits(bounds, rule):
        raise RefusalError(
            f"the pattern is {bounds.width:,}×{bounds.height:,} cells, too large for the "
            f"{rule.grid} grid: set `crop` to cut it down",
            Code.WOULD_CROP,
        )
    return edits.Rerule.to(rule)


def _require_states_kept(universe: Universe, new: Rule, marks_too: bool) -> None:
    old = universe.rule
    if old.states > 2 and (marks_too or not old.marks):
        cells = universe.view().cells()
        if (kept := converted(cells, old, new)) != cells:
            lost = (
                "marks" if old.marks else f"{cells.population - kept.population:,} cells in states"
            )
            raise RefusalError(
                f"the board has {lost} that {new.on(None).full_name} does not have: "
                "set `crop` to drop them",
                Code.WOULD_LOSE_STATES,
            )


def _rejoining(universe: Universe, rule: Rule) -> edits.Rerule | None:
    """A way to leave a torus that keeps whole the objects on its edges, if they then fit."""
    old, new = universe.rule.grid, rule.grid
    if not (old and old.is_plain_torus) or old == new:
        return None
    cells, moves = universe.view().cells(), []
    for (dx, dy), part in strays(cells, old, universe.rule.reach).items():
        if new and new.is_plain_torus:  # an edge that stays joined as it was cuts nothing
            dx, dy = dx * (new.width != old.width), dy * (new.height != old.height)
        if dx or dy:
            moves.append(edits.Stray(part.to_bytes(), dx, dy))
    edit = edits.Rerule.to(rule, moves)
    bounds = edit.rejoined(cells).bounds
    return edit if moves and bounds and _fits(bounds, rule) else None


def _fits(bounds: Rect, rule: Rule) -> bool:
    return rule.world.contains(centred(bounds.width, bounds.height))
