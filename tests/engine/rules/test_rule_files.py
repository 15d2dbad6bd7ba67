"""Golly's rule files: reading them, finding them, running them and carrying them."""

import gzip
import hashlib
import io
import random
import tracemalloc
from itertools import islice

import numpy as np
import pytest
from PIL import Image, ImageSequence

import lifecast
from engine.errors import LimitError
from engine.library.gallery import STARTERS, surprise
from engine.pictures import icon_sheet
from engine.rules import Rule, looking_in, palette_of, read_rule_file
from engine.rules.tables import search
from engine.rules.tables.symmetries import NEIGHBOURHOODS
from engine.universes import open_universe
from tests.support.golly import COLLECTION, bgolly, macrocell_states
from tests.support.patterns import mixed_soup, states_of
from tests.support.tables import DRIFT, DRIFTERS, WESTWARD, table
from tests.support.thinning import long
from tests.support.thumbnails import FOLDER, frames_of

RULES = COLLECTION.parent / "Rules"
SYMMETRIES = [(name, one) for name, about in NEIGHBOURHOODS.items() for one in about.symmetries]
TREE = "@RULE Trial\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=5\n"
TREE += "1 0 1\n2 0 0\n3 1 1\n4 2 2\n5 3 3\n"
BARE = DRIFT.partition("@NAMES")[0]
XPM = table("@ICONS", "XPM", '"7 7 2 1"', '". c #000000"', '"A c #FF0000"', *['"A......"'] * 7)


def after_a_step(text):
    return states_of(lifecast.advance(lifecast.parse(text)))


@pytest.mark.parametrize(("neighbourhood", "symmetry"), SYMMETRIES)
def test_a_random_table_matches_bgolly(neighbourhood, symmetry, tmp_path):
    chance, inputs = random.Random(symmetry), len(NEIGHBOURHOODS[neighbourhood].places)
    anything = [f"any{n}" for n in range(inputs)]
    lines = ["var z={3,1}", "var a={2,1,3}", "var m={z,2}"]
    lines += [f"var {name}={{0,1,2,3}}" for name in anything]
    for _ in range(12):
        entries = [chance.choice([wild, wild, wild, *"azm0123"]) for wild in anything]
        entries[0] = "a" if set(entries) <= {"0", *anything} else entries[0]
        lines.append(",".join([*entries, chance.choice([*entries, "0", "1"])]))
    text = table(*lines, states=4, neighbourhood=neighbourhood, symmetry=symmetry)
    (tmp_path / "Trial.rule").write_text(text)
    for grid in ("", ":K40*,30"):
        start = mixed_soup(40, 30, f"{grid}\n{text}")
        answer = bgolly(lifecast.encode(start), 5, "mc", "RuleLoader", rules=tmp_path)
        assert states_of(lifecast.advance(start, 5)) == macrocell_states(answer) != states_of(start)


@pytest.mark.parametrize(
    "name", ["WireWorld", "Langtons-Ant", "JvN29", long("Nobili32"), long("Hutton32")]
)
def test_a_built_in_rule_needs_no_golly_and_matches_it(name, monkeypatch):
    monkeypatch.setattr(search, "GOLLY_FOLDERS", ())
    rule = Rule.parse(name.lower())
    cells = np.random.default_rng(5).integers(0, rule.states, (100, 100))
    start = lifecast.Pattern.from_array(cells, name)
    assert (str(rule), b"@RULE" in lifecast.encode(start)) == (name, False)
    for generations in (1, 13):
        algorithm = "JvN" if rule.states >= 29 else "RuleLoader"
        answer = bgolly(lifecast.encode(start), generations, "mc", algorithm)
        assert states_of(lifecast.advance(start, generations)) == macrocell_states(answer)


@pytest.mark.parametrize("name", ["Nobili32", "Hutton32"])
def test_arrows_and_junctions_meet_as_in_golly(name):
    """Crossings and clashes of pulses are too rare where all states are equally likely."""
    odds = np.array([1] * 9 + [3] * 8 + [1] * 4 + [2] * 4 + [6] + [1] * 6)
    cells = np.random.default_rng(2).choice(32, (200, 200), p=odds / odds.sum())
    start = lifecast.Pattern.from_array(cells, name)
    answer = bgolly(lifecast.encode(start), 1, "mc", "JvN")
    assert lifecast.advance(start, 1).cells == lifecast.parse(answer).cells


def test_built_in_rules_keep_the_texts_that_stored_boards_have():
    names = "JvN29", "WireWorld", "Langtons-Ant"
    digests = [hashlib.md5(Rule.parse(name).file.text.encode()).hexdigest()[:6] for name in names]
    assert digests == ["8ec6f5", "710e92", "7f26ae"]


