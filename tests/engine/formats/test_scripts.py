"""LifeViewer's scripts in a pattern's comments."""

from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lifecast
from engine.annotations import Annotations, Label, Look, Opening, Viewpoint
from engine.annotations.labels import Journey, Waypoint
from engine.formats import lifeviewer
from tests.support.patterns import pattern_of
from tests.support.reference import GLIDER

POST = r"""#CXRLE Pos=100,200 Gen=8
#C A glider. [[ THEME 2 ZOOM -2 X 10 Y -3 GPS 15 STEP 4 AUTOSTART ]]
#C [[ LABEL 1 2.5 8 "a \"b\"\nc" COLOR LABEL Orange LABELSIZE 24 FIXED GRID ]]
#C [[ LABELTRACK 1/4 -.25 LABELALPHA 0.7
#C LABEL -4 0 -4 FIXED "moves ]] on" ]]
#C [[ T 100 X 50 ZOOM 3 "Later" ]]
#C [[ POI X 5 Y 6 Z 4 "Close" THEME 3 ]] and [[ POITRANS 50 ]]
#C [[ POI Y 1 ]] [[ LABEL nonsense ]]
x = 5, y = 3, rule = B3/S23
3bo$4bo$2b3o!"""


def test_a_script_is_read_and_its_other_words_stay():
    pattern = lifecast.parse(POST)
    moving = {"track": (0.25, -0.25), "since": 8, "script": "LABELALPHA 0.7"}
    assert pattern.annotations == Annotations(
        (
            Label('a "b"\nc', 101, 202.5, zoom=8, scales=True),
            Label("moves ]] on", 96, 200, 24, "#ffa500", 0.25, **moving),
        ),
        (Viewpoint("Close", 107, 207, 4, "THEME 3 POITRANS 50"), Viewpoint("", 107, 202, 4)),
        Opening(
            Viewpoint("", 112, 198, 0.5),
            rate=60,
            autostart=True,
            look=Look("fire", "trails"),
            journey=Journey((Waypoint(100, dx=40, zoom=3, text="Later"),)),
        ),
    )
    assert pattern.comments == (
        "A glider. [[ THEME 2 ZOOM -2 X 10 Y -3 GPS 15 STEP 4 AUTOSTART ]]",
        "[[ GRID ]]",
        '[[ T 100 X 50 ZOOM 3 "Later" ]]',
        "and",
        "[[ LABEL nonsense ]]",
    )


@pytest.mark.filterwarnings("ignore:Golly")
@pytest.mark.parametrize("extension", ["rle", "mc", "lif"])
def test_a_label_keeps_up_with_its_spaceship_through_a_round_trip(extension):
    start = lifecast.parse(
        '#C [[ LABELTRACK 1/4 1/4 LABEL 1 1 8 "it" POI X 3 "here" ]]\nbo$2bo$3o!'
    )
    again = lifecast.parse(lifecast.encode(lifecast.advance(start, 2**50), extension))
    [label] = again.annotations.labels
    assert (label.x, label.y, label.track) == (2**48 + 1, 2**48 + 1, (0.25, 0.25))
    assert (again.annotations.viewpoints, again.comments) == (start.annotations.viewpoints, ())


def test_annotations_follow_cells_that_are_centred_on_a_grid():
    text = '#CXRLE Pos=500,500\n#C [[ LABEL 0 0 8 "A" ]]\nx = 1, y = 1, rule = B3/S23:T9,9\no!'
    [label] = lifecast.parse(text).annotations.labels
    assert (label.x, label.y) == (0, 0)


TRAPS = ['"', "\\", "\\n", "\n", "]]", " ", "LABEL", "!@RULE A", "x = 1, y = 1", "[code]", "é😀"]
words = st.lists(st.sampled_from(TRAPS), min_size=1, max_size=5).map("".join)
places = st.integers(-(2**62), 2**62) | st.sampled_from([0.5, -7.25])
zooms = st.sampled_from([64, 2.5, 1, 0.125])
labels = st.builds(
    Label,
    words,
    places,
    places,
    st.sampled_from([18, 9.5]),
    st.sampled_from([None, "#0a0b0c"]),
    zooms,
    st.booleans(),
    st.sampled_from([(0, 0), (-1 / 3, 0)]),
    *map(st.just, (0, "", "")),
)
viewpoints = st.builds(Viewpoint, words, places, places, zooms, st.just(""), st.just(""))


