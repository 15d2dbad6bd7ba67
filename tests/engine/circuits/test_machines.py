"""What the library's machines put out when bgolly runs them."""

from dataclasses import replace

import pytest
from msgspec.structs import astuple

import lifecast
from engine.annotations import Console
from engine.annotations.console import Lamp
from engine.circuits import is_lit
from engine.circuits.machines import MACHINES, OURS, wonders
from engine.geometry import Rect
from engine.library.captions import CAPTIONS
from engine.universes import open_universe
from tests.support.circuits import Run, rounded, with_switches
from tests.support.golly import COLLECTION, bgolly, macrocell_cells
from tests.support.programs import missing
from tests.support.thinning import thinned

SEGMENTS = ["abcdef", "bc", "abdeg", "abcdg", "bcfg", "acdfg", "acdefg", "abc", "abcdefg", "abcdfg"]


def machine(name):
    pattern = MACHINES[name].pattern()
    return pattern, pattern.annotations.console


def bits(name, number):
    return {f"{name}{bit}": number >> bit & 1 for bit in range(4)}


@pytest.mark.parametrize("terms", thinned([(15, 1), (0, 0), (15, 15), (6, 7), (10, 5)], 3))
def test_the_adder_adds(terms):
    a, b = terms
    pattern, console = machine("adder")
    run = Run(with_switches(pattern, **bits("a", a), **bits("b", b))).to(console.settles_at)
    assert sum(2 ** int(name[-1]) for name in run.lit(console)) == a + b


def test_erasing_a_reflector_breaks_the_answer():
    pattern, console = machine("adder")
    [view] = (label for label in pattern.annotations.labels if label.text == "sum3")
    reflectors = pattern.cells.cropped(Rect(view.x - 40, view.y - 16, 80, 80))
    broken = replace(pattern, cells=pattern.cells.painted(reflectors, False))
    assert Run(pattern).to(console.settles_at).lit(console) == {"sum3"}
    assert Run(broken).to(console.settles_at).lit(console) == set()


def test_the_memory_holds_what_was_written():
    pattern, console = machine("memory")
    pattern = lifecast.advance(pattern, console.settles_at)
    for switches, held in [
        ({"in1": 1, "in3": 1}, set()),
        ({"write": 1}, {"bit1", "bit3"}),
        ({"write": 0, "in1": 0, "in2": 1}, {"bit1", "bit3"}),
        ({"write": 1}, {"bit2", "bit3"}),
    ]:
        thrown = replace(with_switches(pattern, **switches), generation=0)
        assert Run(thrown).to(2 * console.period).lit(console) == held
        pattern = lifecast.advance(thrown, 2 * console.period)


