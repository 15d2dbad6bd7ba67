"""Rules of many states, and every grid."""

import io
import json
import random
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import lifecast
from engine import pictures
from engine.cells import Cells, from_listed
from engine.cells.states import above_state, highest_state, in_state
from engine.geometry import Rect
from engine.library import identify_at
from engine.rules import palette_of
from engine.supervisor import Supervisor, supervised
from engine.universes import open_universe
from tests.support.golly import bgolly, macrocell_states, rle_states
from tests.support.patterns import mixed_soup, states_of
from tests.support.reference import GLIDER, normalised, run
from tests.support.thinning import long

CASES = [*map(json.loads, (Path(__file__).parent / "rule-cases.jsonl").read_text().splitlines())]
GRIDS = ["", ":T70,37", ":P70,37", ":T0,37", ":P70,0", ":T70+9,37", ":T70,37-40", ":K70*,37"]
GRIDS += [":K70,37*", ":K70*+1,37", ":K70,38*+1", ":C70,37", ":S70"]
MARKED_GLIDER = "x = 5, y = 4, rule = LifeHistory\n.A2B$2.C.D$EAAB$3B!"
BRAIN_SHIP = "x = 2, y = 2, rule = /2/3\n2A$2B!"


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["family"])
def test_a_case_has_gollys_answer(case):
    result = lifecast.advance(lifecast.parse(case["before"]), case["generations"])
    assert normalised(states_of(result)) == normalised(rle_states(case["after"]))
    assert f"rule = {result.rule.full_name}\n" in case["after"]


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize(
    ("rule", "algorithm"),
    [
        ("B36/S23", "HashLife"),
        ("345/2/4", "Generations"),
        long("23-a/2k3/200", "Generations"),
        ("LifeHistory", "RuleLoader"),
    ],
)
def test_every_grid_matches_bgolly(rule, algorithm, grid):
    start = mixed_soup(70, 37, rule + grid)
    for generations in (1, 90):
        expected = macrocell_states(bgolly(lifecast.encode(start), generations, "mc", algorithm))
        assert states_of(lifecast.advance(start, generations)) == expected


@pytest.mark.parametrize("rule", ["B013568/S01", "B0123478/S01234678", "W110", "B2/S34H"])
@pytest.mark.parametrize("grid", ["", ":T40,40"])
def test_marks_change_nothing_that_lives(rule, grid):
    cells = np.random.default_rng(3).integers(0, 2, (20, 20))
    plain, marked = (lifecast.Pattern.from_array(cells, rule + m + grid) for m in ("", "Super"))
    for generations in (7, 30):
        plain, marked = lifecast.advance(plain, generations), lifecast.advance(marked, generations)
        assert np.array_equal(marked.to_points(), plain.to_points())


def test_hashlife_reaches_far_generations_with_many_states():
    ship = lifecast.parse(BRAIN_SHIP)
    expected = {(x, y - 2**50): state for (x, y), state in states_of(ship).items()}
    assert states_of(lifecast.advance(ship, 2**50)) == expected
    trail = lifecast.advance(lifecast.parse("x = 3, y = 3, rule = LifeHistory\nbo$2bo$3o!"), 2**40)
    assert (trail.population, trail.bounds) == (5, (2**38, 2**38, 3, 3))
    assert trail.cells.bounds == (0, 0, 2**38 + 3, 2**38 + 3)


def test_a_ship_goes_down_an_endless_tube_in_little_memory():
    with supervised(Supervisor(2**20)):
        result = lifecast.advance(lifecast.parse(BRAIN_SHIP.replace("/3", "/3:T20,0")), 100_000)
    assert result.bounds == (-1, -100_001, 2, 2)


@pytest.mark.parametrize(
    "rule", [long("345/2/40"), "345/2/40:K90*,90", "LifeSuper:T0,90", long("JvN29"), "JvN29:T90,90"]
)
def test_edits_steps_rests_and_views_in_any_order_agree_with_one_run(rule):
    chance, model = random.Random(rule), mixed_soup(20, 20, rule)
    universe, views = open_universe(model), []
    for seed in range(40):
        brush = mixed_soup(5, 5, rule, seed).cells.at(*chance.choices(range(-40, 40), k=2))
        action = chance.choice(["draw", "erase", "rest", "step", "step"])
        if action == "step":
            model = lifecast.advance(model, chance.choice([1, 2, 9]))
            universe.advance_to(model.generation)
        elif action == "rest":
            universe.rest()
        else:
            universe.paint(**{"alive" if action == "draw" else "dead": brush})
            cells = model.cells.painted(brush, action == "draw")
            model = lifecast.Pattern(cells, model.rule, model.generation)
        views.append((universe.view(), model))
    for view, then in views:
        assert (view.cells(), view.population) == (then.cells, then.population)


def test_a_board_that_outgrows_its_memory_stops_on_a_whole_generation():
    start = mixed_soup(30, 30, "/2/3")
    with supervised(Supervisor(2**20)):
        universe = open_universe(start)
        with pytest.raises(lifecast.LifeError, match="memory"):
            universe.advance_to(10**6)
    assert universe.view().cells() == lifecast.advance(start, universe.generation).cells


near = st.integers(-70, 70)
boards = st.dictionaries(st.tuples(near, near), st.integers(1, 255), max_size=60)


def pattern_with(states):
    points = np.array(list(states), np.int64).reshape(-1, 2)
    cells = from_listed(points, np.array(list(states.values()), np.uint8))
    return lifecast.Pattern(cells, lifecast.Pattern().with_rule("/2/256").rule)


