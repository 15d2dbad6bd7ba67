"""Pictures, grids, lists and posts, as people type, save and paste them."""

import gzip
import json
import warnings
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lifecast
from engine.formats import patterns_in, table
from tests.support.golly import bgolly, macrocell_cells
from tests.support.patterns import pattern_of, points_of
from tests.support.reference import GLIDER, normalised
from tests.support.thinning import long

CASES = Path(__file__).parent / "file-cases"
EXPECTED = json.loads((CASES / "expected.json").read_text())
RESAVINGS = {
    "as it is": lambda text: text,
    "windows": lambda text: b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n"),
    "old mac": lambda text: text.replace(b"\n", b"\r"),
    "no last line end": lambda text: text.rstrip(b"\n"),
    "padded": lambda text: b"\n \n" + text.replace(b"\n", b" \t\n") + b"\n\n",
    "indented": lambda text: b"    " + text.replace(b"\n", b"\n    "),
    "quoted": lambda text: b"Someone wrote:\n> " + text.replace(b"\n", b"\n> "),
    "dos": lambda text: text + b"\x1a\x1a",
    "gzip": gzip.compress,
}
RLE = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!"


@pytest.mark.parametrize("name", EXPECTED)
def test_a_case_gives_its_expected_result_however_it_was_saved(name):
    case = EXPECTED[name]
    for how, resave in RESAVINGS.items():
        content = resave((CASES / name).read_bytes())
        if case.get("refused"):
            with pytest.raises(lifecast.LifeError, match=r"only 0 and 1|no pattern format"):
                lifecast.parse(content)
            continue
        pattern = lifecast.parse(content)
        assert str(pattern.rule) == case["rule"], how
        assert normalised(points_of(pattern)) == set(map(tuple, case["cells"])), how
        assert bool(pattern.notices) == case.get("notice", False), how


@pytest.mark.parametrize(
    "text",
    [
        ".#.\n..#\n###",
        "# A glider\n.#.\n..#\n###\n",
        "!Name: Glider\n #\n  #\n###",
        "_X_\n__X\nXXX",
        "-@-\n--@\n@@@",
        ". # .\n. . #\n# # #",
        ".\tO\t.\n.\t.\tO\nO\tO\tO",
        "⬜⬛⬜\n⬜⬜⬛\n⬛⬛⬛",
        "#\n#C a comment\n.O.\n..O\nOOO",
        "0;1;0\n0;0;1\n1;1;1",
        '"0","1","0"\n"0","0","1"\n"1","1","1"',
        "0\t1\t0\n0\t0\t1\n1\t1\t1",
        "\tx\t\n\t\tx\nx\tx\tx",
        ",1,\n,,1\n1,1,1",
        ",,,\n,,1,\n,,,1\n,1,1,1\n,,,",
        "FALSE,TRUE,FALSE\nFALSE,FALSE,TRUE\nTRUE,TRUE,TRUE",
        "0,0;1,0;0,0\n0,0;0,0;1,0\n1,0;1,0;1,0",
        "0.0 1.0 0.0\n0.0 0.0 1.0\n1.000000000000000000e+00 1. 1.0",
        "sep=;\n0;1;0\n0;0;1\n1;1;1",
        "My glider,,\n,,\n0,1,0\n0,0,1\n1,1,1",
        "[[0, 1, 0], [0, 0, 1], [1, 1, 1]]",
        "[\n  [0, 1, 0],\n  [0, 0, 1],\n  [1, 1, 1],\n]",
        "[[0 1 0]\n [0 0 1]\n [1 1 1]]",
        "010$001$111!",
        '"X";"Y"\n1;0\n2;1\n0;2\n1;2\n2;2\n;\n',
        "row,column\n0,1\n1,2\n2,0\n2,1\n2,2",
        "Cells of a glider\nx\ty\n1\t0\n2\t1\n0\t2\n1\t2\n2\t2",
        "(0, -1)\n(1, 0)\n(-1, 1)\n(0, 1)\n(1, 1)",
        "[[1, 0], [2, 1], [0, 2], [1, 2], [2, 2]]",
        "! no cursor\n.O\n2.O\n3O",
        "x = 3, y = 3\nbx$2bu$ozo!",
        "x = 3, y = 3\nba$2ba$3a!",
        "X = 3, Y = 3\nBO$2BO$3O!",
        "x = 3, y = 3, skip = 10, fps = 2, RULE = Conway's Life, h = 1\nbo$2bo$3o!",
        f"It ends at x = 4, y = 9\nand then explodes!\n{RLE}",
        f"x = 45, y = 32\n\n{RLE}",
        f"Alice wrote:\n> Bob wrote:\n> > {RLE.replace(chr(10), chr(10) + '> > ')}\nNice.",
        "Press `x`, then paste `bo$2bo$3o!`.",
        "It`s this: bo$2bo$3o! Enjoy.",
        "Look:\nbo$2b\no$3o!\nIt costs $5!",
        "```\n$ ls\n```\n***\n```text\n.O.\n..O\nOOO\n```",
        "Here is a glider.\n\n.O.\n..O\nOOO\n\nWatch it fly.",
        "Its code is `xq4_456`.",
        f"[quote][code]{RLE}[/code][/quote]\nAgain:\n[CODE]{RLE}[/CODE]",
    ],
)
def test_a_glider(text):
    pattern = lifecast.parse(text)
    assert (normalised(points_of(pattern)), pattern.notices) == (GLIDER, ())


