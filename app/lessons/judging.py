"""Checking an answer against a handout's task, whoever gave it."""

import re
from collections.abc import Callable

from app.lessons.steps import Handout, from_the_start, live_cells, rle_of
from app.lessons.tasks.kind import UNDO, Attempt, Question
from app.lessons.text import one_line
from app.protocol.classes import Verdict
from app.protocol.errors import Code, RefusalError
from app.protocol.limits import MAX_ANSWER, MAX_CHECKED_CELLS
from engine.formats import parse
from engine.pattern import Pattern
from engine.words import joined, t, tn

_THINKING_SECONDS = 3
_LONGEST_BOARD = 4 * MAX_ANSWER  # characters of RLE, which hold any seed


def require_checkable(population: int) -> None:
    if population > MAX_CHECKED_CELLS:
        problem = tn(
            "a board of over {count} live cell cannot be checked: erase some",
            "a board of over {count} live cells cannot be checked: erase some",
            MAX_CHECKED_CELLS,
        )
        raise RefusalError(problem, Code.OVER_LIMIT)


def judge_reply(task: Question, typed: str, say: Callable[[str], str] = str) -> tuple[Verdict, str]:
    """With the answer as it is to be kept."""
    if not (answer := one_line(typed)):
        raise RefusalError(t("give an answer first"))
    answer = str(task.meant(answer, say))
    return task.mark(answer), answer


def judge_board(handout: Handout, board: Pattern) -> Verdict:
    """This is a job."""
    if (task := handout.task) is None:
        raise RefusalError(t("this board came with no task"))
    require_checkable(board.population)
    if str(board.rule) != handout.rule:
        problem = t("This task is for the rule {rule}.", rule=handout.rule)
        return Verdict(False, joined([problem, UNDO]))
    if task.moment == "start" and board.generation:
        return Verdict(False, t("Only generation 0 counts. Go back to it, and check again."))
    given = parse(handout.pattern) if handout.pattern else Pattern()
    return task.judge(Attempt(given, live_cells(board), _THINKING_SECONDS))


def written_down(board: Pattern) -> str:
    """A board as it is kept among the answers."""
    text = rle_of(from_the_start(board))
    is_kept = len(text.partition("@RULE")[0]) <= _LONGEST_BOARD
    return text if is_kept else str(_size(board.population))


def as_shown(handout: Handout, kept: str) -> str:
    """An answer that was stored, with any words of ours ready to be translated."""
    if isinstance(handout.task, Question):
        return handout.task.as_shown(kept)
    size = re.fullmatch(r"([\d,]+) cells?", kept)
    return _size(int(size[1].replace(",", ""))) if size else kept


def _size(population: int) -> str:
    return tn("{count} cell", "{count} cells", population)
