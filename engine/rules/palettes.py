"""A name and colours for each of a rule's states.

States that sit side by side differ in lightness as well as hue, for those who confuse hues.
"""

import colorsys
from functools import lru_cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from engine.rules.rule import Rule
from engine.rules.tables import built_in
from engine.rules.tables.rule_file import Colour, RuleFile
from engine.words import tc


class Swatch(NamedTuple):
    name: str
    dark: str  # on a dark board
    light: str


_EMPTY, _ALIVE = (
    Swatch(tc("A state", "empty"), "#0e1117", "#f8f6f1"),
    Swatch(tc("A state", "alive"), "#ffe7a3", "#1c3557"),
)
_DARK_FADE, _LIGHT_FADE = ("#e8704a", "#a23a8c", "#35337f"), ("#a8367f", "#e8814a", "#f3d9a4")
_GOLLYS_GROUND = 48, 48, 48
_LEAST_CONTRAST, _SOFTENING = 0.22, 0.9
_MARKS = (
    Swatch(tc("A state", "envelope"), "#23407a", "#c3d8f5"),
    Swatch(tc("A state", "marked, alive"), "#ffffff", "#7a1fa2"),
    Swatch(tc("A state", "marked, dead"), "#c2501e", "#f0915a"),
    Swatch(tc("A state", "alive from the start"), "#56c7f0", "#007a5e"),
    Swatch(tc("A state", "wall"), "#7c828c", "#8a8f98"),
    Swatch(tc("A state", "trail's end, alive"), "#ff9ad5", "#b0146a"),
    Swatch(tc("A state", "trail's end, dead"), "#6d3a96", "#d3b0ee"),
    Swatch(tc("A state", "alive, second trail"), "#8fb8ff", "#0a58c7"),
    Swatch(tc("A state", "second trail"), "#3d4c63", "#d5dae3"),
    Swatch(tc("A state", "alive, third trail"), "#4fe0c0", "#00676b"),
    Swatch(tc("A state", "third trail"), "#14574f", "#b4e5d8"),
    Swatch(tc("A state", "alive, no trail"), "#e4e4e4", "#000000"),
    Swatch(tc("A state", "vanishing label"), "#e0563f", "#e8674f"),
    Swatch(tc("A state", "alive, no trail 2"), "#ffb09a", "#a3361c"),
    Swatch(tc("A state", "removable label"), "#9c5b5b", "#e5b3b3"),
    Swatch(tc("A state", "alive, no trail 3"), "#ffa31a", "#9a5b00"),
    Swatch(tc("A state", "cycling label 1"), "#a8935f", "#d6bd7c"),
    Swatch(tc("A state", "alive, no trail 4"), "#7ff3ff", "#00708f"),
    Swatch(tc("A state", "cycling label 2"), "#5f6670", "#b6bcc6"),
    Swatch(tc("A state", "alive, no trail 5"), "#d4f05a", "#5a6b00"),
    Swatch(tc("A state", "cycling label 3"), "#a87691", "#eebbd6"),
    Swatch(tc("A state", "alive, no trail 6"), "#6bf06b", "#176b17"),
    Swatch(tc("A state", "hidden label"), "#1c212b", "#eeece4"),
    Swatch(tc("A state", "alive, no trail 7"), "#ff5c9e", "#c4004f"),
)
_of_files: WeakKeyDictionary[RuleFile, tuple[Swatch, ...]] = WeakKeyDictionary()


def palette_of(rule: Rule) -> tuple[Swatch, ...]:
    if rule.file:
        return _of_files.get(rule.file) or _of_files.setdefault(rule.file, _from_file(rule.file))
    return (_EMPTY, _ALIVE, *_MARKS)[: rule.states] if rule.marks else _fading(rule.states)


def _from_file(file: RuleFile) -> tuple[Swatch, ...]:
    """The file's own colours, made to show on both of our boards. Ours fill any gaps."""
    ground = _lightness(file.colours.get(0, _GOLLYS_GROUND))
    names = built_in.as_phrases(file.name, file.names)
    swatches = [_EMPTY._replace(name=names.get(0, _EMPTY.name))]
    for state in range(1, file.lookup.states):
        colour = file.colours.get(state) or _spread(state)
        colours = (_shown(colour, ground, on_dark) for on_dark in (True, False))
        swatches.append(Swatch(names.get(state, ""), *colours))
    return tuple(swatches)


def _spread(state: int) -> Colour:
    hue, lightness = (0.12 + 0.382 * (state - 1)) % 1, (0.45, 0.8, 0.6)[state % 3]
    return tuple(round(255 * channel) for channel in colorsys.hls_to_rgb(hue, lightness, 0.85))


def _lightness(colour: Colour) -> float:
    return float(np.dot(colour, (0.299, 0.587, 0.114))) / 255


def _shown(colour: Colour, ground: float, on_dark: bool) -> str:
    """It keeps its hue, and stands out from our board about as it did from the file's."""
    lightness = _lightness(colour)
    standing = max(lightness if ground < 0.5 else 1 - lightness, _LEAST_CONTRAST)
    wanted = standing if on_dark else 1 - standing * _SOFTENING
    towards = 1.0 if wanted > lightness else 0.0
    share = (wanted - lightness) / (towards - lightness or 1)
    return "#" + bytes(round(c + share * (255 * towards - c)) for c in colour).hex()


@lru_cache
def _fading(states: int) -> tuple[Swatch, ...]:
    steps = states - 2
    names = [
        tc("A state", "dying {step} of {steps}", step=n + 1, steps=steps) for n in range(steps)
    ]
    if steps == 1:
        names = [tc("A state", "dying")]
    return (
        _EMPTY,
        _ALIVE,
        *map(Swatch, names, _blend(_DARK_FADE, steps), _blend(_LIGHT_FADE, steps)),
    )


def _blend(stops: tuple[str, ...], count: int) -> list[str]:
    """So many colours along a ramp, each from the middle of its share."""
    channels = np.array([list(bytes.fromhex(stop[1:])) for stop in stops]).T
    places = (np.arange(count) + 0.5) / max(count, 1) * (len(stops) - 1)
    blended = [np.interp(places, range(len(stops)), channel) for channel in channels]
    return ["#" + colour.tobytes().hex() for colour in np.array(blended, np.uint8).T]
