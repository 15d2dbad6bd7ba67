"""Each task's words, its starting board, and what the engine makes of a pupil's answer."""

from dataclasses import replace

from app.protocol.classes import (
    Brief,
    GliderTask,
    OscillatorTask,
    SeedTask,
    SpaceshipTask,
    StillLifeTask,
    Task,
    Verdict,
)
from engine.analysis import Identity, identify
from engine.formats import encode, parse
from engine.pattern import Pattern
from engine.universes import advance

_GLIDER = "#CXRLE Pos=-7,-7\nbo$2bo$3o!"
_CLEARANCE = 2  # cells around the glider, within which anything would already be touching it


def words_for(task: Task) -> tuple[str, str]:
    """A title, and instructions."""
    match task:
        case StillLifeTask(cells):
            return (
                f"Make a still life of {cells} cells",
                f"Draw one shape of exactly {cells} cells that stays the same when you press Step.",
            )
        case OscillatorTask(period):
            return (
                f"Make an oscillator of period {period}",
                f"Find a shape that comes back to the same place after {period} steps, no sooner.",
            )
        case SpaceshipTask():
            return "Make a spaceship", "Find a shape that comes back, but in a different place."
        case SeedTask(box, generations):
            return (
                f"Find the longest-lived seed in a {box}×{box} box",
                f"Draw inside the box. Can you keep it changing for {generations:,} generations? "
                "Then try to beat your best.",
            )
        case GliderTask():
            return (
                "Stop the glider",
                "Leave the glider as it is. Draw something in its way, so that nothing flies on.",
            )


def board_for(task: Task | None) -> Pattern:
    return parse(_GLIDER) if isinstance(task, GliderTask) else Pattern()


def has_own_board(task: Task | None) -> bool:
    return isinstance(task, GliderTask | SeedTask)


def check(brief: Brief, board: Pattern, seconds: float) -> Verdict:
    assert brief.task
    if str(board.rule) != brief.rule:
        return Verdict(False, f"This task is for the rule {brief.rule}. Undo, or start again.")
    if not board.population:
        return Verdict(False, "The board is empty. Draw something first.")
    match brief.task:
        case SeedTask() as task:
            return _check_seed(task, _live_cells(board), seconds)
        case GliderTask():
            return _check_stopped(_live_cells(board), seconds)
        case task:
            return _check_object(task, board, seconds)


def seed_text(board: Pattern) -> str:
    return encode(replace(_live_cells(board), generation=0)).decode()


def _live_cells(board: Pattern) -> Pattern:
    """Without notes or History's marks, which are no part of an answer and may be of any size."""
    return Pattern(board.counted, board.rule.unmarked(), board.generation)


def _check_object(task: Task, board: Pattern, seconds: float) -> Verdict:
    found = identify(board, seconds * 0.8)
    if _is_wanted(task, found, board):
        return Verdict(True, f"Yes! {_describe(found, board)}")
    if found.kind == "settles" and (wait := _lifespan(found, board)):
        settled = advance(board, wait)
        if _is_wanted(task, identify(settled, seconds * 0.2), settled):
            soon = f"That is still changing, but it will be right after {_generations(wait)}."
            return Verdict(False, f"Nearly! {soon} Play it, and check again.")
    return Verdict(False, f"Not yet. {_describe(found, board)}")


def _is_wanted(task: Task, found: Identity, board: Pattern) -> bool:
    match task:
        case StillLifeTask(cells):
            return found.kind == "still-life" and board.population == cells and not found.census
        case OscillatorTask(period):
            return found.kind == "oscillator" and found.period == period
    return found.kind == "spaceship"


def _describe(found: Identity, board: Pattern) -> str:
    named = f": the {found.name}." if found.name else "."
    match found.kind:
        case "still-life" if found.census:
            return f"Those are {sum(found.census.values())} separate still lifes."
        case "still-life":
            return f"That is a still life of {board.population:,} cells{named}"
        case "oscillator":
            return f"That is an oscillator of period {found.period}{named}"
        case "spaceship":
            return f"That is a spaceship{named}"
        case "dies":
            return f"That dies out after {_generations(_lifespan(found, board))}."
        case "settles":
            later = _generations(_lifespan(found, board))
            if not _lifespan(found, board):
                return "Those are several things going different ways. Keep only one."
            return f"That is still changing: it settles after {later}. Play it, and look again."
        case "growing":
            return "That grows for ever."
    return "That keeps changing for too long to tell. Try something smaller."


def _check_seed(task: SeedTask, board: Pattern, seconds: float) -> Verdict:
    assert board.bounds
    _, _, width, height = board.bounds
    if max(width, height) > task.box:
        size = f"{width:,}×{height:,}"
        return Verdict(False, f"That is {size} cells, and must fit in {task.box}×{task.box}.")
    found = identify(board, seconds)
    if found.kind == "growing":
        return Verdict(True, "Remarkable! That never settles: it grows for ever.")
    is_known = found.kind != "unknown"
    score = _lifespan(found, board) if is_known else found.unsettled_after or 0
    lasts = f"That lasts {'' if is_known else 'at least '}{_generations(score)}."
    if score < task.generations:
        return Verdict(False, f"{lasts} Can you reach {task.generations:,}?", score)
    return Verdict(True, f"Yes! {lasts} Can you beat it?", score)


def _check_stopped(board: Pattern, seconds: float) -> Verdict:
    """The pupil may have let the glider fly a while before drawing."""
    glider = advance(board_for(GliderTask()), board.generation)
    assert glider.bounds
    if board.cells.cropped(glider.bounds.grown(_CLEARANCE)) != glider.cells:
        problem = "Leave the glider whole, with two empty cells all round it. Undo, or start again."
        return Verdict(False, problem)
    found = identify(board, seconds)
    if found.kind == "spaceship":
        return Verdict(False, "Nothing stops the glider yet. Draw something in its path.")
    if found.kind not in ("dies", "settles"):
        return Verdict(False, _describe(found, board))
    if any(code.startswith("xq") for code in found.census or ()):
        return Verdict(False, "Something still flies away in the end. Press Play to see.")
    left = "nothing at all is left" if found.kind == "dies" else "nothing flies on"
    return Verdict(True, f"Yes! The glider is stopped, and {left}. Press Play to see.")


def _lifespan(found: Identity, board: Pattern) -> int:
    return 0 if found.settles_at is None else found.settles_at - board.generation


def _generations(count: int) -> str:
    return f"{count:,} generation{'' if count == 1 else 's'}"
