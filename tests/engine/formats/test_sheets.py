"""Tables and lists as spreadsheets, pandas, R and numpy write them."""

import io
import json
from pathlib import Path

import numpy as np
import pytest

import lifecast
from tests.support.patterns import points_of, states_of
from tests.support.reference import normalised

CASES = Path(__file__).parent / "table-cases"
EXPECTED = json.loads((CASES / "expected.json").read_text())
# No turn or flip gives the same cells, so a list that is read the wrong way round shows.
SHAPE = {(1, 0), (2, 0), (0, 1), (3, 1), (1, 2)}
ROWS = ["0,1,1,0", "1,0,0,1", "0,1,0,0"]
PAIRS = ["1,0", "2,0", "0,1", "3,1", "1,2"]


@pytest.mark.parametrize("name", EXPECTED)
def test_a_case_gives_its_expected_result(name):
    case = EXPECTED[name]
    try:
        pattern = lifecast.read(CASES / name)
    except lifecast.LifeError as error:
        assert case.get("or_refused")
        assert case.get("message_lacks", "no pattern format") not in str(error)
        return
    assert str(pattern.rule) == case["rule"]
    assert normalised(points_of(pattern)) == set(map(tuple, case["cells"]))
    assert bool(pattern.notices) == case.get("notice", False)
    for field, value in case.get("identity", {}).items():
        assert getattr(lifecast.identify(pattern), field) == value
    for stage in ({"generations": 0, **case}, case["after"]) if "states" in case else ():
        states = states_of(lifecast.advance(pattern, stage["generations"]))
        assert normalised(states) == {(x, y): state for x, y, state in stage["states"]}


def sheet(heading, rows, index="", first=0, delimiter=","):
    lines = [heading, *(index.format(n) + row for n, row in enumerate(rows, first))]
    return "\n".join(lines).replace(",", delimiter) + "\n"


@pytest.mark.parametrize(
    "text",
    [
        sheet(",a,b,c,d", ROWS, "{},"),  # pandas
        sheet("a,b,c,d", ROWS),
        sheet(",a,b,c,d", ROWS, "\n{},"),
        sheet("row,c0,c1,c2,c3", ROWS, "{},", delimiter="\t"),
        sheet(",x,y", PAIRS, "{},", first=7),
        sheet("x,y,alive", [*(f"{pair},True" for pair in PAIRS), "9,9,False"]),
        sheet("id,Y,X", [pair[::-1] for pair in PAIRS], "{},"),
        sheet("   x,y", PAIRS[::-1], "1{},", delimiter="  "),
        sheet('"V1","V2","V3","V4"', ROWS, '"{}",', first=1, delimiter=" "),  # R
        sheet('"","V1","V2","V3","V4"', ROWS, '"{}",', first=1, delimiter=";"),
        sheet('"","row","col"', [pair[::-1] for pair in PAIRS], '"{}",', first=1),
        "     [,1] [,2] [,3] [,4]\n[1,]  0 1 1 0\n[2,]  1 0 0 1\n[3,]  0 1 0 0\n",
        "     row col\n[1,]  1 2\n[2,]  1 3\n[3,]  2 1\n[4,]  2 4\n[5,]  3 2\n",
        "x;y\n1,0;0,0\n2,0;0,0\n0,0;1,0\n3,0;1,0\n1,0;2,0\n",
        "x,y\n100001,-2\n100002,-2\n1e+05,-1.\n100003,-1.00\n1.00001E5,0\n",
        sheet("# live cells, as (row, col)", [pair[::-1] for pair in PAIRS]),
        sheet("# 3 rows, 4 columns\n# rows and columns count from 0", PAIRS),
        sheet("4,3", ROWS, delimiter=" "),
        sheet("3 4", ROWS, delimiter=""),
        sheet("My pattern\nx,y,alive", PAIRS).replace("\n", ",1\n").replace(",1\n", "\n", 2),
        sheet('My pattern\n"","V1","V2","V3","V4"', ROWS, '"{}",', first=1),
        "grid = np.array([[0, 1, 1, 0], [1, 0, 0, 1], [0, 1, 0, 0]], dtype=np.uint8)",
    ],
    ids=range(22),
)
def test_what_surrounds_the_numbers_is_left_out(text):
    for saved in (text, "\n  " + text.replace("\n", " \r\n  "), text.encode("utf-16")):
        pattern = lifecast.parse(saved)
        assert (normalised(points_of(pattern)), pattern.notices) == (SHAPE, ())


