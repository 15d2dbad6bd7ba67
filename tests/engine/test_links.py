"""Pasting a link in place of a pattern."""

import pytest

import lifecast
from tests.support.patterns import points_of
from tests.support.reference import GLIDER

CATAGOLUE = "https://catagolue.hatsya.com"


@pytest.mark.parametrize(
    "text",
    [
        "https://life.example/?rle=bo$2bo$3o%21",
        "http://127.0.0.1:8000/life/embed?rle=bo$2bo$3o!#view=0,0,9,9\n",
        "Have a look (https://life.example/?utm_source=chat&amp;rle=bo$2bo$3o%21).",
        "Hello,\n\n[url]https://life.example/?rle=x=3,y=3%0Abo$2bo$3o%21[/url]\nBye",
        b"<https://life.example/?rle=bo$2bo$3o%21>",
    ],
)
def test_a_frozen_link(text):
    assert points_of(lifecast.parse(text)) == points_of(lifecast.pattern(text)) == GLIDER


def test_a_link_to_a_library_pattern_under_another_rule():
    found = lifecast.pattern("https://life.example/?pattern=pulsar&rule=B36/S23")
    assert found == lifecast.pattern("pulsar", "B36/S23")


@pytest.mark.parametrize(
    ("address", "rule"),
    [
        (f"{CATAGOLUE}/object/xq4_153/b3s23", "B3/S23"),
        (f"See [this]({CATAGOLUE}/object/xq4_153/b36s23).", "B36/S23"),
        ("catagolue.appspot.com/object/xq4_153/b3s2-i34q?x=1", "B3/S2-i34q"),
        (f"{CATAGOLUE}/object/xq4_153", "B3/S23"),
    ],
)
def test_an_object_on_catagolue(address, rule):
    found = lifecast.pattern(address)
    assert (points_of(found), str(found.rule)) == (points_of(lifecast.parse("xq4_153")), rule)


@pytest.mark.parametrize(
    "text",
    [
        "/patterns/snark",
        "http://127.0.0.1:8000/life/patterns/Snark/?from=chat#rle",
        "Try this (https://life.example/patterns/snark).",
        "https://life.example/patterns/snark.rle",
    ],
)
def test_a_page_of_the_atlas(text):
    assert lifecast.parse(text) == lifecast.pattern(text) == lifecast.pattern("snark")


def test_a_soup_on_catagolue():
    found = lifecast.parse(f"{CATAGOLUE}/hashsoup/D2_+1/k_test120/b3s23")
    assert found == lifecast.Recipe("B3/S23", "k_test", "D2_+1").soup(120)


@pytest.mark.parametrize("remark", ["#C {}\n", "It is not {}\n"])
def test_a_pattern_comes_before_a_link_beside_it(remark):
    text = remark.format(f"{CATAGOLUE}/object/xs4_33/b3s23") + "x = 3, y = 3\nbo$2bo$3o!"
    assert points_of(lifecast.parse(text)) == GLIDER


@pytest.mark.parametrize(
    ("link", "cause"),
    [
        ("https://life.example/?rle=bo$2bo$3", "cut off|cannot be read"),
        ("https://life.example/?length=7&pattern=xq4_15", "cut off"),
        ("https://life.example/?pattern=no-such-thing", "library has no"),
        ("https://life.example/patterns/snrak", "did you mean 'snark'"),
        (f"{CATAGOLUE}/object/xs4_3/b3s23", "cut off"),
        (f"{CATAGOLUE}/object/yl144_1_16_afb5f3db909e60548f086e22ee3353ac/b3s23", "its cells"),
        (f"{CATAGOLUE}/object/xq1_3_3/g3b2s", "only B/S rules"),
        (f"{CATAGOLUE}/census/b3s23/C1", "not of one object"),
        ("https://example.com/object/xq4_153/b3s23", "no pattern format"),
    ],
)
def test_a_link_that_holds_no_pattern_says_why(link, cause):
    with pytest.raises(lifecast.LifeError, match=cause):
        lifecast.parse(link)


def test_a_rule_file_that_mentions_a_link_is_still_a_rule_file():
    table = "@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,0\n"
    assert str(lifecast.parse(f"@RULE Mine\nSee {CATAGOLUE}/census\n{table}").rule) == "Mine"