@given(boards, boards, st.integers(1, 255))
def test_cells_keep_their_states(first, second, state):
    cells, brush = pattern_with(first).cells, pattern_with(second).cells

    def where(keep):
        return pattern_with({at: s for at, s in first.items() if keep(at, s)}).cells

    assert cells.painted(brush, True) == pattern_with(first | second).cells
    assert cells.painted(brush, False) == where(lambda at, _: at not in second)
    assert cells.cropped(Rect(0, -99, 99, 199)) == where(lambda at, _: at[0] >= 0)
    turned = {(-y - 1 + 5, x): s for (x, y), s in first.items()}
    assert cells.turned(1).moved(5, 0) == pattern_with(turned).cells
    assert Cells.from_bytes(cells.to_bytes()) == cells
    assert in_state(cells, state) == where(lambda _, s: s == state).occupied
    assert above_state(cells, state) == where(lambda _, s: s > state).occupied
    assert highest_state(cells) == max(first.values(), default=0)


@given(boards, st.sampled_from(["rle", "mc"]))
def test_states_round_trip(states, extension):
    assert states_of(lifecast.parse(lifecast.encode(pattern_with(states), extension))) == states


@pytest.mark.parametrize("extension", ["rle", "mc"])
def test_golly_reads_the_states_that_we_write(extension):
    pattern = mixed_soup(90, 70, "/2/256")
    content = lifecast.encode(pattern, extension)
    assert macrocell_states(bgolly(content, 0, "mc", "Generations")) == states_of(pattern)
    assert max(map(len, content.splitlines())) <= 70


@pytest.mark.parametrize("extension", ["cells", "lif", "csv"])
def test_a_format_without_states_refuses_or_says_what_it_drops(extension):
    with pytest.raises(lifecast.LifeError, match="cannot hold the cells' states"):
        lifecast.encode(lifecast.parse(BRAIN_SHIP), extension)
    with pytest.warns(UserWarning, match="only the live cells"):
        content = lifecast.encode(lifecast.parse(MARKED_GLIDER), extension)
    assert set(states_of(lifecast.parse(content))) == GLIDER


@pytest.mark.parametrize(
    ("lines", "rule", "states"),
    [
        ("#GAME Life\n#RULE 23/36\n#CCOLORS 9\n#L AC.aB", "B36/S23", [1, 1, 0, 1]),
        ("#GAME Generations\n#RULE 2/2/30\n#L A2\n#L CaE", "2/2/30", [1, 3, 3, 29]),
        ("#GAME Vote for Life\n#RULE 56789\n#L A", "B5678/S45678", [1]),
    ],
)
def test_mcell_games(lines, rule, states):
    pattern = lifecast.parse(f"#MCell 4.20\r\n#D A note\r\n{lines}\r\n")
    assert (str(pattern.rule), pattern.to_states().tolist()) == (rule, [states])
    assert pattern.comments == ("A note",)


def test_marks_are_a_layer_that_the_released_names_look_through():
    pattern = lifecast.parse(MARKED_GLIDER)
    assert (str(pattern.rule), pattern.population, pattern.bounds) == ("B3/S23", 5, (0, 0, 3, 3))
    assert pattern.to_array().tolist() == [[0, 1, 0], [0, 0, 1], [1, 1, 1]]
    assert pattern.to_states()[1].tolist() == [0, 0, 3, 0, 4]
    assert set(map(tuple, lifecast.advance(pattern, 9).to_points().tolist())) == run(GLIDER, 9)
    assert states_of(pattern.with_rule("/2/3")) == dict.fromkeys(GLIDER, 1)
    assert lifecast.identify(pattern).name == "glider"


def test_states_go_in_and_out_as_an_array():
    assert lifecast.Pattern.from_array([[1, 1], [2, 2]], "/2/3") == lifecast.parse(BRAIN_SHIP)
    assert lifecast.parse(BRAIN_SHIP).to_states((0, 0, 1, 3)).tolist() == [[1], [2], [0]]
    for wrong in (3, -1, 1.5):
        with pytest.raises(lifecast.LifeError, match=f"no state {wrong}"):
            lifecast.Pattern.from_array([[wrong]], "/2/3")
    with pytest.raises(lifecast.LifeError, match="state 2 of /2/3"):
        lifecast.parse(BRAIN_SHIP).with_rule("Life")


def test_identifying_takes_states_into_account():
    ship = lifecast.identify(lifecast.parse(BRAIN_SHIP))
    assert (ship.kind, ship.period, ship.dy, ship.apgcode) == ("spaceship", 1, -1, None)
    pair = lifecast.parse("x = 2, y = 9, rule = /2/3\n2A$2B6$2B$2A!")
    assert lifecast.identify(pair).census == {"xq1": 2}
    assert identify_at(pair, 0, 8, 5)[1].dy == 1
    walled_in = lifecast.parse("x = 3, y = 2, rule = LifeHistory\n2AF$2A!")
    assert lifecast.identify(walled_in).final_population == 1


def test_pictures_have_a_colour_for_each_state():
    pattern = lifecast.Pattern.from_array([[0, 1, 2, 3]], "345/2/4")
    image = Image.open(io.BytesIO(pictures.still(pattern, Rect(0, 0, 4, 1), (4, 1)))).convert("RGB")
    colours = ["#" + bytes(image.getpixel((x, 0))).hex() for x in range(4)]
    assert colours == [swatch.dark for swatch in palette_of(pattern.rule)]
    film = Image.open(io.BytesIO(pictures.animation(lifecast.parse(BRAIN_SHIP), None, (99, 99), 3)))
    film.seek(2)
    assert len(film.convert("RGB").getcolors()) == 3