def saved_by_numpy(array, **options):
    file = io.StringIO()
    np.savetxt(file, array, **options)
    return file.getvalue()


@pytest.mark.parametrize("kind", [int, float, bool, np.uint8])
def test_what_numpy_writes(kind):
    cells = (np.random.default_rng(1).random((4, 45)) < 0.5).astype(kind)  # so rows are wrapped
    points = np.argwhere(cells) * [1000, 1] - 7
    for text in (
        repr(cells),
        str(cells),
        saved_by_numpy(cells),
        json.dumps(cells.tolist(), indent=1),
    ):
        pattern = lifecast.parse(text)
        assert np.array_equal(pattern.to_array((0, 0, 45, 4)), cells) and not pattern.notices
    listed = lifecast.parse(saved_by_numpy(points, header="row column"))
    assert points_of(listed) == {(x, y) for y, x in points.tolist()}


@pytest.mark.parametrize(
    ("text", "notice"),
    [
        (sheet("0,1,2,3", ROWS), "numbers were left out"),
        (sheet("", ROWS, "{},"), "numbers were left out"),
        (sheet(",0,1", PAIRS, "{},"), "last two columns were read as x and y"),
        (sheet("", PAIRS, "{},"), "last two columns were read as x and y"),
        (sheet("V1,V2", PAIRS), "two columns were read as x and y"),
        (sheet("0,1", [f"{pair.replace(',', '.0,')}.0" for pair in PAIRS]), "read as x and y"),
        (sheet("0,1", PAIRS[:2] + PAIRS[3:]), "first row was read as a cell"),
        (sheet("colour,x,y", PAIRS, "red,"), "whatever its colour"),
    ],
    ids=range(8),
)
def test_a_guess_is_told(text, notice):
    pattern = lifecast.parse(text)
    assert points_of(pattern) == SHAPE
    assert notice in " ".join(pattern.notices)


@pytest.mark.parametrize("word", ["NaN", "NA", "null", "oops"])
@pytest.mark.parametrize("delimiter", [",", " ", "\t"])
def test_a_row_with_a_word_is_never_dropped(word, delimiter):
    for title, rows in [("", ROWS * 3), ("My pattern", ROWS * 3), ("Cells\nx,y", PAIRS)]:
        for number in range(len(rows)):
            for spoilt in (word + rows[number][1:], rows[number][:-1] + word):
                text = sheet(title, [*rows[:number], spoilt, *rows[number + 1 :]], "", 0, delimiter)
                line = title.count("\n") + number + 2
                with pytest.raises(lifecast.LifeError, match=f"line {line}: "):
                    lifecast.parse(text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (sheet("NaN,NaN,NaN,NaN", ROWS), "line 1: 'NaN' is not a cell"),
        (sheet("NaN,4", PAIRS), "line 1: expected an x and a y"),
        ("x,o,x\no,x,o\nx,x,o", "both o and x"),
        (sheet("4,4", ROWS, delimiter=" "), "not 4 by 4"),
        (repr(np.eye(40, dtype=int)), r"printed with \.\.\."),
        ("   0  1  2  ...  9\n0  1  0  1  ...  0\n1  0  0  1  ...  1\n", r"printed with \.\.\."),
        ("x,y,state\n1,2,1\n3,4,2", "line 3: .*1 or 0"),
        ("x,y\n1,2\n3,\n", "line 3"),
        ("x,y\n1,2,3\n4,5,6\n", "line 2"),
        ("x,y\n1.25e+01,2", "line 2"),
        ("x,y\n1e-01,2", "line 2"),
        ("x,y\n5e18,2", "line 2"),
    ],
    ids=range(12),
)
def test_a_refusal_names_its_cause(text, cause):
    with pytest.raises(lifecast.LifeError, match=cause):
        lifecast.parse(text)