@pytest.mark.long
def test_the_clock_counts_to_59_and_starts_again():
    pattern, console = machine("digital-clock")
    universe = open_universe(pattern)

    def digits(number):
        places = {"tens": number // 10 % 6, "ones": number % 10}
        return {f"{name}_{one}" for name, digit in places.items() for one in SEGMENTS[digit]}

    for tick in range(62):
        universe.advance_to(console.settles_at + tick * console.period)
        cells = universe.view().cells()
        assert {lamp.name for lamp in console.lamps if is_lit(lamp, cells, 0)} == digits(tick)
    run = Run(pattern).to(rounded(console.settles_at + 2 * console.period, 16))
    assert run.lit(console) == digits(2)
    for lamp in console.lamps:  # a segment is full of gliders, or has none
        x, y, width, height = lamp.box
        inside = lamp.x + x + 70, lamp.y + y + 70, width - 140, height - 140
        assert run.has_cells_in(inside) == (lamp.name in digits(2))


def primes_to(last):
    return {str(n) for n in range(2, last + 1) if all(n % factor for factor in range(2, n))}


@pytest.mark.parametrize("last", [7, pytest.param(120, marks=pytest.mark.long)])
def test_the_sieve_puts_out_the_primes(last):
    pattern, console = machine("prime-sieve")
    numbers = [lamp for lamp in console.lamps if lamp.since][: last - 1]
    run = Run(pattern).to(rounded(numbers[-1].since, 17) + 2**17)
    assert run.lit(Console("sieve", 0, lamps=numbers)) == primes_to(last)


def test_the_sieve_goes_through_the_numbers_in_order_and_then_stops():
    pattern, console = machine("prime-sieve")
    numbers = [lamp for lamp in console.lamps if lamp.since]
    assert [lamp.name for lamp in numbers] == [str(n) for n in range(2, 121)]
    assert [lamp.since for lamp in numbers] == sorted(lamp.since for lamp in numbers)
    _, x, y, _, since, *_ = astuple(numbers[-1])
    numbers += (Lamp(str(120 + n), x, y, since=since + n * console.period) for n in range(1, 12))
    end = lifecast.advance(pattern, numbers[-1].since)
    lit = {lamp.name for lamp in numbers if is_lit(lamp, end.cells, end.generation)}
    assert lit == primes_to(120)


def plain_turing(table):
    state, head, tape = "A", 5, set()
    while True:
        lit = {f"tape{at}" for at in tape} | ({f"head{head}"} if 1 <= head <= 8 else set())
        yield lit | {"A": set(), "B": {"B"}, "H": {"halted"}}[state]
        if state != "H" and 1 <= head <= 8:
            write, move, state = table[f"{state}{int(head in tape)}"]
            tape = tape | {head} if write == "1" else tape - {head}
            head += 1 if move == "R" else -1


@pytest.mark.parametrize(
    ("program", "ticks"),
    [("1RB 1LB 1LA 1RH", range(8)), pytest.param("1RB 0LA 1RA 0RH", [6], marks=pytest.mark.long)],
)
def test_the_turing_machine_follows_its_table(program, ticks):
    pattern, console = machine("turing-machine")
    table = dict(zip(["A0", "A1", "B0", "B1"], program.split(), strict=True))
    switches = {}
    for entry, (write, move, state) in table.items():
        actions = {"writes": write == "1", "right": move == "R", "to_B": state == "B"}
        switches |= {
            f"{entry}_{name}": on for name, on in (actions | {"halts": state == "H"}).items()
        }
    programmed = with_switches(pattern, **switches)
    assert (programmed.cells == pattern.cells) == (program == "1RB 1LB 1LA 1RH"), "the busy beaver"
    expected = [lit for lit, _ in zip(plain_turing(table), range(8), strict=False)]
    universe = open_universe(programmed)
    for tick in ticks:
        universe.advance_to(console.settles_at + tick * console.period)
        cells = universe.view().cells()
        assert {one.name for one in console.lamps if is_lit(one, cells, 0)} == expected[tick]
    if len(ticks) > 1:
        assert Run(programmed).to(rounded(universe.generation, 17)).lit(console) == expected[-1]
        assert expected[-1] == {"tape3", "tape4", "tape5", "tape6", "head5", "halted"}


def test_the_replicator_copies_itself_under_highlife():
    pattern, _ = machine("replicator")
    seed = set(map(tuple, pattern.to_points().tolist()))
    copies = {(x + way, y + way) for x, y in seed for way in (-2, 2)}
    assert macrocell_cells(bgolly(lifecast.encode(pattern, "mc"), 12)) == copies
    assert str(pattern.rule) == "B36/S23"
    assert "not Conway's" in pattern.comments[0]


@pytest.mark.parametrize("name", OURS)
def test_a_machine_is_explained(name):
    annotations = MACHINES[name].pattern().annotations
    assert len(annotations.viewpoints) >= 3
    assert annotations.labels
    seconds = (
        annotations.console.period or annotations.console.settles_at or 12
    ) / annotations.opening.rate
    assert 0.5 <= seconds <= 2


def test_every_caption_has_its_file():
    assert COLLECTION.is_dir() or missing("Golly's pattern collection")
    for name, caption in CAPTIONS.items():
        pattern = caption.on(lifecast.read(COLLECTION / name.removeprefix("golly/")))
        assert (
            max(view.span for view in pattern.annotations.viewpoints if view.span)
            >= pattern.bounds[2:]
        )


@pytest.mark.parametrize("name", thinned(["memory", "turing-machine", "digital-clock"], 2))
def test_the_lamps_rest_for_as_long_as_the_console_says(name):
    pattern, console = machine(name)
    if name == "memory":
        pattern = with_switches(pattern, write=1, in2=1)
    universe = open_universe(pattern)
    for tick in (1, 2):
        rest, seen = console.last_rest(console.settles_at + tick * console.period), []
        for generation in [*rest[:: len(rest) // 4 + 1], rest[-1]]:
            universe.advance_to(generation)
            seen.append([is_lit(lamp, universe.view().cells(), 0) for lamp in console.lamps])
        assert len(seen) > 2 and any(seen[-1]) and all(lamps == seen[-1] for lamps in seen)


def test_a_turned_machine_takes_its_flying_lamps_and_viewpoints_along():
    pattern, console = machine("prime-sieve")
    turned = pattern.flipped().turned(1).moved(9, 9)
    age = next(lamp.since for lamp in console.lamps if lamp.name == "4") + 1000
    cells, lamps = lifecast.advance(turned, age).cells, turned.annotations.console.lamps
    lit = {lamp.name: is_lit(lamp, cells, age) for lamp in lamps}
    assert [lit[name] for name in "2345"] == [True, True, False, None]
    assert turned.moved(-9, -9).turned(3).flipped() == pattern
    view, before = turned.annotations.viewpoints[0], pattern.annotations.viewpoints[0]
    assert (view.x, view.y, view.span) == (10 - before.y, 10 - before.x, before.span[::-1])


@pytest.mark.parametrize("extension", ["rle", "mc", "lif", "cells"])
def test_a_saved_machine_keeps_its_switches_and_the_time_of_its_clock(extension):
    saved = lifecast.advance(lifecast.compile_circuit("next q = a").pattern.turned(1), 1234)
    opened = lifecast.parse(lifecast.encode(saved, extension)).at(*saved.bounds[:2])
    assert (opened.generation, opened.annotations.console) == (1234, saved.annotations.console)


def test_the_galaxy_of_metapixels_does_what_koks_galaxy_does():
    assert COLLECTION.is_dir() or missing("Golly's pattern collection")
    pattern, console = machine("metapixel-galaxy")
    assert "requires Golly" not in " ".join(pattern.comments)

    def lit(generation):
        """The middle of a square that is alive is full of spaceships."""
        cells = lifecast.advance(pattern, generation * console.settles_at).cells
        dots = cells.to_array(Rect(-(2**14) >> 7, -(2**14) >> 7, 240, 240), zoom=7)
        return lifecast.Pattern.from_array(dots[6::16, 6::16] | dots[9::16, 9::16])

    first = lit(1)
    assert first.population > 20
    assert lit(2).same_cells(lifecast.advance(first))


def test_a_wonder_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr(wonders, "GOLLY_FOLDERS", ())
    assert "install Golly" in wonders.GALAXY.about
    with pytest.raises(lifecast.LifeError, match="install Golly"):
        wonders.GALAXY.build()
