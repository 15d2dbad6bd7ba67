"""The sieve of Eratosthenes: a wheel for each small prime strikes out its later multiples."""

from engine.annotations.console import Lamp
from engine.annotations.labels import Label, Viewpoint
from engine.annotations.phrasebook import noted
from engine.circuits.circuit import OUTPUT_COLOUR, lamps_of
from engine.circuits.machines.assembly import Assembly, Story, bits_in_a_row
from engine.circuits.machines.counting import counter, equals
from engine.geometry import Rect
from engine.pattern import Pattern
from engine.words import t, tc

WHEELS = 2, 3, 5, 7
FIRST, LAST = 2, 11**2 - 1  # beyond that, another wheel would be needed
_STORY = Story(
    whole=t(
        "Each tick tries the next number, from {first} to {last}. A prime sends out gliders.",
        first=FIRST,
        last=LAST,
    ),
    logic=t("Gates like this turn the wheels, and notice when one comes round."),
    registers=t("The wheels are counters for 2, 3, 5 and 7. This loop holds one bit of them."),
    clock=t("A long loop turns itself on and off, and sends a pulse each time. That is the tick."),
    display=t("A box lights when its wheel comes round again, so the number is a multiple."),
)
_PRIMES = noted(tc("A label on a machine", "Primes"), "sieve")
_TAPE = noted(t("The numbers fly away in order. Only a prime has a stream of gliders beside it."))


def build() -> Pattern:
    lines = []
    for size in WHEELS:
        wheel = f"_wheel{size}_"
        lines += [
            *counter(wheel, size),
            f"_round{size} = {equals(wheel, size, -FIRST % size)}",
            f"next _past{size} = _past{size} or _round{size}",
            f"by{size} = _round{size} and _past{size}",
        ]
    at_last = " and ".join(equals(f"_wheel{size}_", size, (LAST - FIRST) % size) for size in WHEELS)
    struck = " or ".join(f"by{size}" for size in WHEELS)
    lines += [f"next _done = _done or {at_last}", f"next prime = not ({struck} or _done)"]
    machine = Assembly(lines, bits_in_a_row([f"by{size}" for size in WHEELS]), free="prime")
    for size in WHEELS:
        machine.name_bar(f"by{size}", f"× {size}")
    _add_tape(machine)
    return machine.pattern("sieve", _STORY, seconds=1)


def _add_tape(machine: Assembly) -> None:
    """A lamp and a label that fly with the middle of each number's stretch of the output."""
    settles_at, period, lead, _ = machine.timing
    [start] = (lamp for lamp in lamps_of(machine.layout) if lamp.name == "prime")
    steps = machine.display.area.right - start.x  # to be clear of every stream that crosses it
    x, y = start.x + steps, start.y + steps
    machine.labels.append(Label(_PRIMES, x - 1500, y, 16, OUTPUT_COLOUR, 1 / 32, scales=True))
    for number in range(FIRST, LAST + 1):
        since = settles_at + (number - FIRST + 1) * period - lead + period // 4 + 4 * steps
        machine.lamps.append(Lamp(str(number), x, y, since=since))
        place, flight = (x + period // 16, y - period // 16), (0.25, 0.25)
        shown = f"LABELT {since} {since + LAST * period} 0"
        machine.labels.append(
            Label(str(number), *place, 14, OUTPUT_COLOUR, track=flight, since=since, script=shown)
        )
    machine.last_views.append(Viewpoint.of(Rect(x, y, 3 * period, 3 * period), _TAPE))
