import gzip
import json
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lifecast
from engine.limits import MAX_HEADER_BYTES, MAX_TEXT_BYTES
from tests.support.golly import bgolly, macrocell_cells, rle_cells
from tests.support.patterns import pattern_of, points_of, soup
from tests.support.reference import GLIDER, normalised
from tests.support.tables import DRIFT, table

CASES = Path(__file__).parent / "pattern-cases"
EXPECTED = json.loads((CASES / "expected.json").read_text())
REFUSALS = {
    "refuse_absurd_run_count.rle": "line 2: the run count",
    "refuse_macrocell_missing_node.mc": "line 4: node 7 is missing",
    "refuse_png_image.png": "image or other binary",
    "refuse_prose.txt": "no pattern format was recognised",
}
SHIFT = table("0,0,0,0,1,1", "1,0,0,0,0,0", states=2)
READABLE = [name for name, case in EXPECTED.items() if "error" not in case]
RESAVINGS = {
    "windows": lambda text: b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n"),
    "old mac": lambda text: text.replace(b"\n", b"\r"),
    "padded": lambda text: b"\n \n" + text.replace(b"\n", b" \t\n") + b"\n\n",
    "indented": lambda text: b"    " + text.replace(b"\n", b"\n    "),
    "quoted": lambda text: b"> " + text.replace(b"\n", b"\n> "),
    "forum": lambda text: b"Look, 2 boats!\n[code]" + text + b"[/code]\nNice, no?",
    "markdown": lambda text: b"Try this:\n```rle\n" + text + b"\n```\nthanks",
    "web page": lambda text: as_text(text).replace(" ", "\N{NO-BREAK SPACE}").encode(),
    "notepad": lambda text: as_text(text).encode("utf-16"),
    "big-endian": lambda text: ("\ufeff" + as_text(text).lstrip("\ufeff")).encode("utf-16-be"),
    "gzip": gzip.compress,
}


def as_text(case):
    return case.decode("latin-1" if b"Planeur" in case else "utf-8")


@pytest.mark.parametrize("name", EXPECTED)
def test_a_case_gives_its_expected_result(name):
    case = EXPECTED[name]
    if "error" in case:
        with pytest.raises(lifecast.LifeError, match=REFUSALS[name]):
            lifecast.read(CASES / name)
        return
    pattern = lifecast.read(CASES / name)
    assert str(pattern.rule) == ":".join(filter(None, [case["rule"], case["grid"]]))
    assert normalised(set(map(tuple, pattern.to_points().tolist()))) == set(
        map(tuple, case["cells"])
    )
    assert pattern.generation == case.get("generation", 0)
    if "position" in case:
        assert list(pattern.bounds[:2]) == case["position"]


@pytest.mark.parametrize("resave", RESAVINGS)
def test_how_a_file_was_saved_or_pasted_changes_nothing(resave):
    for name in set(READABLE) - {"rle_gzip.rle.gz", "rle_forum_code_tags.txt"}:
        text = b"\n".join((CASES / name).read_bytes().splitlines())
        assert lifecast.parse(RESAVINGS[resave](text)) == lifecast.parse(text), name


