"""Four registers, which copy their switches while `write` is on and otherwise hold."""

from engine.annotations.phrasebook import noted
from engine.circuits.machines.assembly import Assembly, Story, bits_in_a_row
from engine.pattern import Pattern
from engine.words import t

BITS = 4
_NAMES = [noted(t("bit {number}", number=at + 1), "memory") for at in range(BITS)]
_STORY = Story(
    whole=t("Four bits of memory. While Write is on they copy the switches, and then they hold."),
    inputs=t("The switches: a gun for each bit, and one for Write."),
    logic=t("At each tick while Write is on, gates like this send a burst to set or clear a bit."),
    registers=t("One bit: a loop of three streams that stays as it is until a burst changes it."),
    clock=t(
        "The clock is a long loop that turns itself on and off. Each time, it sends out a pulse."
    ),
    display=t("What the memory holds."),
)


def build() -> Pattern:
    bits = range(1, BITS + 1)
    lines = [f"next bit{at} = write and in{at} or not write and bit{at}" for at in bits]
    machine = Assembly(lines, bits_in_a_row([f"bit{at}" for at in bits]))
    for at in bits:
        machine.name_bar(f"bit{at}", _NAMES[at - 1])
    return machine.pattern("memory", _STORY, seconds=0.7)
