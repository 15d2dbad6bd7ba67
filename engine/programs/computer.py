"""A program made into a pattern, with its console, labels and viewpoints."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from operator import index
from typing import NamedTuple

from engine.annotations.annotations import Annotations
from engine.annotations.console import Console
from engine.annotations.labels import Label, Opening, Viewpoint
from engine.annotations.phrasebook import noted
from engine.annotations.program import Latch, Program, Stage, Variable
from engine.circuits.circuit import INPUT_COLOUR, OUTPUT_COLOUR
from engine.circuits.parts import Points, cell_at
from engine.errors import LifeError
from engine.geometry import Rect
from engine.pattern import Pattern
from engine.programs.arithmetic import machine_for
from engine.programs.drafting import Place
from engine.programs.language import MAX_NUMBER, Source, read
from engine.programs.layout import Layout
from engine.programs.reading import STEP
from engine.programs.states import IDLE, STOP, UNIT
from engine.programs.tiles import PITCH
from engine.words import t, tc

_STEPS_A_SECOND = 16
_LONGEST_LABEL, _LABEL_SIZE = 40, 9
# The zooms of its names and lines. A large computer's wait until they would be more than specks.
_FAR_ZOOM, _NEAR_ZOOM = 1 / 36, 1 / 20
_SMALL_SCREEN = 400  # pixels
_TITLE = noted(tc("A computer program", "Program"))
_SPARE = noted(tc("A label on a register that the computer keeps for itself", "spare"), "program")
_VARIABLES = noted(tc("A label on a computer", "variables"), "program")
_PROGRAM = noted(tc("A label on a computer", "program"), "program")
_WHOLE_VIEW = noted(t("A computer. A glider goes round it once for each step."))
_REGISTERS_VIEW = noted(
    t("The registers. Each keeps a number as how far its block has slid to the north-east.")
)
_BLOCK_VIEW = noted(
    t(
        "A block. Three gliders push it a step along the diagonal, and two pull it back. "
        "Move it along there with Select, and the answer changes."
    )
)
_STATE_VIEW = noted(
    t(
        "The first state. A boat marks the present one, and turns the glider that comes up into "
        "its row. Start again puts the boat here."
    )
)
_ROWS_VIEW = noted(
    t("Each row sends gliders up to the registers, and then puts the boat in the next state.")
)
_PRINTER_VIEW = noted(
    t("Printing a number sends so many gliders off along one lane, and then one beside them.")
)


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
        (_corner(layout.answer(is_more=False)), _corner(layout.answer(is_more=True))),
    )
    annotations = Annotations(
        tuple(_labels(layout, parsed)),
        tuple(views := list(_viewpoints(layout, parsed.variables, starts))),
        Opening(views[0], rate=_STEPS_A_SECOND * layout.period),
        Console("program", 0, layout.period, program=program),
    )
    pattern = Pattern(layout.cells(starts | constants), name=_TITLE, annotations=annotations)
    registers = {name: Register(zero, STEP) for name, zero in zeros.items()}
    return Computer(pattern, registers, layout.period, len(states))


def _start(source: Source, name: str, value: int) -> int:
    settable = [
        one for one in source.variables if one in source.starts or one not in source.assigned
    ]
    if name not in settable:
        known = ", ".join(settable) or tc("in place of an empty list", "none")
        raise LifeError(
            t(
                "{name} is not one of the constants at the program's top: {known}",
                name=repr(name[:40]),
                known=known,
            )
        )
    if not hasattr(value, "__index__") or not 0 <= index(value) <= MAX_NUMBER:
        raise LifeError(t("{name} must be a whole number from 0 to 10^18", name=name))
    return index(value)


def _corner(points: Points) -> tuple[int, int]:
    x, y = points.min(axis=0).tolist()
    return x, y


def _labels(layout: Layout, source: Source) -> Iterator[Label]:
    """Each is small at its own zoom, so that it goes before it has grown large."""

    def label(text: str, place: Place, colour: str | None, zoom: float, side: int = 0) -> Label:
        """It lies to the left of its place if `side` is -1, and to the right if that is 1."""
        x, y = cell_at(PITCH * place[0], PITCH * place[1])
        half_width = round(0.3 * _LABEL_SIZE / zoom) * len(text)
        return Label(text, x + side * half_width, y, _LABEL_SIZE, colour, zoom, scales=True)

    size = layout.right + layout.bottom
    fitted, aside = _SMALL_SCREEN / (PITCH * size), size // 10
    zoom = _FAR_ZOOM if fitted >= _FAR_ZOOM else _NEAR_ZOOM
    for name, across in layout.registers.items():
        if name in source.variables:
            yield label(name, (across, -3), INPUT_COLOUR, zoom, side=1)
        elif name != IDLE:
            yield label(name if name.isdigit() else _SPARE, (across + 1, -1), None, 1 / 2)
    yield label("print", (layout.adding[UNIT] + 2, 4), OUTPUT_COLOUR, 1 / 16)
    yield label(_VARIABLES, (aside, -aside - 4), INPUT_COLOUR, fitted / 3)
    yield label(_PROGRAM, (-aside - 4, aside), OUTPUT_COLOUR, fitted / 3)
    for state, _, (across, down) in layout.rows[::2]:
        if state.stage is Stage.BEGINS:
            text = source.lines[state.line - 1].partition("#")[0].strip()[:_LONGEST_LABEL]
            yield label(text, (across - 4, down + 3), OUTPUT_COLOUR, zoom, side=-1)


def _viewpoints(
    layout: Layout, variables: list[str], starts: Mapping[str, int]
) -> Iterator[Viewpoint]:
    def view(name: str, left: int, top: int, right: int, bottom: int) -> Viewpoint:
        x, y = PITCH * (left - bottom), PITCH * (left + top)
        side = PITCH * (right - left + bottom - top)
        return Viewpoint.of(Rect(x, y, side, side), name)

    first, printer = next(iter(layout.registers.values())), layout.adding[UNIT]
    nearest = min(variables or layout.registers, key=lambda name: starts.get(name, 0))
    above_headings = -2 - layout.bottom // 8
    yield view(_WHOLE_VIEW, -2, above_headings, layout.right, layout.bottom)
    yield view(_REGISTERS_VIEW, first - 5, -2, layout.registers[IDLE] + 4, 11)
    x, y = _corner(layout.block(nearest))
    yield Viewpoint.of(Rect(x - 12, y - 52, 64, 64), _BLOCK_VIEW)
    yield Viewpoint.of(Rect(*_corner(layout.boat(layout.rows[0])), 3, 3).grown(64), _STATE_VIEW)
    yield view(_ROWS_VIEW, -22, layout.top + 4, 14, layout.top + 40)
    yield view(_PRINTER_VIEW, printer - 8, -8, printer + 8, 12)
