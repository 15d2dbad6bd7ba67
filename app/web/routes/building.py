"""Trying things out: a piece at another age, where it works, and what placing it would do."""

from collections.abc import Callable
from typing import Annotated, TypeAlias, TypeVar

from flask import Blueprint

from app.protocol.building import (
    Census,
    Collisions,
    Count,
    Drawing,
    Flight,
    Lane,
    Lanes,
    Outcome,
    Verdict,
    WorkingPlace,
)
from app.protocol.errors import Code, RefusalError
from app.protocol.limits import MAX_TRIAL_FRAMES, MAX_TRIAL_SIDE, MAX_TRIAL_STRIDE, TRIAL_SECONDS
from app.protocol.replies import Piece
from app.web.held import Held
from app.web.previews import preview_of
from app.web.routes.inputs import Area, Job, Placing, Watcher, integer
from app.web.routes.typed import Png, typed
from app.web.work import as_job, snapshot_of, unpacked
from engine.analysis import name_of, shown_name, stepped
from engine.cells import Cells
from engine.formats import encode
from engine.geometry import Rect, Transform
from engine.pattern import Pattern
from engine.pictures import filmstrip
from engine.rules import Rule
from engine.solve.gliders import Glider, Place, every_collision, lanes_for, verdict_on
from engine.universes import alone
from engine.words import tn

T = TypeVar("T")

routes = Blueprint("building", __name__, url_prefix="/api/sessions/<identifier>")

Generations: TypeAlias = Annotated[int, integer("generations", 0, -(2**40), 2**40)]

COLLIDING_SECONDS = 10
_VERDICT_REACH = 512  # cells from the piece, which a spaceship crosses while a verdict looks ahead
_THUMBNAIL_SIDE = 48


@routes.post("/piece")
@typed
def piece(access: Watcher, given: Placing, generations: Generations, _job: Job) -> Piece:
    """What the `paste` or `move` in the body picks up, so many `generations` later or earlier."""
    return _trying(access, given, lambda held: _stepped(*held.picked_up(), held.rule, generations))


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
    shown = _limited(area)

    def run(held: Held) -> Png:
        # Nothing from further away can arrive in time.
        universe = held.put_on(held.board_in(shown.grown(frames * every * held.rule.reach)))
        return Png(filmstrip(universe, shown, frames, every, TRIAL_SECONDS))

    return _trying(access, given, run)


@routes.post("/verdict")
@typed
def verdict(access: Watcher, given: Placing, _job: Job) -> Verdict:
    """What would come of the `paste` or `move` in the body, which is not applied."""

    def judge(held: Held) -> Verdict:
        placed = held.placed()
        board = held.board_in((placed.cells.bounds or held.picked_up()[1]).grown(_VERDICT_REACH))
        both = held.put_on(board).view().cells()
        if not (found := verdict_on(board, placed.cells, both, TRIAL_SECONDS)):
            return Verdict("unknown")
        gliders = [_flight(glider) for glider in found.gliders]
        return Verdict(found.kind, found.generations, gliders, _named(found.census, held.rule))

    return _trying(access, given, judge)


@routes.post("/lanes")
@typed
def lanes(access: Watcher, given: Placing, area: Area, _job: Job) -> Lanes:
    """The lanes of gliders in `area`, and where on them the piece in the body works as a part."""
    near = _limited(area)

    def find(held: Held) -> Lanes:
        (cells, frame), rule, world = held.picked_up(), held.rule.on(None), held.rule.world
        within, whole = near.overlap(world), Pattern(cells, rule).counted.occupied
        if not (within and whole.bounds and rule.is_life):
            return Lanes()
        frame = Transform(-whole.bounds.x, -whole.bounds.y).rect(frame)
        board, whole = held.board_in(within).counted.occupied, whole.at(0, 0)
        if not (found := lanes_for(whole, board, within, is_kept_whole=held.is_lifted)):
            return Lanes()
        part, lanes = found
        is_trimmed = part.body != whole and not held.is_lifted
        return Lanes(
            [
                Lane(_flight(glider), length, _working(places, frame, world))
                for glider, length, places in lanes
            ],
            [_stepped(part.body, frame, rule, age) for age in range(part.period)],
            encode(Pattern(part.body, rule)).decode() if is_trimmed else None,
        )

    return _trying(access, given, find)


@routes.post("/collisions")
@typed
def collisions(access: Watcher, given: Placing, _job: Job) -> Collisions:
    """Every collision of the piece in the body with the nearest object, or of its own two."""

    def collide(held: Held) -> Collisions:
        first, second, is_pair = held.colliders()
        found, rule, outcomes = every_collision(first, second, COLLIDING_SECONDS), second.rule, []
        for one in found.outcomes:
            both, (age, *shift) = Pattern(one.both, rule.on(None)), one.start
            pair = Drawing(encode(both).decode(), preview_of(both)) if is_pair else None
            left = preview_of(Pattern(one.left, both.rule), _THUMBNAIL_SIDE)
            census = _named(one.census, rule)
            outcomes.append(Outcome(census, one.ways, left, age, shift, pair, one.effect))
        return Collisions(outcomes, found.is_complete)

    return _trying(access, given, collide)


def _trying(access: Watcher, given: Placing, work: Callable[[Held], T]) -> T:
    board = snapshot_of(access)
    _, brought = unpacked(given, lambda: board.blank.rule)
    return as_job(lambda: work(Held(given, brought, board)))


def _limited(area: Rect | None) -> Rect:
    if not area or max(area.width, area.height) > MAX_TRIAL_SIDE:
        problem = tn(
            "that needs an `area` of at most {count} cell a side",
            "that needs an `area` of at most {count} cells a side",
            MAX_TRIAL_SIDE,
        )
        raise RefusalError(problem, Code.OVER_LIMIT)
    return area


def _stepped(cells: Cells, frame: Rect, rule: Rule, generations: int) -> Piece:
    way = stepped(Pattern(cells, rule), generations, TRIAL_SECONDS)
    later = Pattern(alone(cells, rule, way.generations, TRIAL_SECONDS), rule)
    x, y, *_ = later.cells.bounds or frame
    corner = x + way.dx - frame.x, y + way.dy - frame.y
    return Piece(preview_of(later), way.generations, corner, (way.dx, way.dy))


def _working(places: list[Place], frame: Rect, world: Rect) -> list[WorkingPlace]:
    return [
        WorkingPlace(box.x, box.y, transform.turns, transform.flip, age, effect)
        for transform, age, effect in places
        if world.contains(box := transform.rect(frame))
    ]


def _flight(glider: Glider) -> Flight:
    return Flight(glider.x, glider.y, glider.move)


def _named(census: dict[str, int] | None, rule: Rule) -> Census:
    if census is None:
        return None
    names = {code: shown_name(name) for code in census if (name := name_of(code, rule))}
    return [Count(code, names.get(code), count) for code, count in census.items()]
