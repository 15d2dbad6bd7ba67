import json
import subprocess
import sys
import threading
from collections import Counter
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import lifecast
from engine.errors import LimitError
from engine.library import identify_at
from engine.search import SYMMETRIES, Recipe, SearchResult, locate, search, search_range, searching
from engine.supervisor import Supervisor, supervised
from engine.universes import prepare
from lifecast import LifeError
from tests.support.censuses import CENSUSES, assert_agrees_with_apgsearch, name_of_case
from tests.support.patterns import points_of
from tests.support.reference import normalised
from tests.support.server import ROOT

# What lifelib 2.5.6's hashsoup gives. Each row is a number whose lowest bit is the leftmost cell.
SOUPS = list(map(json.loads, Path(__file__).with_name("soup-cases.jsonl").read_text().splitlines()))
RECIPE = Recipe("B3/S23", "k_lifecast")


def one(recipe, number):
    return search_range(recipe, range(number, number + 1))


class Drawn(Recipe):
    """Every soup is the picture that is given as the seed."""

    def frames(self, numbers):
        frames = np.zeros((len(numbers), 32, 32), np.uint8)
        for x, y in points_of(lifecast.parse(self.seed)):
            frames[:, y, x] = 1
        return frames


def test_soups_are_those_of_lifelib():
    assert {case["symmetry"] for case in SOUPS} == set(SYMMETRIES)
    for case in SOUPS:
        rows = [int(row, 16) for row in case["rows"].split()]
        cells = {(x, y) for y, row in enumerate(rows) for x in range(32) if row >> x & 1}
        soup = Recipe("B3/S23", case["seed"], case["symmetry"]).soup(case["soup"])
        assert normalised(points_of(soup)) == cells, case["symmetry"]


@pytest.mark.parametrize("case", [c for c in CENSUSES if c["soups"] <= 2000], ids=name_of_case)
def test_the_census_agrees_with_apgsearch(case):
    assert_agrees_with_apgsearch(case)


@pytest.mark.parametrize(
    ("rule", "symmetry", "numbers"),
    [
        ("B3/S23", "C1", [0, 1, 2, 981]),  # apgsearch takes a boat of 981 for a glider
        ("B3/S23", "D2_+1", [329]),  # and misses that two gliders collide far from this
        ("B3/S23", "C1", [34514]),  # a glider that seems to have escaped is caught
        ("B36/S125", "C4_1", range(3)),
        ("B3/S2-i34q", "C1", range(4)),
        ("B2/S34H", "C1", range(3)),
        ("B2ce3i/S23", "C1", range(3)),
    ],
)
def test_a_soup_leaves_what_identify_finds(rule, symmetry, numbers):
    recipe = Recipe(rule, "k_lifecast", symmetry)
    for number in numbers:
        identity, result = lifecast.identify(recipe.soup(number)), one(recipe, number)
        assert result.census == identity.census, number
        assert result.longest == [(number, identity.settles_at)]


@pytest.mark.parametrize(
    ("rle", "lifespan", "objects", "gliders"),
    [("b2o$2o$bo!", 1103, 25, 6), ("bo$3bo$2o2b3o!", 5206, 139, 13), ("6bo$2o$bo3b3o!", 130, 0, 0)],
)
def test_methuselahs_have_their_published_lifespans(rle, lifespan, objects, gliders):
    result = one(Drawn(seed=rle), 0)
    assert result.longest == [(0, lifespan)]
    assert (sum(result.census.values()), result.census.get("xq4_153", 0)) == (objects, gliders)


@pytest.mark.parametrize(
    "code", ["xq7_3nw17862z6952", "xq10_o5995ozes88sezw33", "xp46_66w33y133w66zzzx3547x7453zzy033"]
)
def test_slow_and_rare_objects_are_recognised(code):
    assert one(Drawn(seed=code), 0).census == {code: 1}


def test_a_soup_that_grows_is_listed_and_left_out():
    result = search_range(RECIPE, range(1574, 1577))
    assert result.unsettled == [1575]
    assert result.census == Counter(one(RECIPE, 1574).census) + Counter(one(RECIPE, 1576).census)
    with pytest.raises(LifeError, match="does not settle"):
        locate(RECIPE, 1575, "xs4_33")


def test_the_result_is_the_same_however_the_work_is_shared():
    whole = search_range(RECIPE, range(3000))
    halves = search_range(RECIPE, range(1234)) + search_range(RECIPE, range(1234, 3000))
    assert whole == halves == search(seed="k_lifecast", soups=3000, workers=3)
    assert list(whole.census) == list(halves.census)
    *_, resumed = searching(search_range(RECIPE, range(7)), 3000)
    assert resumed == whole


def test_a_batch_that_is_lost_is_sent_again():
    class Unreliable(ThreadPoolExecutor):
        sent = 0

        def submit(self, task, *arguments):
            self.sent += 1
            return super().submit(task if self.sent % 4 else lambda *_: 1 / 0, *arguments)

    with Unreliable(2) as executor:
        result = search(seed="k_lifecast", soups=300, workers=2, executor=executor)
    assert executor.sent > 4
    assert result == search_range(RECIPE, range(300))


@pytest.mark.parametrize("failure", ["refuses", "cancels", "fails"])
def test_what_was_counted_is_kept_when_the_executor_is_lost(failure):
    class Dying(ThreadPoolExecutor):
        def submit(self, task, recipe, numbers):
            if numbers.start < 100:
                return super().submit(task, recipe, numbers)
            if failure == "refuses":
                raise RuntimeError("closed")
            future = Future()
            future.cancel() if failure == "cancels" else future.set_exception(OSError("gone"))
            return future

    with Dying() as executor, pytest.raises(lifecast.SearchError, match="lost its workers") as lost:
        search(seed="k_lifecast", soups=1000, executor=executor)
    kept = lost.value.result
    assert 100 <= kept.soups < 1000 and kept == search_range(RECIPE, range(kept.soups))
    *_, whole = searching(kept, 1000)
    assert whole == search_range(RECIPE, range(1000))


