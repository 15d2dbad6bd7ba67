"""Compiled programs, run by bgolly and by the engine, against Python's own answers."""

from dataclasses import replace
from itertools import product

import pytest

import lifecast
from engine.annotations import Selection
from engine.annotations.program import Stage
from engine.cells import Cells
from engine.geometry import Rect, Transform
from engine.programs import (
    EXAMPLES,
    compile_program,
    is_broken,
    next_line,
    place_of,
    signals_in,
    values_of,
)
from engine.programs.arithmetic import machine_for
from engine.programs.language import read
from engine.programs.states import STOP, UNIT
from engine.universes import open_universe
from tests.support.golly import bgolly, macrocell_cells
from tests.support.interpreter import interpret, random_program
from tests.support.thinning import thinned

LATER = 2**36


def program_of(pattern):
    return pattern.annotations.console.program


def block_at(x, y):
    return {(x + dx, y + dy) for dx, dy in product((0, 1), repeat=2)}


def block_of(register, value):
    return block_at(*(at + value * step for at, step in zip(*register, strict=True)))


def run_states(source):
    """The counter machine alone, with no Life."""
    parsed = read(source)
    states, constants = machine_for(parsed)
    registers, state, printed = parsed.starts | constants, states[0], []
    while state.register:
        value = registers.get(state.register, 0)
        registers[state.register] = max(value - 1, 0)
        adds, state = state.more if value else state.zero
        assert state.register not in adds
        for name in adds:
            registers[name] = registers.get(name, 0) + 1
        if registers.pop(STOP, 0):
            printed.append(registers.pop(UNIT, 0))
    assert not any(value for name, value in registers.items() if name.startswith("("))
    assert constants.items() <= registers.items()
    return {name: registers.get(name, 0) for name in parsed.variables}, printed


def expected(source, names):
    variables, printed = interpret(source)
    return dict.fromkeys(names, 0) | variables, printed


def test_the_states_of_random_programs_give_pythons_answers():
    for source in map(random_program, range(300)):
        variables, printed = run_states(source)
        assert (variables, printed) == expected(source, variables), source


@pytest.mark.parametrize("seed", thinned(range(30), 30))
def test_bgolly_runs_a_random_program_to_pythons_answers(seed):
    source = random_program(seed, statements=4, largest=30)
    computer = compile_program(source)
    variables, printed = expected(source, computer.variables)
    cells = macrocell_cells(bgolly(lifecast.encode(computer.pattern, "mc"), LATER))
    for name, value in variables.items():
        assert block_of(computer.variables[name], value) <= cells, (name, source)
    before = set(map(tuple, computer.pattern.to_points().tolist()))
    blocks = [
        block_of(one, read(source).starts.get(name, 0)) for name, one in computer.variables.items()
    ]
    assert len(before.difference(cells, *blocks)) <= 10, "only the first glider and boat have gone"
    gliders = sum(printed) + len(printed)
    assert len(cells) == len(before) + 5 * gliders
    ours = lifecast.advance(computer.pattern, LATER)
    assert ours.cells == Cells.from_points(list(cells))
    assert values_of(program_of(ours), ours.cells) == (variables, printed, False, True)


def test_a_program_that_ends_is_a_still_life():
    pattern = lifecast.advance(compile_program("a = 3\nb = a * a").pattern, LATER)
    assert lifecast.advance(pattern).same_cells(pattern)
    assert place_of(program_of(pattern), pattern.cells).stage is Stage.ENDED


def test_the_constants_at_the_top_are_only_where_blocks_start():
    small, large = (compile_program(EXAMPLES["multiply"], {"a": a}) for a in (6, 9))
    moved = set(map(tuple, (small.pattern ^ large.pattern).to_points().tolist()))
    assert moved == block_of(small.variables["a"], 6) | block_of(small.variables["a"], 9)
    by_hand = replace(small.pattern, cells=large.pattern.cells)
    assert values_of(program_of(by_hand), lifecast.advance(by_hand, LATER).cells).printed == [63]


def test_erasing_a_part_breaks_it():
    computer = compile_program(EXAMPLES["multiply"])
    x, y = computer.variables["b"].zero
    broken = computer.pattern - computer.pattern.cropped((x - 600, y + 10, 600, 600))
    assert values_of(program_of(broken), lifecast.advance(broken, 2**28).cells).printed == []
    assert is_broken(program_of(broken), lifecast.advance(broken, 2**28).cells)
    assert next_line(lifecast.advance(broken, 2**28), 60)[1], "there is nothing to wait for"


