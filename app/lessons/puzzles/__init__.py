"""Puzzles are steps that someone works through alone. Each file here is a lesson of them.

One of these goes by its title. A step of any other lesson goes by its `play_id` and its number.
"""

import re
from functools import cache
from typing import NamedTuple

from app.lessons.documents import Lesson, built_in
from app.lessons.shelf import Shelf
from app.protocol.errors import Code, RefusalError
from engine.words import t

_CHAPTERS = "shapes", "foresight", "meddling", "parents", "aiming", "wiring"


class Place(NamedTuple):
    id: str
    lesson: Lesson
    number: int
    previous: str | None = None
    next: str | None = None


@cache
def collection() -> dict[str, Place]:
    places = [
        Place("-".join(re.findall("[a-z0-9]+", step.title.lower())), lesson, number)
        for lesson in (built_in("puzzles", name) for name in _CHAPTERS)
        for number, step in enumerate(lesson.steps, 1)
    ]
    names = [None, *(place.id for place in places), None]
    return {
        place.id: place._replace(previous=names[at], next=names[at + 2])
        for at, place in enumerate(places)
    }


def find(identifier: str, shelf: Shelf) -> Place:
    if place := collection().get(identifier):
        return place
    if parts := re.fullmatch("(.+)-([1-9][0-9]{0,2})", identifier):
        found, number = shelf.find(parts[1], to_play=True), int(parts[2])
        steps = range(1, len(found.draft.lesson.steps) + 1)
        if number in steps:
            around = (number - 1, number + 1)
            neighbours = (f"{found.play_id}-{n}" if n in steps else None for n in around)
            return Place(f"{found.play_id}-{number}", found.draft.lesson, number, *neighbours)
    raise RefusalError(t("there is no puzzle at this link"), Code.NOT_FOUND)
