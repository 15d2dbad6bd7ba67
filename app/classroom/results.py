"""A class's results as a spreadsheet: a row for each pupil, and columns for each task."""

import csv
import io

from app.protocol.classes import Brief, ClassOutline, SeedTask, Work


def results_csv(outline: ClassOutline) -> bytes:
    tasks = {number: one for number, one in enumerate(outline.handouts, 1) if one.task}
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    headings = (part for number, brief in tasks.items() for part in _headings(number, brief))
    writer.writerow(["Name", "Tasks solved", *headings])
    for pupil in outline.pupils:
        work = {one.handout: one for one in pupil.work}
        cells = (cell for number, one in tasks.items() for cell in _cells(one, work.get(number)))
        solved = sum(one.solved for one in pupil.work)
        writer.writerow([_as_text(pupil.shown_name), solved, *cells])
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel mangles accents


def _headings(number: int, brief: Brief) -> list[str]:
    best = [f"{number}. Best (generations)"] if isinstance(brief.task, SeedTask) else []
    return [f"{number}. {brief.title}", f"{number}. Checks", *best]


def _cells(brief: Brief, work: Work | None) -> list[str | int | None]:
    outcome = "not opened" if work is None else "solved" if work.solved else "not solved"
    best = [work.score if work else None] if isinstance(brief.task, SeedTask) else []
    return [outcome, work.checks if work else 0, *best]


def _as_text(name: str) -> str:
    """An apostrophe keeps a spreadsheet from taking it for a formula, a number or a truth."""
    return name if name[0].isalpha() and name.upper() not in ("TRUE", "FALSE") else f"'{name}"
