"""The circuit compiler, against plain evaluation of what bgolly makes of its patterns."""

import random
from dataclasses import replace
from itertools import product

import pytest

import lifecast
from engine.circuits import FormulaError, compile_circuit, is_lit, is_on
from engine.circuits.formula import MAX_BRACKETS, MAX_CHARACTERS
from engine.circuits.netlist import MAX_GATES, MAX_INPUTS, MAX_OUTPUTS, MAX_REGISTERS
from engine.errors import LimitError
from engine.library import gates
from tests.support.circuits import Run, with_switches
from tests.support.thinning import long, thinned

IN_PYTHON = {"not": "~", "and": "&", "xor": "^", "or": "|"}  # which bind in the same order


def value_of(expression, values):
    return eval(" ".join(IN_PYTHON.get(word, word) for word in expression.split()), {}, values) & 1


def made_up(chance, names, size):
    if size == 0:
        return "not " * chance.choice([0, 0, 1, 2]) + chance.choice([*names * 5, "0", "1"])
    left = chance.randrange(size)
    operator = chance.choice(["and", "or", "xor"])
    text = f"{made_up(chance, names, left)} {operator} {made_up(chance, names, size - 1 - left)}"
    return chance.choice([text, f"( {text} )", f"not ( {text} )"])


def outputs_of(circuit, run):
    return {name: int(run.has_cells_in(area)) for name, area in circuit.outputs.items()}


def lamps_of(pattern):
    lamps = pattern.annotations.console.lamps
    return {lamp.name: int(is_lit(lamp, pattern.cells, pattern.generation)) for lamp in lamps}