@pytest.mark.parametrize(
    ("text", "cells", "notice"),
    [
        ("0 1\n1 1", {(0, 1), (1, 1)}, "as x and y"),
        ("1,1\n1,1", {(0, 0), (1, 0), (0, 1), (1, 1)}, "as cells"),
        ("101\n1", {(0, 0), (2, 0), (0, 1)}, "differ in length"),
        (",0,1,2\n0,0,1,0\n1,0,0,1\n2,1,1,1", GLIDER, "numbers were left out"),
        ("  *\n* * *", {(2, 0), (0, 1), (2, 1), (4, 1)}, "Every space"),
        ("# Title\n#\n.#", {(0, 0), (1, 1)}, "not comments"),
        ("!Rule: see below\nOO", {(0, 0), (1, 0)}, "see below"),
        ("In B36/S23, try\nbo$2bo$3o!", GLIDER, "B36/S23"),
        ("x = 3, y = 3\nbo$2bo$2o", GLIDER - {(2, 2)}, "cut off"),
        ("bo$2bo$3o!\n2o$2o!", GLIDER, "several"),
        ("One:\n.O.\n..O\nOOO\nTwo:\n.O.\n.O.\n.O.", GLIDER, "several"),
    ],
)
def test_what_is_ambiguous_says_how_it_was_read(text, cells, notice):
    pattern = lifecast.parse(text)
    assert normalised(points_of(pattern)) == normalised(cells)
    assert notice in " ".join(pattern.notices)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("101", "digits alone"),
        ("2024", "only 0 and 1"),
        ("0,1,0\n0,7,1", "line 2: '7'"),
        ("x,y\n1,2\n3,4.5", "line 3"),
        ("x,y\n1,2\n#N/A,4", "line 3: #N/A"),
        ("#REF!,1,0\n0,1,1\n1,1,0", "line 1: #REF!"),
        ("xoxo", "could be the live cells"),
        (". O .\n.. O\n", "dots and spaces"),
        ("!Rule: NoSuchRule\nOO", "NoSuchRule"),
        ("x = 3, y = 3\nbo$2bo$3o\nyou too!", "'u' is not a cell"),
        ("Dear Bob,\n\nboo! It costs $100!\n- one\n- two\n\n* * *\n\n---\nxoxo", "no pattern"),
        ("Scores\n1 2\n3 4\n5 6", "no pattern"),
        ("x = 45, y = 32 is where it ends up.", "no pattern"),
        ("Damaged:\n2bk$3o\n2o$2o!", "no pattern"),
        ("---", "no pattern"),
        ('import golly\nput(parse("2o$2o!"), 5, 5)', "no pattern"),
        ("Long:\n3o$bo$\n2o$bo$\n2o$o2$\nbobo3bob3o2b2k", "no pattern"),
        ("#\n# A script\n#\nprint(1.5, 2)", "no pattern"),
        ("0" * (table.MAX_SIDE + 1) + "\n1", "100,000 cells a side"),
        (f"Intro\n[code]\nx = 3, y = 3\nbo$2b?$3o![/code][code]{RLE}[/code]", "line 4"),
    ],
    ids=lambda value: value[:30],
)
def test_a_refusal_names_its_cause(text, cause):
    with pytest.raises(lifecast.LifeError, match=cause):
        lifecast.parse(text)


@pytest.mark.parametrize(
    "comment",
    [
        "!Rule: HighLife (B36/S23)",
        "! rule = high life",
        "!Rule 23/36",
        "!Rule: B36/S23, also known as HighLife.",
        "#Life 1.05\n#D Rule: HighLife\n#P",
        "#Life 1.05\n#N\n#R 23/36\n#P",
        "#Life 1.05\n#R 23/36\n#N Its name\n#P",
    ],
)
def test_a_rule_in_a_comment(comment):
    assert str(lifecast.parse(f"{comment}\n**").rule) == "B36/S23"


