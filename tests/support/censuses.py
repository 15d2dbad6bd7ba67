"""Censuses as apgsearch computed them."""

import json
from collections import Counter
from pathlib import Path

from engine.search import search

_FILE = Path(__file__).parents[1] / "engine/search/soup-censuses.jsonl"
CENSUSES = [json.loads(line) for line in _FILE.read_text().splitlines()]


def name_of_case(case):
    return f"{case['rule']} {case['symmetry']} {case['soups']}"


def differences(ours, theirs):
    counts = Counter(ours)
    counts.subtract(theirs)
    return {code: count for code, count in counts.items() if count}


def assert_agrees_with_apgsearch(case):
    """The same kinds of object, and of all the objects at most one in a thousand is different."""
    result = search(case["rule"], case["seed"], case["symmetry"], case["soups"], workers=2)
    assert (result.soups, result.unsettled) == (case["soups"], case["unsettled"])
    assert result.census.keys() == case["census"].keys()
    different = differences(result.census, case["census"])
    assert sum(map(abs, different.values())) <= sum(case["census"].values()) / 1000, different
    assert all(case["census"][code] > 100 for code in different), "a rare object differs"
