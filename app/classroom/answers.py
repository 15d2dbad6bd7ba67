"""Keeping every answer that a pupil gives, and what they add up to."""

from app.lessons.tasks.kind import Question
from app.protocol.classes import Verdict
from app.protocol.errors import Code, RefusalError
from app.protocol.limits import MAX_ANSWERS
from app.storage.classes import Transaction
from app.storage.schema import AnswerRow, WorkRow, now
from engine.words import tn


def record(
    change: Transaction, work: WorkRow, verdict: Verdict, answer: str, is_typed: bool
) -> None:
    """A solved task stays solved, and the best score stands, with the seed that earned it."""
    if work.checks >= MAX_ANSWERS:
        problem = tn(
            "one step may be checked {count} time: ask your teacher for help",
            "one step may be checked {count} times: ask your teacher for help",
            MAX_ANSWERS,
        )
        raise RefusalError(problem, Code.OVER_LIMIT)
    work = work._replace(checks=work.checks + 1, answer=answer if is_typed else "")
    if verdict.solved and not work.solved:
        work = work._replace(solved=True, solved_at=now())
    if verdict.score is not None and verdict.score >= (work.score or 0):
        work = work._replace(score=verdict.score, seed=answer)
    change.replace(work)
    place = work.class_key, work.pupil, work.handout, work.checks
    change.add(AnswerRow(*place, now(), answer, verdict.solved, verdict.score))
    change.added_bytes += len(answer)


def mark_again(change: Transaction, handout: int, question: Question) -> None:
    """A pupil has solved it as of their first answer that is right now, if any is."""
    solved_at: dict[int, int] = {}
    for answer in change.answers(handout=handout):
        is_right = question.mark_again(answer.answer, was_right=answer.solved)
        if is_right != answer.solved:
            change.replace(answer._replace(solved=is_right))
        if is_right:
            solved_at.setdefault(answer.pupil, answer.given_at)
    for work in change.work(handout=handout):
        first = solved_at.get(work.pupil)
        change.replace(work._replace(solved=first is not None, solved_at=first))
