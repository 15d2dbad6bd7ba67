"""Telling a pupil what their board is, or becomes."""

from app.lessons.tasks.fate import lifespan
from engine.analysis import Identity, shown_name
from engine.pattern import Pattern
from engine.words import t, tn


def describe(found: Identity, board: Pattern) -> str:
    wait = lifespan(found, board)
    match found.kind:
        case "still-life" if found.census:
            return tn(
                "Those are {count} separate still life.",
                "Those are {count} separate still lifes.",
                sum(found.census.values()),
            )
        case "still-life" | "oscillator" | "spaceship" if found.name:
            return _by_name(found, board, shown_name(found.name))
        case "still-life":
            return tn(
                "That is a still life of {count} cell.",
                "That is a still life of {count} cells.",
                board.population,
            )
        case "oscillator":
            return t("That is an oscillator of period {period}.", period=found.period)
        case "spaceship":
            return t("That is a spaceship.")
        case "dies":
            return tn(
                "That dies out after {count} generation.",
                "That dies out after {count} generations.",
                wait,
            )
        case "settles" if not wait:
            return t("Those are several things going different ways.")
        case "settles":
            return tn(
                "That is still changing, and settles into something else after {count} generation.",
                "That is still changing, and settles into something else after {count} "
                "generations.",
                wait,
            )
        case "growing":
            return t("That grows for ever.")
    return t("That keeps changing for too long to tell.")


def _by_name(found: Identity, board: Pattern, name: str) -> str:
    if found.kind == "still-life":
        # Translators: {name} is a pattern's name, of any gender, and may be in English.
        return tn(
            "That is a still life of {count} cell: the {name}.",
            "That is a still life of {count} cells: the {name}.",
            board.population,
            name=name,
        )
    if found.kind == "oscillator":
        return t(
            "That is an oscillator of period {period}: the {name}.", period=found.period, name=name
        )
    return t("That is a spaceship: the {name}.", name=name)
