"""Counts from 00 to 59 on two digits of seven segments each."""

from engine.circuits.machines.assembly import Assembly, Story
from engine.circuits.machines.counting import counter, equals
from engine.circuits.wiring import Bar
from engine.geometry import Rect
from engine.pattern import Pattern
from engine.words import t

# Clockwise from the top, and then the middle: the digits for which each segment is dark.
_DARK = {"a": "14", "b": "56", "c": "2", "d": "147", "e": "134579", "f": "1237", "g": "017"}
_THICK, _LONG, _GAP = 5, 19, 3  # points
_REST = 130_000
_STORY = Story(
    whole=t("Two counters, and gates that work out which segments each number needs."),
    logic=t("Gates like this recognise a number, or decide which bits change at the next tick."),
    registers=t("One of the seven bits that hold the time: a loop of three streams."),
    clock=t("A long loop turns itself on and off, and sends a pulse each time. That is the tick."),
    display=t("A lit segment is one stream of gliders, bouncing to and fro between reflectors."),
)


def build() -> Pattern:
    lines = [*counter("_ones", 10), *counter("_tens", 6, when="_ones0 and _ones3")]
    bars = {}
    for place, (name, modulus) in enumerate([("tens", 6), ("ones", 10)]):
        lines += [f"_{name}_is_{n} = {equals(f'_{name}', modulus, n)}" for n in range(modulus)]
        for segment, dark in _DARK.items():
            darkening = " or ".join(f"_{name}_is_{digit}" for digit in dark if int(digit) < modulus)
            lines.append(f"{name}_{segment} = not ({darkening})")
            bars[f"{name}_{segment}"] = _bar(segment, place * (_LONG + 2 * _THICK + 2 * _GAP + 11))
    machine = Assembly(lines, bars, _REST)
    return machine.pattern("clock", _STORY, seconds=1.5, opens_on_display=True)


def _bar(segment: str, left: int) -> Bar:
    inside, pitch = _THICK + _GAP, _THICK + _LONG + 2 * _GAP
    if segment in "agd":
        return Bar(Rect(left + inside, pitch * "agd".index(segment), _LONG, _THICK))
    is_right, is_lower = segment in "bc", segment in "ce"
    box = Rect(left + (pitch - 1) * is_right, inside + pitch * is_lower, _THICK, _LONG)
    return Bar(box, is_right)
