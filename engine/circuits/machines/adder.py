"""Adds two numbers of four bits, carrying from each column to the next."""

from engine.circuits.machines.assembly import Assembly, Story, bits_in_a_row
from engine.pattern import Pattern
from engine.words import t

BITS = 4
_STORY = Story(
    whole=t("Two numbers go in at the top as streams of gliders, and their sum comes out below."),
    inputs=t("Each gun is one bit. Gliders mean 1. An eater in front of the gun switches it to 0."),
    logic=t("A gate is a gun whose stream must get past each input. Any input can shoot it down."),
    display=t("Each lit box is one bit of the sum. Add up the numbers under them."),
)


def build() -> Pattern:
    lines = ["sum0 = a0 xor b0", "_carry1 = a0 and b0"]
    for bit in range(1, BITS):
        carry = f"_carry{bit + 1}" if bit + 1 < BITS else f"sum{BITS}"
        lines += [
            f"_odd{bit} = a{bit} xor b{bit}",
            f"sum{bit} = _odd{bit} xor _carry{bit}",
            f"{carry} = a{bit} and b{bit} or _odd{bit} and _carry{bit}",
        ]
    machine = Assembly(lines, bits_in_a_row([f"sum{at}" for at in range(BITS, -1, -1)]))
    for bit in range(BITS + 1):
        machine.name_bar(f"sum{bit}", str(2**bit))
    return machine.pattern("adder", _STORY, seconds=1.5, on={"a0", "a2", "b0", "b1"})