def test_only_the_next_soups_can_be_added():
    with pytest.raises(LifeError, match="next soup to add is 1, not 0"):
        one(RECIPE, 0) + one(RECIPE, 0)
    with pytest.raises(LifeError, match="different"):
        SearchResult(Recipe(seed="another")) + one(RECIPE, 0)


def test_samples_are_the_first_soups_with_each_object_and_longest_the_longest():
    singles, result = [one(RECIPE, number) for number in range(40)], search_range(RECIPE, range(40))
    for code, samples in result.samples.items():
        assert samples == [single.start for single in singles if code in single.census][:5]
    spans = sorted((single.longest[0] for single in singles), key=lambda span: -span.lifespan)
    assert result.longest == spans[:5]


@pytest.mark.parametrize("code", ["xq4_153", "xp2_7e", "xs12_g8o653z11"])
def test_an_object_is_located_where_it_first_appears(code):
    number = search_range(RECIPE, range(100)).samples[code][0]
    generation, area = locate(RECIPE, number, code)

    def code_at(when):
        cells = lifecast.advance(RECIPE.soup(number), when).to_array(area)
        return lifecast.identify(lifecast.Pattern.from_array(cells), 1).apgcode

    assert code_at(generation) == code
    before, after = (lifecast.advance(RECIPE.soup(number), generation + dt) for dt in (-1, 3))
    assert not np.array_equal(before.to_array(area.grown(1)), after.to_array(area.grown(1)))
    with pytest.raises(LifeError, match="does not leave xp3_"):
        locate(RECIPE, number, "xp3_")


@pytest.mark.parametrize("rule", ["B2/S", "B3/S012345678", "B1/S1", "R2,C0,S5-9,B2-3"])
def test_an_explosive_rule_stops_after_its_first_soups(rule):
    result = search(rule, soups=10**9, workers=2)
    assert result.is_explosive
    assert (result.soups, result.unsettled, result.census) == (16, list(range(16)), {})


def test_a_rule_of_longer_range_is_searched_too():
    life_by_another_name = Recipe("R1,C0,S2-3,B3", "k_lifecast")
    result = search_range(life_by_another_name, range(12))
    expected = search_range(RECIPE, range(12))
    assert (result.census, result.samples) == (expected.census, expected.samples)
    assert result.longest == expected.longest
    assert locate(life_by_another_name, 0, "xs5_253").area == locate(RECIPE, 0, "xs5_253").area


@pytest.mark.parametrize("number", [3, 9, 25, 489])
def test_ships_under_a_rule_of_longer_range_are_followed_only_until_they_part(number):
    recipe, looks = Recipe("Bugs", "k"), Watcher(reports=20_000)
    prepare(recipe.rule)
    with supervised(looks):
        result = one(recipe, number)
    # By then they are far apart, and each can be picked and identified alone.
    rest, census = lifecast.advance(recipe.soup(number), 5000), Counter()
    while rest.population:
        picked, identity = identify_at(rest, *rest.to_points()[0].tolist(), 60)
        rest, census[identity.apgcode] = rest - picked, census[identity.apgcode] + 1
    assert result.census == census and census.total() == 2


def test_a_soup_of_longer_range_is_given_up_by_its_work_and_not_by_the_clock():
    timeless = Supervisor()
    timeless.clock = lambda: 0
    with supervised(timeless):  # its switch engine grows too slowly to pass the limit on cells
        assert one(Recipe("R1,C0,S2-3,B3", "k_lifecast"), 1575).unsettled == [1575]


class Watcher(Supervisor):
    def __init__(self, memory=2**30, reports=10**9):
        super().__init__()
        self.memory, self.reports, self.held = memory, reports, 0

    def take(self, size, optional):
        if self.held + size > self.memory:
            raise LimitError("no room")
        self.held += size

    def give_back(self, size):
        self.held -= size

    def report(self, done):
        self.reports -= 1
        if self.reports < 0:
            raise InterruptedError


@pytest.mark.parametrize(
    "endless",
    [lambda: search_range(RECIPE, range(10**12)), lambda: search(soups=10**12, workers=2)],
)
def test_a_supervisor_can_refuse_the_memory_or_stop_the_search(endless):
    for watcher, error in (Watcher(2**20), LimitError), (Watcher(reports=12), InterruptedError):
        with supervised(watcher), pytest.raises(error):
            endless()
        assert watcher.held == 0
        assert not [thread for thread in threading.enumerate() if thread.name.startswith("search")]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"rule": "B03/S23"}, "B0"),
        ({"rule": "WireWorld"}, "two states"),
        ({"rule": "B3/S23:T64,64"}, "endless plane"),
        ({"symmetry": "C3"}, "unknown symmetry 'C3': use C1, "),
        ({"seed": "k" * 201}, "at most 200"),
        ({"seed": "two\nlines"}, "printable"),
        ({"soups": -1}, "0 or more"),
        ({"soups": 10**15 + 1}, "10\\^15"),
        ({"workers": 1025}, "1 to 1,024 workers"),
    ],
)
def test_a_bad_search_is_refused(arguments, cause):
    with pytest.raises(LifeError, match=cause):
        search(**arguments)


def test_the_kernels_wait_until_they_are_needed():
    code = """if True:
        import sys, app.web, engine.search
        engine.search.Recipe().soup(0)
        assert "engine.search.field" not in sys.modules
    """
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)