def test_langtons_ant_builds_its_published_highway_for_ever():
    ant = lifecast.parse("x = 1, y = 1, rule = Langtons-Ant\nB!")
    early, late = lifecast.advance(ant, 11_000), lifecast.advance(ant, 11_000 + 104 * 10**9)
    assert late.population - early.population == 12 * 10**9
    assert late.bounds.width - early.bounds.width == 2 * 10**9


def test_a_grid_that_repeats_skips_to_any_generation():
    clock = lifecast.parse("x = 4, y = 3, rule = WireWorld:P9,9\n.BA$C2.C$.2C!")
    far = lifecast.advance(clock, 6 * 10**15 + 1)
    assert far.cells == lifecast.advance(clock, 1).cells != clock.cells


def test_all_256_states_survive_hashlife():
    every = "{" + ",".join(map(str, range(256))) + "}"
    lines = [f"var {name}={every}" for name in "abc"]
    rule = table(*lines, "a,b,c,b", states=256, neighbourhood="oneDimensional")
    cells = np.vstack([np.arange(256).reshape(16, 16), np.full((4, 16), 255)])
    far = lifecast.advance(lifecast.Pattern.from_array(cells, rule), 2**40 + 1)
    assert np.array_equal(far.to_states((2**40 + 1, 0, 16, 20)), cells)


def test_a_slow_generation_on_a_grid_can_be_interrupted_and_carried_on():
    states = [f"var {name}={{{','.join(map(str, range(1, 30)))}}}" for name in "abcd"]
    text = table(
        *states, "a,b,c,d,a,b,c,d,1,0", "a,b,b,c,c,1,1,1,1,2", states=30, neighbourhood="Moore"
    )
    start = mixed_soup(120, 120, f":T120,120\n{text}")
    universe, turns = open_universe(start), 0
    while not universe.generation:
        assert universe.view().cells() == start.cells
        universe.advance_to(1, 0)
        turns += 1
    inside = (-59, -59, 118, 118)
    on_plane = lifecast.advance(start.with_rule(text)).to_states(inside)
    assert turns > 1
    assert np.array_equal(lifecast.Pattern(universe.view().cells()).to_states(inside), on_plane)


def test_a_rule_that_fills_empty_space_needs_a_bounded_grid():
    text = table("000001")
    with pytest.raises(lifecast.LifeError, match="needs a bounded grid"):
        Rule.parse(text)
    assert lifecast.advance(lifecast.Pattern(rule=Rule.parse(f":P3,4\n{text}"))).population == 12


def test_what_published_files_do_and_golly_accepts():
    assert Rule.parse(table("000000", "000001")).file.lookup.calm[0] == 0
    assert Rule.parse(table("var a={2]", "a,0,0,0,0,0")).file.lookup.calm == [0, 1]
    assert Rule.parse(XPM.replace('"A', '""')).file.icons.pixels[0, 0, 0, 0] == 255
    assert Rule.parse(DRIFT.replace("Drift", "B1e2eS1e2eR")).states == 3


def test_every_rule_that_golly_ships_loads():
    paths = list(RULES.glob("*.rule"))
    assert len(paths) > 40
    for path in paths:
        rule = Rule.parse(path.read_text(errors="replace"))
        assert rule.states == 2 or len(palette_of(rule)) == rule.states


@pytest.mark.parametrize(
    "text",
    [
        DRIFTERS + DRIFT,
        DRIFT + DRIFTERS,
        DRIFTERS.strip() + DRIFT,
        f"A rule:\n[code]{DRIFT}[/code]\nand its pattern:\n[code]{DRIFTERS}[/code]\nBye",
        f"See `@RULE` below.\n```\n{DRIFTERS}```\n```\n{DRIFT}```\nBye",
        DRIFTERS + DRIFT.replace("east.", "east:\nx = 1, y = 1, rule = Drift\nA!\n```"),
        "\ufeff" + (DRIFTERS + DRIFT).replace("\n", " \r\n"),
        "> " + (DRIFTERS + DRIFT).replace("\n", "\n>   "),
        gzip.compress((DRIFTERS + DRIFT).encode()),
        f"Code: Select all\n{BARE}\nHere is a ship, at last:\nCode: Select all\n{DRIFTERS}",
        f"{DRIFTERS}{BARE}\nEDIT: fixed a typo",
    ],
    ids=range(11),
)
def test_a_rule_comes_with_its_pattern_however_it_is_posted(text):
    assert after_a_step(text) == {(1, 0): 1, (2, 0): 2}
    assert lifecast.parse(text).notices == ()


def test_a_rule_file_alone_is_an_empty_board():
    pattern = lifecast.parse(DRIFT)
    assert (str(pattern.rule), pattern.rule.states, pattern.population) == ("Drift", 3, 0)
    assert "the pattern uses B3/S23" in lifecast.parse(f"3o!\n{DRIFT}").notices[0]


