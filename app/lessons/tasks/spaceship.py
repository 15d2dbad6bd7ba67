from app.lessons.tasks.fate import leaves_a_ship
from app.lessons.tasks.form import Form
from app.lessons.tasks.kind import Guide
from app.lessons.tasks.making import Making
from engine.analysis import Identity
from engine.pattern import Pattern
from engine.universes import advance
from engine.words import t

_LONG_ENOUGH = 60 * 2**6  # generations, for a spaceship to have left and for ash to be as it was


class SpaceshipTask(Making, tag="spaceship"):
    """Make any spaceship."""

    form = Form(t("Make a spaceship"))

    def words(self) -> tuple[str, str]:
        return t("Make a spaceship"), t("Find a shape that comes back, but in a different place.")

    def guide(self, given: Pattern) -> Guide:
        return Guide([t("Everything on the board must travel together.")])

    def may_be_wanted(self, board: Pattern) -> bool:
        return not (board & advance(board, _LONG_ENOUGH)).population

    def is_wanted(self, found: Identity, board: Pattern) -> bool:
        return found.kind == "spaceship"

    def advice(self, found: Identity, board: Pattern) -> str:
        if leaves_a_ship(found):
            return t("A spaceship flies out of it. Find that, and erase everything else.")
        return t("Try another shape.")


KIND = SpaceshipTask
