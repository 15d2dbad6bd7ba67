"""A program made into a pattern, with its console, labels and viewpoints."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from operator import index
from typing import NamedTuple

from engine.annotations.annotations import Annotations
from engine.annotations.console import Console
from engine.annotations.labels import Label, Opening, Viewpoint
from engine.annotations.program import Latch, Program, Stage, Variable
from engine.circuits.circuit import INPUT_COLOUR, OUTPUT_COLOUR
from engine.circuits.parts import Points
from engine.errors import LifeError
from engine.geometry import Rect
from engine.pattern import Pattern
from engine.programs.arithmetic import machine_for
from engine.programs.drafting import Place, cell_at
from engine.programs.language import MAX_NUMBER, Source, read
from engine.programs.layout import Layout
from engine.programs.reading import STEP
from engine.programs.states import IDLE, STOP, UNIT
from engine.programs.tiles import PITCH

_STEPS_A_SECOND = 16
_LONGEST_LABEL, _LABEL_SIZE, _LINES_ZOOM = 40, 9, 1 / 20
_SMALL_SCREEN = 400  # pixels


class Register(NamedTuple):
    """A variable's block has its top left at `zero` + value × `step`."""

    zero: tuple[int, int]
    step: tuple[int, int]


@dataclass(frozen=True)
class Computer:
    """It has so many `states`, and goes from one to the next every `period` generations."""

    pattern: Pattern
    variables: dict[str, Register]
    period: int
    states: int


def compile_program(source: str, values: Mapping[str, int] | None = None) -> Computer:
    """A B3/S23 pattern that runs a program. `values` replace the constants at its top."""
    parsed = read(source, frozenset(values or ()))
    starts = parsed.starts | {name: _start(parsed, name, n) for name, n in (values or {}).items()}
    states, constants = machine_for(parsed)
    layout = Layout(states, parsed.variables)
    zeros = {name: _corner(layout.block(name)) for name in parsed.variables}
    program = Program(
        tuple(parsed.lines),
        tuple(Variable(name, *zero) for name, zero in zeros.items()),
        tuple(
            Latch(*_corner(layout.boat(row)), row.state.line, row.state.stage)
            for row in layout.rows
        ),
        (layout.printer(UNIT), layout.printer(STOP)),
    )
    annotations = Annotations(
        tuple(_labels(layout, parsed)),
        tuple(views := list(_viewpoints(layout))),
        Opening(views[0], rate=_STEPS_A_SECOND * layout.period),
        Console("program", 0, layout.period, program=program),
    )
    pattern = Pattern(layout.cells(starts | constants), name="Program", annotations=annotations)
    registers = {name: Register(zero, STEP) for name, zero in zeros.items()}
    return Computer(pattern, registers, layout.period, len(states))


def _start(source: Source, name: str, value: int) -> int:
    settable = [
        one for one in source.variables if one in source.starts or one not in source.assigned
    ]
    if name not in settable:
        known = ", ".join(settable) or "none"
        raise LifeError(f"{name[:40]!r} is not one of the constants at the program's top: {known}")
    if not hasattr(value, "__index__") or not 0 <= index(value) <= MAX_NUMBER:
        raise LifeError(f"{name} must be a whole number from 0 to 10^18")
    return index(value)


def _corner(points: Points) -> tuple[int, int]:
    x, y = points.min(axis=0).tolist()
    return x, y


def _labels(layout: Layout, source: Source) -> Iterator[Label]:
    """Each is small at its own zoom, so that it goes before it has grown large."""

    def label(text: str, place: Place, colour: str | None, zoom: float, left: int = 0) -> Label:
        x, y = cell_at(PITCH * place[0], PITCH * place[1])
        return Label(text, x - left, y, _LABEL_SIZE, colour, zoom, scales=True)

    for name, across in layout.registers.items():
        if name in source.variables:
            yield label(name, (across, -2), INPUT_COLOUR, 1 / 32)
            yield label(name, (across + 1, -1), INPUT_COLOUR, 1 / 2)
        elif name != IDLE:
            yield label(name if name.isdigit() else "spare", (across + 1, -1), None, 1 / 2)
    yield label("print", (layout.adding[UNIT] + 2, 4), OUTPUT_COLOUR, 1 / 16)
    side = layout.right + layout.bottom
    whole, aside = _SMALL_SCREEN / (3 * PITCH * side), side // 10
    yield label("variables", (layout.registers[IDLE] // 2, -aside), INPUT_COLOUR, whole)
    yield label("program", (-2 * aside, layout.bottom // 2), OUTPUT_COLOUR, whole)
    for state, _, (across, down) in layout.rows[::2]:
        if state.stage is Stage.BEGINS:
            text = source.lines[state.line - 1].partition("#")[0].strip()[:_LONGEST_LABEL]
            half_width = round(0.3 * _LABEL_SIZE / _LINES_ZOOM) * len(text)
            yield label(text, (across - 3, down + 3), OUTPUT_COLOUR, _LINES_ZOOM, half_width)


def _viewpoints(layout: Layout) -> Iterator[Viewpoint]:
    def view(name: str, left: int, top: int, right: int, bottom: int) -> Viewpoint:
        x, y = PITCH * (left - bottom), PITCH * (left + top)
        side = PITCH * (right - left + bottom - top)
        return Viewpoint.of(Rect(x, y, side, side), name)

    first, printer = next(iter(layout.registers.values())), layout.adding[UNIT]
    yield view(WHOLE, -2, -2, layout.right, layout.bottom)
    yield view(REGISTERS, first - 5, -2, layout.registers[IDLE] + 4, 11)
    yield view(BLOCK, first - 1, -1, first + 1, 1)
    yield view(STATE, -2, layout.top - 1, 4, layout.top + 4)
    yield view(ROWS, -22, layout.top + 4, 14, layout.top + 40)
    yield view(PRINTER, printer - 8, -8, printer + 8, 12)


WHOLE = "A computer. A glider goes round it once for each step."
REGISTERS = "The registers. Each keeps a number as how far its block has slid to the north-east."
BLOCK = "A block's place at zero. Three gliders push it a step away, and two pull it back."
STATE = "A state of the program. A boat marks it, and turns the glider that comes up into its row."
ROWS = "Each row sends gliders up to the registers, and then puts the boat in the next state."
PRINTER = "Printing a number sends so many gliders off along one lane, and then one beside them."
