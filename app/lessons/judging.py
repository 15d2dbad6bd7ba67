"""Checking an answer against a handout's task, whoever gave it."""

from app.lessons.steps import Handout, rle_of
from app.lessons.tasks.fate import from_the_start, live_cells
from app.lessons.tasks.kind import Attempt, Question
from app.lessons.text import counted, one_line
from app.protocol.classes import Verdict
from app.protocol.errors import Code, RefusalError
from app.protocol.limits import MAX_ANSWER, MAX_CHECKED_CELLS
from engine.formats import parse
from engine.pattern import Pattern

_THINKING_SECONDS = 3
_LONGEST_BOARD = 4 * MAX_ANSWER  # characters of RLE, which hold any seed


def require_checkable(population: int) -> None:
    if population > MAX_CHECKED_CELLS:
        problem = f"a board of over {MAX_CHECKED_CELLS:,} live cells cannot be checked: erase some"
        raise RefusalError(problem, Code.OVER_LIMIT)


def judge_reply(task: Question, typed: str) -> tuple[Verdict, str]:
    """With the answer as it is to be kept."""
    if not (answer := one_line(typed)):
        raise RefusalError("give an answer first")
    return task.mark(answer), answer


def judge_board(handout: Handout, board: Pattern) -> Verdict:
    """This is a job."""
    if (task := handout.task) is None:
        raise RefusalError("this board came with no task")
    require_checkable(board.population)
    if str(board.rule) != handout.rule:
        return Verdict(False, f"This task is for the rule {handout.rule}. Undo, or start again.")
    if task.moment == "start" and board.generation:
        return Verdict(False, "Only generation 0 counts. Go back to it, and check again.")
    given = parse(handout.pattern) if handout.pattern else Pattern()
    return task.judge(Attempt(given, live_cells(board), _THINKING_SECONDS))


def written_down(board: Pattern) -> str:
    """A board as it is kept among the answers."""
    text = rle_of(from_the_start(board))
    is_kept = len(text.partition("@RULE")[0]) <= _LONGEST_BOARD
    return text if is_kept else counted(board.population, "cell")