@pytest.mark.filterwarnings("ignore:Golly will need Drift.rule")
@pytest.mark.parametrize("extension", ["rle", "mc", "mc.gz"])
def test_an_export_carries_its_rule(extension):
    pattern = lifecast.parse(DRIFTERS + DRIFT)
    assert lifecast.parse(lifecast.encode(pattern, extension)) == pattern
    assert lifecast.parse(lifecast.encode(pattern, "rule")).rule == pattern.rule


SPREAD = table("var a={1,2}", "0,0,0,0,a,a")


@pytest.mark.parametrize(
    "text",
    [
        SPREAD.replace("neighborhood", "Neighbourhood"),
        SPREAD.replace(":", " : "),
        SPREAD.replace("@RULE Trial", "@RULE  Trial by me"),
        SPREAD.replace("@TABLE", "@TABLE of moves "),
        SPREAD.replace("var a=", "var\ta\t=\t"),
        SPREAD.replace("0,0,0,0,a,a", "000012 # packed, beside a variable"),
        table("0 0 0 0 1 2"),
        TREE.replace("3 1 1", "  # a note\n \n3 1 1").replace("@TREE", "@TREE "),
    ],
    ids=range(8),
)
def test_a_file_that_was_read_leniently_is_exported_as_golly_needs_it(text, tmp_path):
    start = mixed_soup(12, 12, text)
    exported = lifecast.encode(start, "rule")
    (tmp_path / "Trial.rule").write_bytes(exported)
    answer = bgolly(lifecast.encode(start), 3, "mc", "RuleLoader", rules=tmp_path)
    assert states_of(lifecast.advance(start, 3)) == macrocell_states(answer)
    assert exported.startswith(b"@RULE Trial\n") and lifecast.encode(start).endswith(exported)
    assert lifecast.parse(lifecast.encode(start)) == start
    stored = start.rule.file.text
    assert stored.split() == text.split() and read_rule_file("Trial", stored).text == stored


def test_a_rule_file_in_a_folder_may_be_in_any_encoding(tmp_path):
    for encoding in ("utf-16", "cp1252"):
        (tmp_path / "Drift.rule").write_text(DRIFT.replace("second", "grün"), encoding)
        with looking_in(str(tmp_path)):
            assert Rule.parse("Drift").file.names == {2: "grün"}


def test_golly_reads_macrocell_under_a_table_of_two_states():
    start = mixed_soup(20, 20, "Banks-I")
    with pytest.warns(UserWarning, match="Golly will need Banks-I.rule"):
        answer = bgolly(lifecast.encode(start, "mc"), 4, "mc", "RuleLoader")
    assert states_of(lifecast.advance(start, 4)) == macrocell_states(answer)


def test_a_name_is_looked_for_nearest_first_and_is_never_a_path(tmp_path, monkeypatch):
    folder = tmp_path / "rules"
    folder.mkdir()
    (tmp_path / "Outside.rule").write_text(DRIFT.replace("Drift", "Outside"))
    for name in ("Drift", "Life", "Maze", "WireWorld"):
        (folder / f"{name}.rule").write_text(WESTWARD.replace("Drift", name), newline="\r\n")
    with pytest.raises(lifecast.LifeError, match=r"'Drift'.*@RULE.*--rules or LIFECAST_RULES"):
        lifecast.parse(DRIFTERS)
    monkeypatch.setenv("LIFECAST_RULES", str(folder))
    for name in ("Drift", "Maze", "WireWorld"):
        assert after_a_step(DRIFTERS.replace("Drift", name)) == {(-1, 0): 1, (0, 0): 2}
    assert after_a_step(DRIFTERS + DRIFT) == {(1, 0): 1, (2, 0): 2}
    assert str(Rule.parse("Life")) == "B3/S23"
    for name in ("../Outside", str(tmp_path / "Outside"), "*"):
        with pytest.raises(lifecast.LifeError, match="no rule file has that name"):
            Rule.parse(name)


def test_an_unknown_name_gets_a_guess():
    for text, guess in (("Wirewrld", "WireWorld"), (f"Other\n{DRIFT}", "Drift")):
        with pytest.raises(lifecast.LifeError, match=f"did you mean {guess}"):
            Rule.parse(text)


def test_looks_may_be_overridden_or_shared():
    wires = Rule.parse(
        "@RULE WireWorld\n@NAMES\n3 copper\n9 nothing\n@COLORS\n0 0 255 255 0 0 ramp"
    )
    assert [swatch.name for swatch in palette_of(wires)] == ["empty", "", "", "copper"]
    assert wires.file.colours == {1: (0, 0, 255), 2: (127, 0, 127), 3: (255, 0, 0)}
    assert Rule.parse("Worm-1040512").file.icons.pixels.shape == (16, 31, 31, 3)