@pytest.mark.parametrize(
    "text", ["#Life 1.05\n#R 23/36\n#N\n#P 0 0\n***\n***\n", "! bars\n2k5h@!\n4O6.4O\n.\n12O\n"]
)
def test_old_formats_run_as_in_golly(text):
    ours = points_of(lifecast.advance(lifecast.parse(text), 9))
    assert normalised(ours) == normalised(macrocell_cells(bgolly(text.encode(), 9)))


def test_each_pattern_of_a_post_keeps_its_own_notes():
    post = f"#N First\n{RLE}\nand\n#N Second\n#C Still\nx = 2, y = 2\n2o$2o!\nor `3o!`"
    patterns = [lifecast.parse(text) for text in patterns_in(post, 10)[0]]
    assert [(p.name, p.comments, p.population, p.notices) for p in patterns] == [
        ("First", (), 5, ()),
        ("Second", ("Still",), 4, ()),
        ("", (), 3, ()),
    ]


@pytest.mark.parametrize("ending", ["Bob", "Cool...", "Cheers!"])
def test_a_picture_is_found_whatever_ends_the_post_and_beside_an_rle(ending):
    picture = f"Look at this:\n.O.\n..O\nOOO\n{ending}"
    assert points_of(lifecast.parse(picture)) == GLIDER
    texts, _ = patterns_in(f"Two:\nx = 3, y = 1\n3o!\n{picture}", 10)
    assert [lifecast.parse(text).population for text in texts] == [3, 5]


TRAPS = [
    *["Rule: see below", "Rule: B36/S23", "rule = Seeds", "Rule 30", "Name: x", "Author:", "#N"],
    *["Generation: 3", "Position: 1,2", "|@RULE A"],
    *["#CSYNTH xs4_33", "#CLL state-numbering golly", "#CXRLE Pos=1,1", "#P 1 1", "#R 23/36"],
    *[
        "x = 1, y = 1 o!",
        "2o$2o!",
        "`",
        "```",
        "[code]",
        "[M2]",
        "Life 1.06",
        ">",
        "\t",
        "\x1a",
        "■",
    ],
]
# A file cannot tell these from plain spaces and line ends.
letters = st.characters(codec="utf-8", exclude_characters="\0\r\n\xa0\u200b\ufeff")
notes = st.lists(st.sampled_from(TRAPS) | st.text(letters, max_size=8), max_size=3).map(
    lambda parts: " ".join(parts).strip()
)


@pytest.mark.filterwarnings("ignore:Golly will run")
@pytest.mark.parametrize("extension", ["rle", "mc", long("lif"), "cells"])
@given(notes, notes, st.lists(notes.filter(bool), max_size=4), st.sampled_from(["Life", "Seeds"]))
def test_any_notes_survive(extension, name, author, comments, rule):
    pattern = pattern_of(GLIDER, rule, name=name, author=author, comments=tuple(comments))
    assert lifecast.parse(lifecast.encode(pattern, extension)) == pattern


@pytest.mark.parametrize("extension", ["rle", "mc"])
def test_other_programs_tags_come_back_as_they_were(extension):
    lines = b"#CSYNTH xs4_33 costs 2 gliders\n#CLL state-numbering golly\n"
    assert lines in lifecast.encode(lifecast.parse(lines + b"2o$2o!"), extension)


@given(st.sets(st.tuples(st.integers(-3, 3), st.integers(-(2**62), 2**62))))
def test_csv_round_trips(points):
    assert lifecast.parse(lifecast.encode(pattern_of(points), "csv")) == pattern_of(points)


@pytest.mark.parametrize("extension", ["rle", "lif", "mc"])
@pytest.mark.parametrize("x", [2**31 - 100, 2**31 + 100, -(2**31) + 100, -(2**31) - 100])
def test_an_export_cautions_exactly_when_golly_misplaces_it(extension, x):
    points = {(x + dx, dy) for dx, dy in GLIDER}
    with warnings.catch_warnings(record=True, action="always") as cautions:
        content = lifecast.encode(pattern_of(points), extension)
    assert bool(cautions) == (macrocell_cells(bgolly(content, 0)) != points)


@pytest.mark.parametrize(
    ("rule", "extension", "caution"),
    [("B013568/S01", "mc.gz", "B0"), ("Seeds", "cells", "as B3/S23"), ("Seeds", "csv", "B2/S")],
)
def test_an_export_says_when_its_rule_will_be_lost(rule, extension, caution):
    with pytest.warns(UserWarning, match=caution):
        lifecast.encode(pattern_of(GLIDER, rule), extension)
