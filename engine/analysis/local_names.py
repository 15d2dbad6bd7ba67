"""A language may have its own name for a well-known pattern, as in "Gleiter (glider)"."""

from typing import TypeVar

from msgspec.structs import replace

from engine.analysis.engines import Emission
from engine.analysis.identity import Identity
from engine.analysis.reactions import Signal
from engine.words import beside_english, tc

Named = TypeVar("Named", Emission, Signal)

_WELL_KNOWN = (
    tc("The name of a pattern", "block"),
    tc("The name of a pattern", "beehive"),
    tc("The name of a pattern", "loaf"),
    tc("The name of a pattern", "boat"),
    tc("The name of a pattern", "ship"),
    tc("The name of a pattern", "tub"),
    tc("The name of a pattern", "pond"),
    tc("The name of a pattern", "barge"),
    tc("The name of a pattern", "long boat"),
    tc("The name of a pattern", "snake"),
    tc("The name of a pattern", "aircraft carrier"),
    tc("The name of a pattern", "mango"),
    tc("The name of a pattern", "eater"),
    tc("The name of a pattern", "hat"),
    tc("The name of a pattern", "integral sign"),
    tc("The name of a pattern", "honey farm"),
    tc("The name of a pattern", "blinker"),
    tc("The name of a pattern", "toad"),
    tc("The name of a pattern", "beacon"),
    tc("The name of a pattern", "clock"),
    tc("The name of a pattern", "pulsar"),
    tc("The name of a pattern", "pentadecathlon"),
    tc("The name of a pattern", "traffic light"),
    tc("The name of a pattern", "figure eight"),
    tc("The name of a pattern", "Kok's galaxy"),
    tc("The name of a pattern", "tumbler"),
    tc("The name of a pattern", "pinwheel"),
    tc("The name of a pattern", "queen bee shuttle"),
    tc("The name of a pattern", "twin bees shuttle"),
    tc("The name of a pattern", "glider"),
    tc("The name of a pattern", "lightweight spaceship"),
    tc("The name of a pattern", "middleweight spaceship"),
    tc("The name of a pattern", "heavyweight spaceship"),
    tc("The name of a pattern", "Gosper glider gun"),
    tc("The name of a pattern", "Simkin glider gun"),
    tc("The name of a pattern", "puffer train"),
    tc("The name of a pattern", "space rake"),
    tc("The name of a pattern", "R-pentomino"),
    tc("The name of a pattern", "acorn"),
    tc("The name of a pattern", "diehard"),
    tc("The name of a pattern", "rabbits"),
    tc("The name of a pattern", "thunderbird"),
)
LOCAL_NAMES = {str(name): name for name in _WELL_KNOWN}


def shown_name(name: str) -> str:
    return beside_english(LOCAL_NAMES[name]) if name in LOCAL_NAMES else name


def with_shown_names(identity: Identity) -> Identity:
    def shown(thing: Named) -> Named:
        return {**thing, "name": shown_name(thing["name"])} if "name" in thing else thing

    return replace(
        identity,
        name=identity.name and shown_name(identity.name),
        emits=identity.emits and [shown(one) for one in identity.emits],
        input=identity.input and shown(identity.input),
        outputs=identity.outputs and [shown(one) for one in identity.outputs],
    )
