"""What the atlas says of its patterns, in whole sentences of the visitor's language."""

from collections.abc import Iterator
from functools import cache

from app.languages import Language
from engine.library import Classic
from engine.words import from_file, joined, listed, t, tn

_GROUPS = {one: one for one in (t("John Conway's group"), t("The MIT group"))}


FAMILY_TITLES = {
    "still-lifes": t("Still lifes"),
    "oscillators": t("Oscillators"),
    "spaceships": t("Spaceships"),
    "guns": t("Guns"),
    "puffers": t("Puffers"),
    "rakes": t("Rakes"),
    "methuselahs": t("Methuselahs"),
    "eaters": t("Eaters"),
    "reflectors": t("Reflectors"),
    "conduits": t("Conduits"),
    "circuits": t("Circuits"),
    "machines": t("Machines"),
    "growth": t("Endless growth"),
    "fuses": t("Fuses and wires"),
    "reactions": t("Reactions"),
    "shapes": t("Named shapes"),
    "golly": t("Golly's collection"),
}


CREDIT = t(
    "Cells, names, discoverers and years are from the Life Lexicon by Stephen Silver, Dave "
    "Greene and David Bell, from Conway's Game of Life: Mathematics and Construction by "
    "Nathaniel Johnston and Dave Greene, and from LifeWiki. Lifecast computes the rest."
)


@cache
def summary(classic: Classic, language: Language) -> str:
    """One sentence that says what it is."""
    return language.say(from_file(classic.about) or _purpose(classic) or _behaviour(classic))


def description(classic: Classic) -> str:
    return joined(_sentences(classic))


def story(classic: Classic) -> str:
    return from_file(classic.story or classic.about)


def discoverer(classic: Classic) -> str:
    names = classic.discoverer.split(" and ") if classic.discoverer else []
    return listed(_GROUPS.get(name, name) for name in names)


def speed(classic: Classic) -> str:
    pace, _, course = str(classic.facts.get("speed", "")).partition(" ")
    return {
        "orthogonal": t("{speed} orthogonal", speed=pace),
        "diagonal": t("{speed} diagonal", speed=pace),
        "oblique": t("{speed} oblique", speed=pace),
    }.get(course, pace)


def _sentences(classic: Classic) -> Iterator[str | None]:
    facts = classic.facts
    yield _purpose(classic)
    if not classic.inputs:  # or it would tell of the wreck that its output makes
        yield _behaviour(classic)
    if "repeat_time" in facts:
        yield tn(
            "It is ready for another input after {count} generation.",
            "It is ready for another input after {count} generations.",
            int(facts["repeat_time"]),
        )
    if "heat" in facts:
        yield t(
            "In an average generation, {heat} cells change.", heat=round(float(facts["heat"]), 1)
        )
    if "final_population" in facts and not classic.inputs:
        left = int(facts["final_population"])
        yield tn("{count} cell is left.", "{count} cells are left.", left)
    who, year = discoverer(classic), str(classic.year or "")
    if who and year:
        yield t("It was found by {who} in {year}.", who=who, year=year)
    elif who:
        yield t("It was found by {who}.", who=who)
    elif year:
        yield t("It was found in {year}.", year=year)


def _purpose(classic: Classic) -> str | None:
    match classic.family:
        case "eaters":
            return t("An eater: it destroys what flies into it, and mends itself.")
        case "reflectors":
            return t("A reflector: it sends gliders off along another path, and mends itself.")
        case "conduits":
            return t("A conduit: it passes a signal on, to another place or in another form.")
    return None


def _behaviour(classic: Classic) -> str:
    facts, cells = classic.facts | {"speed": speed(classic)}, classic.computed.population
    match facts["kind"], classic.family:
        case "still-life", _:
            return tn("A still life of {count} cell.", "A still life of {count} cells.", cells)
        case "oscillator", _:
            return t("An oscillator with a period of {period}.", **facts)
        case "spaceship", _:
            return t("A spaceship that flies at {speed}, with a period of {period}.", **facts)
        case "growing", "guns":
            return t("A gun with a period of {period}: it stays put, and fires for ever.", **facts)
        case "growing", "rakes":
            return t("A rake: it flies at {speed}, and fires spaceships as it goes.", **facts)
        case "growing", "puffers":
            return t("A puffer: it flies at {speed}, and leaves a trail behind.", **facts)
        case "growing", _:
            return tn(
                "It starts with {count} cell, and grows for ever.",
                "It starts with {count} cells, and grows for ever.",
                cells,
            )
        case "dies", _:
            return tn(
                "It starts with {count} cell, and dies out at generation {settles_at}.",
                "It starts with {count} cells, and dies out at generation {settles_at}.",
                cells,
                **facts,
            )
    return tn(
        "It starts with {count} cell, and settles at generation {settles_at}.",
        "It starts with {count} cells, and settles at generation {settles_at}.",
        cells,
        **facts,
    )