@pytest.mark.parametrize(
    "text",
    [
        "x = 3, y = 3, rule = B3/S23 bo$2bo$3o!",
        "Here is mine:\nCode: Select all\nx = 3, y = 3\nbo$2bo$3o!\nWhat do you think?",
        "x = 3, y = 3, rule = B3 / S23\nbo$\n#C halfway\n2bo$3o!",
        "#Life 1.05\n#D see #P 4 4\n\n#P 0 0\n.*\n\n..*\n***",
        " O\n  O\nOOO",
        ".o.\n..o\nooo\n!the end",
        "1 0\n2 1\n0 2\n1 2\n2 2",
    ],
)
def test_a_glider_as_people_paste_it(text):
    assert points_of(lifecast.parse(text)) == GLIDER


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"x = 3, y = 3\nbo$2bo$3", "line 2: the file is cut off.*count"),
        (b"x = 3, y = 3\nbo$\n2bo$\n", "line 3: the file is cut off.*2 of 3 rows"),
        (b"x = 3, y = 3\nbo$\n2bk$3o!", "line 3: 'k' is not a cell"),
        (b"x = 3, y = 1\nABC!", "state 2"),
        (b"x = 3, y = 1, rule = LifeHistory\nAGA!", "line 2: LifeHistory has no state 7"),
        (b"x = 3, y = 1, rule = /2/30\nApFA!", "no state 30"),
        (b"x = 3, y = 1, rule = /2/256\nyP!", "no state 256"),
        (b"x = 3, y = 1, rule = /2/256\nAp!", "'p' is not a cell"),
        (b"[M2]\n#R /2/3\n1 0 0 0 3", "line 3.*no state 3"),
        (b"#MCell 4.20\n#GAME Cyclic CA\n#RULE R1/T3/C3/NM\n#L A", "Cyclic CA"),
        (b"x = 1, y = 1\n999999999o!", "too large"),
        (b"x = 1, y = 1\n" + b"9" * 5000 + b"bo!", "too large"),
        (b"x = 9, y = 1, rule = B3/S23:T4,4\n9o!", "too large for the T4,4 grid"),
        (b"#CXRLE Pos=9999999999999999999,0\nx = 1, y = 1\no!", "edge of the plane"),
        (b"#CXRLE Gen=-4\nx = 1, y = 1\no!", "generation"),
        (b"#CXRLE Gen=" + b"9" * 19 + b"\nx = 1, y = 1\no!", r"2\^60"),
        (b"#Life 1.06\n1 2\n3\n", "line 3"),
        (b"#Life 1.05\n#P one\n*", "line 2"),
        (b"!Name: x\n.O.\n.O?\n", "line 3: '\\?'"),
        (b"[M2]\n.*$\n4 1 0", "line 3.*cut off"),
        (b"[M2]\n.*$\n5 1 0 0 0", "wrong size"),
        (b"[M2]\n.........*$", "line 2"),
        (b"[M2]\n1 0 0 0 2", "state 2"),
        (b"xs6_69", "cut off"),
        (b"xq4_15y", "apgcode"),
        (b"#MCell 4.20\n#RULE 345/2/4\n#L AD", "line 3.*no state 4"),
        (b"bo$2bo$3o", "neither its size nor a closing !"),
        (b"#N Glider\nbo$2bo$\n", "neither its size nor a closing !"),
        (b"x = 0, y = 0\nbo$2bo$3o", "neither its size nor a closing !"),
        (b"x = 3, y = 2, rule = B2a/S23V\n2o$b2o!", "cannot have letters"),
        (gzip.compress(b"x = 3, y = 3\nbo$2bo$3o!", mtime=0)[:-9], "cut off"),
        (b"\x1f\x8bnonsense, really", "damaged"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_refusal_names_its_cause(content, cause):
    with pytest.raises(lifecast.LifeError, match=cause):
        lifecast.parse(content)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-32"])
@pytest.mark.parametrize("author", ["Jürgen", "José Muñoz", "Søren “5€”"])
def test_a_name_keeps_its_letters(author, encoding):
    for text in (f"#O {author}\r\nbo$2bo$3o!", f"!Author: {author}\n·O·\n··O\nOOO"):
        pattern = lifecast.parse(gzip.compress(text.encode(encoding)))
        assert (pattern.author, points_of(pattern)) == (author, GLIDER)


def test_text_is_read_up_to_its_limits_and_no_further():
    full = b"bo$2bo$3o!".ljust(MAX_TEXT_BYTES)
    assert points_of(lifecast.parse(gzip.compress(full, 1))) == GLIDER
    with pytest.raises(lifecast.LifeError, match="40 MB"):
        lifecast.parse(gzip.compress(full + b" ", 1))
    with pytest.raises(lifecast.LifeError, match="bytes of comments"):
        lifecast.parse(b"#C x\n" * (MAX_HEADER_BYTES // 4) + b"o!")


def test_what_a_reader_changes_is_noticed():
    assert "first" in lifecast.parse("x = 1, y = 1\no!\nx = 2, y = 1\n2o!").notices[0]
    assert "centred" in lifecast.parse("#CXRLE Pos=50,0\nx=1,y=1,rule=Life:T8,8\no!").notices[0]
    assert "cut off" in lifecast.parse("[M2]\n*$\n.*$\n4 1 0 0 0").notices[0]


near = st.integers(-70, 70)
notes = st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=12)


@pytest.mark.filterwarnings("ignore:Golly will run")
@given(
    st.sets(st.tuples(near, near), max_size=200),
    st.sampled_from(["B3/S23", "B2-a/S12", "B36/S23:T150,141"]),
    st.integers(0, 2**60),
    st.tuples(notes, notes, notes),
    st.sampled_from(["rle", "mc", "lif", "cells", "rle.gz"]),
)
def test_writers_round_trip(points, rule, generation, texts, extension):
    fields = {"name": texts[0], "author": texts[1], "comments": texts[2:]}
    keeps_generation = extension not in ("lif", "cells")
    pattern = pattern_of(points, rule, generation=generation * keeps_generation, **fields)
    result = lifecast.parse(lifecast.encode(pattern, extension))
    if extension == "cells":
        assert normalised(points_of(result)) == normalised(points)
        result = lifecast.Pattern(
            pattern.cells, result.rule, 0, result.name, result.author, result.comments
        )
    assert result == pattern


@pytest.mark.filterwarnings("ignore:Golly will misplace")
@pytest.mark.parametrize("extension", ["rle", "mc", "lif"])
def test_the_corners_of_the_plane_round_trip(extension):
    pattern = pattern_of({(-(2**62), 1 - 2**62), (2**62, 1 - 2**62), (2**62, 2**62)})
    assert lifecast.parse(lifecast.encode(pattern, extension)) == pattern


@pytest.mark.parametrize("extension", ["rle", "mc", "lif", "cells"])
def test_golly_reads_what_we_write(extension):
    points = {(x - 333, y + 70) for x, y in points_of(soup(150, 90))}
    pattern = pattern_of(points, name="Soup\n3o$3o!", comments=("x = 1, y = 1 " * 3000,))
    read_back = macrocell_cells(bgolly(lifecast.encode(pattern, extension), 0))
    assert read_back == (normalised(points) if extension == "cells" else points)


FUTURES = [
    *["B3/S23", "B3/S23:P20,15", "B36/S23:T21,14", "B3/S23:K20*,15", "B3/S23:P0,15", "LifeHistory"],
    *["B013568/S01", "B013568/S01:P20,16", "B0123478/S01234678:T20,16", "R2,C0,S1-3,B0-2,7"],
    *["R1,C0,S2-4,B4-5,NL", "345/2/4:P20,16", "WireWorld:T20,16", f":P20,16\n{DRIFT}", SHIFT],
]


@pytest.mark.filterwarnings("ignore:Golly", "ignore:This format holds only the live")
@pytest.mark.parametrize("rule", FUTURES, ids=lambda rule: rule[:20])
def test_an_export_reopens_with_the_same_future_or_is_refused(rule):
    parsed = lifecast.Pattern().with_rule(rule).rule
    for seed in range(4):
        chance = np.random.default_rng(seed)
        cells = chance.integers(0, parsed.states if seed > 1 else 2, (5, 6))
        start = lifecast.Pattern.from_array(cells, rule, chance.integers(-7, 0, 2).tolist())
        start = replace(start, generation=seed)
        future = lifecast.advance(start, 9)
        needs_states = (cells == 6).any() if parsed.marks else cells.max() > 1
        for extension in ("rle", "mc", "lif", "cells"):
            if needs_states and extension in ("lif", "cells"):
                with pytest.raises(lifecast.LifeError, match="cannot hold the cells' states"):
                    lifecast.encode(start, extension)
                continue
            again = lifecast.parse(lifecast.encode(start, extension))
            if extension == "cells" and not (parsed.grid or parsed.is_triangular):
                again = again.at(*start.bounds[:2])  # where on the plane makes no difference
            result = lifecast.advance(again, 9)
            assert result.counted == future.counted, (seed, extension)
            assert result.cells == future.cells or (parsed.marks and not result.rule.marks)
            assert again.notices == ()


@pytest.mark.parametrize("extension", ["lif", "cells"])
def test_golly_passes_over_what_we_add_to_the_older_formats(extension):
    pattern = pattern_of(GLIDER, "B013568/S01:P20,20", generation=3)
    with warnings.catch_warnings(action="ignore"):
        content = lifecast.encode(pattern, extension)
    assert b"Generation: 3" in content
    assert normalised(rle_cells(bgolly(content, 0, "rle", "QuickLife"))) == GLIDER


def test_rle_keeps_to_seventy_columns():
    assert max(map(len, lifecast.encode(soup(300, 300)).splitlines())) == 70


@pytest.mark.parametrize("extension", ["rle", "cells", "lif"])
def test_a_huge_pattern_is_pointed_to_macrocell(extension):
    doublings = [f"{level} {' '.join([str(level - 3)] * 4)}" for level in range(4, 41)]
    huge = lifecast.parse("\n".join(["[M2]", "$.**$.**$", *doublings]))
    with pytest.raises(lifecast.LifeError, match="macrocell"):
        lifecast.encode(huge, extension)
    with pytest.raises(lifecast.LifeError, match="too many"):
        huge.to_points()
    assert lifecast.parse(lifecast.encode(huge, "mc")) == huge


def test_a_multi_state_macrocell_of_life_history_loads_its_live_cells():
    marked = bgolly(b"x = 5, y = 3, rule = 23/3/6\n.A2B$2.C.D$EAAB!", 0, "mc", "Generations")
    pattern = lifecast.parse(marked.replace("#R 23/3/6", "#R LifeHistory"))
    assert set(map(tuple, pattern.to_points().tolist())) == GLIDER