@pytest.mark.parametrize("seed", thinned(range(8), 4))
def test_a_random_formula_gives_its_truth_table(seed):
    chance = random.Random(seed)
    first, second = made_up(chance, "abc", seed + 1), made_up(chance, "abcp", seed // 2)
    formula = f"p = {first}; q = {second}"
    names = list(compile_circuit(formula).inputs)
    for bits in product((0, 1), repeat=len(names)):
        values = dict(zip(names, bits, strict=True))
        circuit, p = compile_circuit(formula, values), value_of(first, values)
        run = Run(circuit.pattern).to(circuit.settles_at + chance.randrange(60))
        assert outputs_of(circuit, run) == {"p": p, "q": value_of(second, values | {"p": p})}


@pytest.mark.parametrize(("a", "b"), [*product((0, 1), repeat=2)])
def test_an_output_is_right_at_every_generation_and_nothing_escapes(a, b):
    circuit = compile_circuit("(a xor b) and not c", {"a": a, "b": b})
    settled = later = lifecast.advance(circuit.pattern, circuit.settles_at)
    for _ in range(60):
        assert later.to_array(circuit.outputs["out"]).any() == (a != b)
        later = lifecast.advance(later, 1)
    assert later.cells == settled.cells
    assert circuit.pattern.bounds.grown(16).contains(later.bounds)


@pytest.mark.long
def test_two_hundred_gates_work():
    chance = random.Random(1)
    names, lines = list("abcdefgh"), {}
    while len(names) < 130:
        (one, other), name = chance.sample(names[-12:], 2), f"g{len(names)}"
        lines[name] = f"{one} {chance.choice(['xor', 'and not', 'or'])} {other}"
        names.append(name)
    formula = "\n".join(f"{name} = {text}" for name, text in lines.items())
    values = {name: chance.randrange(2) for name in compile_circuit(formula).inputs}
    circuit = compile_circuit(formula, values)
    for name, text in lines.items():
        values[name] = value_of(text, values)
    assert circuit.gates >= 200
    run = Run(circuit.pattern).to(circuit.settles_at)
    assert outputs_of(circuit, run) == {name: values[name] for name in lines}


@pytest.mark.parametrize("seed", thinned(range(4), 2))
def test_registers_all_change_together_at_each_tick(seed):
    chance = random.Random(seed)
    rules = {name: f"{made_up(chance, 'pqra', 2)} xor {name}" for name in "pq"} | {"r": "q or a"}
    formula = "; ".join(f"next {name} = {text}" for name, text in rules.items())
    circuit = compile_circuit(f"{formula}; both = p and a", {"a": seed % 2})
    state, a = dict.fromkeys(rules, 0), seed % 2
    pattern = lifecast.advance(circuit.pattern, circuit.settles_at)
    for _ in range(8):
        assert lamps_of(pattern) == state | {"both": state["p"] & a}
        state = {name: value_of(text, state | {"a": a}) for name, text in rules.items()}
        a = chance.randrange(2)
        pattern = lifecast.advance(with_switches(pattern, a=a), circuit.period)


def test_the_period_is_exact():
    circuit = compile_circuit("next q = not q")
    run = Run(circuit.pattern).to(circuit.settles_at + 1001 * circuit.period)
    assert outputs_of(circuit, run) == {"q": 1}
    running = lifecast.advance(circuit.pattern, circuit.settles_at + circuit.period)
    assert lifecast.advance(running, 2 * circuit.period).cells == running.cells


@pytest.mark.parametrize(
    ("build", "period"),
    [
        (lambda on: compile_circuit("not A", {"A": on}).pattern, 60),
        (lambda on: gates.build("not", str(on)), 30),
        long(lambda on: gates.build("or", f"{on}0"), 30),
    ],
)
@pytest.mark.parametrize("on", [0, 1])
def test_a_switch_can_be_thrown_at_any_generation(build, period, on):
    console = build(on).annotations.console
    before, after = (lifecast.advance(build(one), 2400) for one in (1 - on, on))
    for _ in range(period):
        thrown = with_switches(before, A=on)
        assert [is_on(console.switches[0], one.cells) for one in (before, thrown)] == [not on, on]
        assert lamps_of(lifecast.advance(thrown, console.settles_at)) == lamps_of(after)
        assert lifecast.advance(thrown, 2400).cells == after.cells
        assert with_switches(thrown, A=on).cells == thrown.cells
        before, after = lifecast.advance(before, 1), lifecast.advance(after, 1)


@pytest.mark.parametrize(
    ("formula", "place", "problem"),
    [
        ("", "character 1", "the formula ends"),
        ("a and", "character 6", "the formula ends"),
        ("a b", "character 3", "found 'b'"),
        ("a && b", "character 3", "write and instead of &"),
        ("(a or (b)", "character 1", "never closed"),
        ("a or b)", "character 7", r"found '\)'"),
        ("a and or b", "character 7", "found 'or'"),
        ("a and 2", "character 7", "found '2'"),
        ("x = a\r\ny = b nand a", "line 2, character 7", "found 'nand'"),
        ("x = a; x = b", "character 8", "defined twice"),
        ("x = x or a", "character 5", "not defined yet"),
        ("next q not q", "character 8", "expected ="),
        ("and = a", "character 1", "expected a name"),
        ("_x = a", "character 1", "no output"),
        ("a" * 41, "character 1", "40 characters"),
        ("(" * 9999, f"character {MAX_BRACKETS + 1}", "deep"),
    ],
)
def test_a_mistake_is_refused_with_its_place(formula, place, problem):
    with pytest.raises(FormulaError, match=f"^{place}: .*{problem}"):
        compile_circuit(formula)


def test_a_formula_may_be_typed_as_people_do():
    plain = compile_circuit("out = a and (b or not c)")
    typed = compile_circuit("\r\n  a AND (b\u00a0Or\r\n\tNOT c)  # a comment\r\n;")
    assert typed.pattern.cells == plain.pattern.cells


def test_a_formula_may_have_the_signs_of_a_chinese_keyboard():
    typed = compile_circuit("x \uff1d \uff08a or b\uff09 and c\uff1b y = not a")
    assert typed.pattern.cells == compile_circuit("x = (a or b) and c; y = not a").pattern.cells


def test_inputs_are_checked():
    with pytest.raises(lifecast.LifeError, match="no input 'c': its inputs are a, b"):
        compile_circuit("a or b", {"c": 1})
    with pytest.raises(lifecast.LifeError, match="0 or 1"):
        compile_circuit("a or b", {"a": 2})


@pytest.mark.parametrize(
    ("most", "formula_of"),
    [
        (MAX_INPUTS, lambda count: " and ".join(f"a{n}" for n in range(count))),
        (MAX_OUTPUTS, lambda count: ";".join(f"x{n} = a" for n in range(count))),
        (MAX_REGISTERS, lambda count: ";".join(f"next q{n} = a" for n in range(count))),
        (MAX_GATES // 3, lambda count: " xor ".join(f"a{n % 9}" for n in range(count + 1))),
        (MAX_CHARACTERS, lambda count: "a".ljust(count)),
    ],
)
def test_the_limits(most, formula_of):
    assert compile_circuit(formula_of(most)).pattern.population
    with pytest.raises(LimitError, match="may have"):
        compile_circuit(formula_of(most + 1))


@pytest.mark.parametrize("extension", ["rle", "mc", "cells", "lif"])
def test_a_saved_circuit_keeps_its_switches_and_lamps(extension):
    circuit = compile_circuit(";".join(f"out_{n} = in_{n}" for n in range(30)), {"in_3": 1})
    opened = lifecast.parse(lifecast.encode(circuit.pattern, extension))
    assert opened.comments == circuit.pattern.comments
    lamps = lamps_of(lifecast.advance(with_switches(opened, in_7=1), circuit.settles_at))
    assert [name for name, lit in lamps.items() if lit] == ["out_3", "out_7"]


def test_a_damaged_console_is_noticed_and_kept_as_a_comment():
    text = 'Lifecast console: {"kind": "logic", "settles_at": -1}'
    opened = lifecast.parse(lifecast.encode(replace(lifecast.parse("3o!"), comments=(text,))))
    assert (opened.annotations.console, opened.comments) == (None, (text,))
    assert "switches and lamps cannot be read" in opened.notices[0]