@pytest.mark.filterwarnings("ignore:Golly")
@pytest.mark.parametrize("extension", ["rle", "mc", "cells"])
@given(st.lists(labels, max_size=4), st.lists(viewpoints, max_size=2))
def test_any_labels_and_viewpoints_survive(extension, labels, viewpoints):
    annotations = Annotations(tuple(labels), tuple(viewpoints))
    pattern = pattern_of(
        GLIDER, annotations=annotations, comments=("@RULE B", '[[ LABEL 0 0 1 "open"')
    )
    assert lifecast.parse(lifecast.encode(pattern, extension)) == pattern


@pytest.mark.parametrize(
    ("count", "length", "kept"), [(2001, 1, 2000), (1, 501, 0), (201, 500, 200)]
)
def test_labels_past_a_limit_stay_in_the_comments(count, length, kept):
    line = f'[[ LABEL 0 0 1 "{"a" * length}" ]]'
    pattern = lifecast.parse(f"#C {line}\n" * count + "3o!")
    assert (len(pattern.annotations.labels), pattern.comments) == (kept, (line,))
    assert "past the limits" in pattern.notices[0]


@pytest.mark.parametrize(
    "script",
    ['[[ LABEL 0 0 0 "a" ]]', "[[ LABELTRACK 1/0 2 ]]", '[[ LABEL 1 1 1 "a', "[[ COLOR LABEL ]]"],
)
def test_a_script_that_makes_no_sense_is_only_a_comment(script):
    pattern = lifecast.parse(f"#C {script}\n3o!")
    assert (pattern.annotations, pattern.comments) == (Annotations(), (script,))


def test_labels_past_the_limit_cost_no_arithmetic_and_later_words_still_count(monkeypatch):
    made = []
    monkeypatch.setattr(lifeviewer, "Fraction", lambda word: made.append(word) or Fraction(word))
    pattern = lifecast.parse("#C [[ " + 'LABEL 1 2 3 "a" ' * 10_000 + "POI X 4 ]]\n3o!")
    assert (len(pattern.annotations.labels), pattern.annotations.viewpoints[0].x) == (2000, 5)
    assert len(made) == 3 * 2000 + 1


def opening_of(script):
    return lifecast.parse(f"#C [[ {script} ]]\n3o!").annotations.opening


@pytest.mark.parametrize(
    ("script", "journey"),
    [
        ("T 0 ZOOM 4", None),
        ("STOP 30 LOOP 90", Journey(stop=30, loop=90)),
        ("TRACKLOOP 4 1/4 -1/4", Journey(track=(0.25, -0.25), loop=4)),
        ("TRACKBOX 1 0 0 -1/2", Journey(track=(0.5, -0.25))),
        ("T 9 T 5 X 3 PAUSE -1 LOOP 0 TRACK 1", Journey((Waypoint(9),))),
        (
            'PAUSE 1.5 "Wait" T 10 Y -4 LINEAR ALL STEP 2 THEME Book PAUSE 2 Z -2 GPS 5',
            Journey(
                (
                    Waypoint(0, 1.5, text="Wait"),
                    Waypoint(10, 0, 0, -4, None, True, "", Look("book", "trails"), 120),
                    Waypoint(10, 2, 0, -4, 0.5, True, "", Look("book", "trails"), 5),
                )
            ),
        ),
    ],
)
def test_waypoints_carry_on_from_one_another(script, journey):
    assert opening_of(script).journey == journey


def test_waypoints_past_the_limit_are_left_out_with_a_notice():
    pattern = lifecast.parse(f"#C [[ {'PAUSE 1 ' * 501}X 5 ]]\n3o!")
    assert pattern.annotations.opening.journey.waypoints == (Waypoint(0, 1),) * 500
    assert "past the limits" in pattern.notices[0]


@pytest.mark.parametrize(
    ("word", "look"),
    [("6", Look("inverse")), ("LifeHistory", Look("lifehistory", "trails")), ("99", None)],
)
def test_a_theme_goes_by_its_name_or_its_number(word, look):
    assert opening_of(f"THEME {word}").look == look
