"""What every kind of task has: a form, words, rules to show, a board to start from, and a judge.

The *given* board is the one that the step's author drew. A kind may hand it to pupils as it is, or
only show it to them. A field named `answer` never reaches a pupil.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Annotated, ClassVar, Literal, NamedTuple, TypeAlias

from msgspec import Meta, Struct

from app.lessons.tasks.form import Form
from app.lessons.text import plainest
from app.protocol.classes import Verdict
from engine.geometry import Rect
from engine.pattern import Pattern
from engine.words import Phrase, t

Cell: TypeAlias = tuple[int, int]
Place: TypeAlias = Annotated[int, Meta(ge=-(10**9), le=10**9)]
Side: TypeAlias = Annotated[int, Meta(ge=1, le=10_000)]
Area: TypeAlias = Annotated[tuple[Place, Place, Side, Side], Meta(description="[x, y, w, h]")]
# Which board is judged: the present one, that of the last drawing, or that of generation 0.
Moment: TypeAlias = Literal["now", "drawn", "start"]

# Translators: Begins the verdict on a right answer.
YES = t("Yes!")
# Translators: Begins the verdict on a wrong answer.
NOT_YET = t("Not yet.")
PLAY_IT = t("Press Play to see.")
UNDO = t("Undo, or start again.")
EMPTY = t("The board is empty. Draw something first.")
RIGHT = t("Yes! That is right.")
THANKS = t("Thank you. You can still change your answer.")


class Outline(Struct):
    label: str
    area: Area


class Part(Struct):
    name: str
    count: int
    pattern: str


class Guide(Struct):
    """All that a page needs to show a task of any kind. `marks` are cells to draw a ring round."""

    rules: list[str] = []
    outlines: list[Outline] = []
    marks: list[Cell] = []
    parts: list[Part] = []
    asks: Literal["board", "words", "number", "choice"] = "board"
    choices: tuple[str, ...] = ()
    moment: Moment = "now"
    view: Area | None = None


class Attempt(NamedTuple):
    given: Pattern
    board: Pattern
    seconds: float


class Kind(Struct, forbid_unknown_fields=True):
    form: ClassVar[Form]
    moment: ClassVar[Moment] = "now"
    uses_given: ClassVar[bool] = False  # to judge by, so it must be small
    brings_board: ClassVar[bool] = False  # so it cannot be set on a copy of a live one
    is_scored: ClassVar[bool] = False  # in generations, of which a pupil's best is kept

    def words(self) -> tuple[str, str]:
        """A title and instructions, for a step that has none of its own."""
        raise NotImplementedError

    def lacks(self, given: Pattern) -> str:
        """Why it cannot be set yet, if it cannot."""
        return ""

    def remark(self, given: Pattern) -> str:
        """What its author may want to know, and that is too slow to find out for each pupil."""
        return ""

    def start(self, given: Pattern) -> Pattern:
        return given

    def guide(self, given: Pattern) -> Guide:
        raise NotImplementedError

    def judge(self, attempt: Attempt) -> Verdict:
        raise NotImplementedError


class Question(Kind):
    """It is answered by typing or choosing. The board is there to experiment on."""

    def words(self) -> tuple[str, str]:
        return t("A question"), ""

    def mark(self, answer: str) -> Verdict:
        """In place of `judge`."""
        raise NotImplementedError

    def spelt_answers(self) -> Sequence[str]:
        """Those that the task itself has the words for. If they are ours, they are translated."""
        return ()

    def meant(self, typed: str, say: Callable[[str], str]) -> str:
        """The task's own words for an answer that was given in a pupil's language."""
        ours = (one for one in self.spelt_answers() if isinstance(one, Phrase))
        return next((one for one in ours if plainest(say(one)) == plainest(typed)), typed)

    def as_shown(self, kept: str) -> str:
        """An answer that was stored. If it is in our words, each reader gets their own."""
        return next((one for one in self.spelt_answers() if one == kept), kept)

    def mark_again(self, answer: str, was_right: bool) -> bool:
        """For an answer that was given before the question was corrected."""
        return self.mark(answer).solved


def cells_of(pattern: Pattern) -> set[Cell]:
    return {(x, y) for x, y in pattern.to_points().tolist()}


def count_outside(area: Area, cells: Iterable[Cell]) -> int:
    rect = Rect(*area)
    return sum(not rect.holds(*cell) for cell in cells)
