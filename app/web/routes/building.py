"""Trying things out: a piece at another generation, and what placing it would do."""

from dataclasses import replace
from typing import Annotated, TypeAlias

from flask import Blueprint

from app.history.resolve import resolve
from app.protocol import commands
from app.protocol.errors import Code, RefusalError
from app.protocol.limits import MAX_TRIAL_FRAMES, MAX_TRIAL_SIDE, MAX_TRIAL_STRIDE, TRIAL_SECONDS
from app.protocol.replies import Piece
from app.web.routes.inputs import Area, Job, Placing, Watcher, integer
from app.web.routes.library import preview_of
from app.web.routes.typed import Png, typed
from app.web.work import as_job, snapshot_of, unpacked
from engine.analysis import stepped
from engine.cells import carried_over
from engine.geometry import Rect
from engine.pattern import Pattern
from engine.pictures import filmstrip
from engine.universes import alone, open_universe

routes = Blueprint("building", __name__, url_prefix="/api/sessions/<identifier>")

Generations: TypeAlias = Annotated[int, integer("generations", 0, -(2**40), 2**40)]


@routes.post("/piece")
@typed
def piece(access: Watcher, given: Placing, generations: Generations, _job: Job) -> Piece:
    """What the `paste` or `move` in the body picks up, so many `generations` later or earlier."""
    board = snapshot_of(access)
    rule = board.blank.rule
    _, brought = unpacked(given, lambda: rule)

    def step() -> Piece:
        if isinstance(given, commands.Move):
            frame = commands.rect_of(given.area)
            cells = board.view.cells().cropped(frame)
        else:
            cells = carried_over(brought.cells, brought.rule, rule)
            frame = cells.bounds or Rect(0, 0, 1, 1)
        way = stepped(Pattern(cells, rule), generations, TRIAL_SECONDS)
        later = Pattern(alone(cells, rule, way.generations, TRIAL_SECONDS), rule)
        x, y, *_ = later.cells.bounds or frame
        corner = x + way.dx - frame.x, y + way.dy - frame.y
        return Piece(preview_of(later), way.generations, corner, (way.dx, way.dy))

    return as_job(step)


@routes.post("/trial.png")
@typed
def trial(
    access: Watcher,
    given: Placing,
    area: Area,
    frames: Annotated[int, integer("frames", 60, 1, MAX_TRIAL_FRAMES)],
    every: Annotated[int, integer("every", 1, 1, MAX_TRIAL_STRIDE)],
    _job: Job,
) -> Png:
    """The future of `area` after the `paste` or `move` in the body, which is not applied."""
    if not area or max(area.width, area.height) > MAX_TRIAL_SIDE:
        problem = f"a preview needs an `area` of at most {MAX_TRIAL_SIDE} cells a side"
        raise RefusalError(problem, Code.OVER_LIMIT)
    board = snapshot_of(access)
    rule = board.blank.rule
    _, brought = unpacked(given, lambda: rule)

    def run() -> Png:
        cells = board.view.cells()
        if not rule.grid:  # nothing from further away can arrive in time
            lifted = commands.rect_of(given.area) if isinstance(given, commands.Move) else area
            near = cells.cropped(area.grown(frames * every * rule.reach))
            cells = near.painted(cells.cropped(lifted), True)
        universe = open_universe(replace(board.blank, cells=cells))
        resolve(given, brought, rule, universe).edit.apply(universe)
        return Png(filmstrip(universe, area, frames, every, TRIAL_SECONDS))

    return as_job(run)