def test_no_colour_is_lost_on_either_board():
    rule = Rule.parse(table("@COLORS", "1 255 255 255", "2 0 0 0", "3 255 255 0", states=4))
    empty, *others = ([int(c[3:5], 16) for c in swatch[1:]] for swatch in palette_of(rule))
    assert (abs(np.array(others) - empty) > 35).all()


def test_icons_keep_their_pixels_and_the_last_serves_the_other_states():
    icons = Rule.parse(XPM).file.icons
    sheet = np.array(Image.open(io.BytesIO(icon_sheet(icons))))
    assert (sheet.shape, icons.is_grey) == ((14, 7, 4), False)
    assert (sheet[:, 0] == (255, 0, 0, 255)).all()
    assert not sheet[:, 1:].any()


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (table("0,1,0,0,1"), 6, "needs 6 entries"),
        (table("", "# a note", "0,1,0,0,x,1"), 8, "'x' is neither"),
        (table("", "Stray words.", "0,1,0,0,0,1"), 7, "needs 6 entries"),
        (table("0,1,0,0,3,1"), 6, "no state 3"),
        (table("010031"), 6, "no state 3"),
        (table("var a={1,2}", "0,1,0,0,0,a"), 7, "must also be one of the inputs"),
        (table("var a={}"), 6, "no states"),
        (table("var a={1}", "n_states:2"), 7, "cannot change"),
        (table(states=257), 3, "from 2 to 256"),
        (table(neighbourhood="Margolus"), 4, "'Margolus' is not one of"),
        (table(symmetry="rotate8"), 5, "'rotate8' is not one of"),
        ("@RULE Trial\n@TABLE\n010001", 3, "n_states line must come"),
        ("@RULE Trial\n@TABLE\nn_states:2", 2, "no neighborhood line"),
        ("@RULE Trial\nWords alone.", 1, "no @TABLE or @TREE"),
        (TREE.replace("5 3 3\n", ""), 9, "cut off"),
        (TREE.replace("1 0 1", "1 0 2"), 6, "lists states"),
        (TREE.replace("3 1 1", "3 1 0"), 8, "one less deep"),
        (TREE.replace("3 1 1", "3 1 3"), 8, "earlier nodes"),
        (TREE.replace("3 1 1", "3 1 -1"), 8, "then 2 numbers"),
        (TREE.replace("5 3 3", "4 2 2"), 10, "must have depth 5"),
        (TREE.replace("=4", "=6"), 4, "4 or 8"),
        (XPM.replace("7 7 2", "7 14 2"), 17, "14 rows"),
        (XPM.replace("A c #FF", "B c #FF"), 11, "not 7 pixels"),
    ],
    ids=lambda value: str(value)[-16:],
)
def test_a_malformed_file_is_refused_with_its_line(text, line, cause):
    with pytest.raises(lifecast.LifeError, match=f"rule Trial, line {line + 2}: .*{cause}"):
        lifecast.parse(f"x = 1, y = 1, rule = Trial\no!\n{text}")


def expanding(states, variables, transition, symmetry):
    values = ",".join(map(str, range(1, states)))
    lines = [f"var {name}={{{values}}}" for name in variables]
    return table(*lines, transition, states=states, neighbourhood="Moore", symmetry=symmetry)


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        (expanding(256, "abcd", "a,a,b,b,c,c,d,d,0,1", "none"), "262,144 transitions"),
        (expanding(30, "abc", "a,a,b,c,1,2,3,4,5,b", "permute"), "2,097,152 transitions"),
        (table(*["010001"] * 30_000), "30,000 lines"),
        (table(*(f"var a{n}=1" for n in range(10_001))), "10,000 variables"),
        (table("0," * 2001), "4,000 characters"),
        (table("#" * 5_000_000), "5 MB"),
        (TREE + "1 0 1\n" * 250_000, "250,003 lines"),
        (DRIFT * 101, "100 rule files"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_file_past_a_limit_is_refused_in_little_memory(text, limit):
    tracemalloc.start()
    with pytest.raises(LimitError, match=limit):
        lifecast.parse(text)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100 * 2**20


@pytest.mark.parametrize("name", STARTERS)
def test_a_thumbnail_of_the_gallery_shows_its_starter_moving(name):
    drawn = [frame.convert("RGB").tobytes() for frame in islice(frames_of(STARTERS[name]), 3)]
    with Image.open(FOLDER / f"{name}.gif") as film:
        kept = [frame.convert("RGB").tobytes() for frame in islice(ImageSequence.Iterator(film), 3)]
    assert (kept, len(set(kept))) == (drawn, 3)


def test_a_surprise_is_neither_dead_frozen_nor_always_the_same():
    patterns = [lifecast.advance(surprise(seed), 300) for seed in range(6)]
    assert len({str(pattern.rule) for pattern in patterns}) > 4
    assert all(lifecast.advance(pattern, 12).cells != pattern.cells for pattern in patterns)
