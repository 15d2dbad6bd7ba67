"""Every file that Debian's golly package installs is either run exactly or refused by name."""

import gzip
import re

import pytest

import engine
from tests.support.golly import COLLECTION, bgolly, macrocell_cells, rle_cells
from tests.support.patterns import points_of
from tests.support.programs import missing
from tests.support.reference import normalised

FILES = sorted(path for path in COLLECTION.rglob("*") if path.is_file())
GENERATIONS = 75
FEW_CELLS = 20_000


def stated_rule(path):
    content = path.read_bytes()
    content = gzip.decompress(content) if content.startswith(b"\x1f\x8b") else content
    match = re.search(rb"(?m)(?:^x *=.*rule *= *|^#R (?!-?\d+ ))(\S+)", content)
    return match[1].decode() if match else "B3/S23"


def test_the_collection_is_installed():
    assert len(FILES) > 300 or missing("Golly's pattern collection")


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_a_file_matches_bgolly_or_is_refused_by_name(path):
    formats = {".mcl": "MCell", ".zip": "zip archive", ".lua": "no pattern format"}
    if path.suffix in formats:
        with pytest.raises(engine.LifeError, match=formats[path.suffix]):
            engine.read(path)
        return
    rule, _, grid = stated_rule(path).partition(":")
    two_states = re.fullmatch(
        r"(?i)Life(History)?|[BS]\d[-\da-z]*([/_][BS][-\da-z]*)?|\d*/\d*", rule
    )
    if not two_states or not re.fullmatch(r"(T[1-9]\d*,[1-9]\d*)?", grid):
        with pytest.raises(engine.LifeError) as refusal:
            engine.read(path)
        assert (grid if two_states else rule) in str(refusal.value)
        return
    result = engine.advance(engine.read(path), GENERATIONS)
    if rule.startswith("B0"):
        assert normalised(points_of(result)) == rle_cells(
            bgolly(path, GENERATIONS, "rle", "QuickLife")
        )
        return
    source = path
    if rule == "LifeHistory":
        head, cells = re.split(rb"LifeHistory(?=:)", path.read_bytes())[-2:]
        source = head + b"B3/S23" + cells.translate(bytes.maketrans(b"BDCE", b"..AA"))
    answer = bgolly(source, result.generation)
    # The oracle's own reader lists cells; where there are too many, trees are compared.
    if result.population < FEW_CELLS:
        assert points_of(result) == macrocell_cells(answer)
    assert result.cells == engine.parse(answer).cells
