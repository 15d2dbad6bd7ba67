"""Refusing what lies off the board."""

from app.protocol.errors import Code, RefusalError
from app.protocol.incoming import rect_of
from engine.geometry import Rect
from engine.rules import Rule
from engine.words import t


def off_board(problem: str, rule: Rule) -> RefusalError:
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


def on_board(area: tuple[int, ...], rule: Rule, whole: bool = False) -> Rect:
    rect = rect_of(area)
    part = rect.overlap(rule.world)
    if part is None or (whole and part != rect):
        raise off_board(t("the area is outside the board"), rule)
    return part


def require_on_board(rect: Rect | None, rule: Rule, problem: str = "") -> None:
    if not rule.world.contains(rect):
        raise off_board(problem or t("part of the pattern is outside the board"), rule)