@pytest.mark.parametrize(
    "source", ["a = 2\nprint(a)\na //= a - 2", "while True:\n    a += 1\n    a = 0"]
)
def test_a_whole_computer_is_never_taken_for_broken(source):
    computer = compile_program(source)
    pattern = computer.pattern.transformed(Transform(7, 0, 1, True))
    universe = open_universe(pattern)
    for step in range(40):
        universe.advance_to(step * computer.period)
        assert not is_broken(program_of(pattern), universe.view().cells()), step


def test_a_far_block_is_moved_by_gliders_that_nothing_waits_for():
    computer = compile_program("a = 1000000000000\na += 3\na -= 1")
    program = program_of(computer.pattern)
    early, late = (lifecast.advance(computer.pattern, when).cells for when in (2**24, 2**43))
    assert place_of(program, early).stage is Stage.ENDED
    assert values_of(program, early) == ({"a": 10**12}, [], False, False)
    assert values_of(program, late) == ({"a": 10**12 + 2}, [], False, True)


def test_dividing_by_zero_stops_at_that_line():
    pattern = lifecast.advance(compile_program("a = 0\nb = 1\nb %= a\nb = 3").pattern, LATER)
    place = place_of(program_of(pattern), pattern.cells)
    assert (place.line, place.stage) == (3, Stage.DIVIDED_BY_ZERO)


def test_only_the_latest_hundred_numbers_are_read():
    computer = compile_program("while True:\n    print(0, 2)")
    cells = lifecast.advance(computer.pattern, 512 * computer.period).cells
    _, printed, has_more, _ = values_of(program_of(computer.pattern), cells)
    assert has_more
    assert printed in ([0, 2] * 50, [2, 0] * 50)


def test_lines_are_found_in_the_order_that_they_run():
    pattern, lines = compile_program("n = 2\nwhile n:\n    n -= 1\nm = 5").pattern, []
    while (place := place_of(program_of(pattern), pattern.cells)).stage is Stage.BEGINS:
        lines.append((place.line, values_of(program_of(pattern), pattern.cells).variables["n"]))
        generation, is_found = next_line(pattern, 60)
        assert is_found
        pattern = lifecast.advance(pattern, generation - pattern.generation)
    assert lines == [(2, 2), (3, 2), (2, 1), (3, 1), (2, 0), (4, 0)]


@pytest.mark.parametrize(("turns", "flip"), [(0, False), (1, False), (2, True), (3, True)])
def test_it_is_read_after_a_turn_and_a_file(turns, flip):
    source = "a = 2  # two  spaces\nif a:\n\tprint(a + 1)" + "\n        # indented" * 80
    pattern = compile_program(source).pattern.flipped().transformed(Transform(70, -9, turns, flip))
    pattern = lifecast.parse(lifecast.encode(lifecast.advance(pattern, 2**24), "mc"))
    assert "\n".join(program_of(pattern).source) == source
    assert values_of(program_of(pattern), pattern.cells) == ({"a": 2}, [3], False, True)
    assert place_of(program_of(pattern), pattern.cells).stage is Stage.ENDED


def test_moving_a_block_leaves_the_console_where_it_is():
    computer = compile_program("a = 0\nprint(a)")
    notes, area = computer.pattern.annotations, Rect(*computer.variables["a"].zero, 2, 2).grown(9)
    assert notes.transformed(Transform(1, -1), only=Selection(area, 0)).console == notes.console
    whole = notes.transformed(Transform(1, -1), only=Selection(computer.pattern.bounds, 0))
    assert (whole.console.program.x, whole.console.program.y) == (1, -1)


def test_the_signal_is_found_with_its_heading():
    pattern = compile_program("a = 1\na += 1").pattern
    universe = open_universe(pattern)
    universe.advance_to(4)
    before = universe.view().cells()
    [x, y], *_ = (lifecast.advance(pattern, 44) - pattern).to_points().tolist()
    universe.advance_to(44)
    [signal] = signals_in(program_of(pattern), universe.view().cells(), before)
    assert signal.heading == (1, -1)
    assert abs(signal.x - x) + abs(signal.y - y) <= 2
    assert signal.clear > 100
