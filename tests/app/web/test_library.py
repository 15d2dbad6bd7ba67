import html
import re
from contextlib import closing
from itertools import product

import pytest

import lifecast
from engine.errors import LimitError
from engine.library import gates, index
from engine.library.catalogue import welcome
from engine.library.index import Library
from tests.support.golly import COLLECTION
from tests.support.programs import missing
from tests.support.server import ROOT
from tests.support.thinning import long


@pytest.mark.parametrize(
    ("name", "truth"), [("not", lambda a: not a), ("and", min), long("or", max)]
)
def test_a_gate_follows_its_truth_table(name, truth):
    probe = gates.probe_of(gates.GATES[name])
    for inputs in product([0, 1], repeat=len(gates.GATES[name].inputs)):
        gate, first = gates.build(name, "".join(map(str, inputs))), gates.GATES[name].answers_at
        outputs = {bool(lifecast.advance(gate, n).cells.cropped(probe)) for n in range(first, 630)}
        settled = lifecast.advance(gate, 600)
        assert outputs == {bool(truth(*inputs))}, inputs
        assert lifecast.advance(settled, 30).cells == settled.cells, "no glider may escape"


def test_the_welcome_board_stays_alive_and_in_view():
    later = lifecast.advance(welcome(), 300)
    assert lifecast.identify(later).period == 30
    assert welcome().bounds.grown(4).contains(later.bounds)


def test_the_tours_families_do_what_its_words_say():
    tour = html.unescape((ROOT / "app/static/js/features/tour/guide.html").read_text())
    *_, staying, travelling = map(lifecast.parse, re.findall('data-pattern="([^"]*)"', tour))
    assert set(lifecast.identify(staying).census) == {"xs4_33", "xs6_696", "xp2_7", "xp2_7e"}
    assert lifecast.identify(staying).kind == "oscillator"
    assert lifecast.advance(travelling, 96).cells == travelling.cells, "they never collide"


def test_a_folder_lists_only_what_can_be_run(tmp_path):
    (tmp_path / "my-glider.rle").write_text("#O Someone\nbo$2bo$3o!")
    (tmp_path / "wires.rle").write_text("x = 1, y = 1, rule = NoSuchRule\nA!")
    library, family = Library(str(tmp_path)), f"folder/{tmp_path.name}"
    assert library.pattern(f"{family}/my-glider.rle").population == 5
    [listed] = [entry for entry in library.index().patterns if entry.family == family]
    assert (listed.name, listed.discoverer) == ("my glider", "Someone")
    assert library.thumbnail(listed.id).startswith(b"\x89PNG")


def test_a_file_that_cannot_be_drawn_keeps_no_other_out(tmp_path, monkeypatch):
    def draw(cells, *_):
        if cells.population == 777:
            raise LimitError("too large to draw")
        return b""

    monkeypatch.setattr(index, "thumbnail", draw)
    (tmp_path / "first.rle").write_text("777o!")
    (tmp_path / "second.rle").write_text("3o!")
    with closing(Library(str(tmp_path))) as library:
        assert library.pattern(f"folder/{tmp_path.name}/second.rle").population == 3


def test_an_installed_golly_is_offered_with_its_credit():
    assert COLLECTION.is_dir() or missing("Golly's pattern collection")
    library = Library("")
    assert library.pattern("golly/Life/Signal-Circuitry/Turing-Machine-3-state.rle").population
    assert "Trevorrow" in library.index().credits["golly"]
